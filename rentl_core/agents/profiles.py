"""Agent profiles and prompt layers: TOML files, the built-in ones and a project's own."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, Strict, ValidationError, model_validator

from rentl_core.errors import ConfigError, did_you_mean
from rentl_core.files.decoding import decode
from rentl_core.files.limits import read_bytes
from rentl_core.project import Project, inside
from rentl_schemas.base import Record, Settings
from rentl_schemas.phases import Phase
from rentl_schemas.primitives import Name, Text

BUILT_IN_PROFILES = Path(__file__).with_name("built_in") / "agents"
_BUILT_IN_PROMPTS = Path(__file__).with_name("built_in") / "prompts"

VARIABLE = re.compile(r"\{\{(\w+)\}\}")
_ROOT_VARIABLES = frozenset({"game_name", "game_synopsis"})
_PHASE_VARIABLES = _ROOT_VARIABLES | {"source_lang", "target_lang", "source_language", "target_language"}
ROW_VARIABLES = frozenset({"lines", "scene_lines", "source_lines", "annotated_source_lines", "lines_to_review"})
ONE_LINE_VARIABLES = frozenset({"line_id", "source_text", "translated_text", "qa_issues"})
_AGENT_VARIABLES = (
    _PHASE_VARIABLES
    | ROW_VARIABLES
    | ONE_LINE_VARIABLES
    | {"alignment_feedback", "glossary_terms", "line_count", "pretranslation_notes"}
    | {"scene_id", "scene_summary", "style_guide"}
)

_File = TypeVar("_File", bound=Settings)
_PhaseName = Annotated[Phase, Strict(False)]


class _Content(Settings):
    content: str


class _Meta(Settings):
    name: Name
    version: str = Field(pattern=r"^\d+\.\d+\.\d+$")
    phase: _PhaseName
    description: str = Field(min_length=1, max_length=500)
    output_schema: Text | None = None
    """Accepted from rentl 0.1. The phase fixes the shape of the answer."""


class _Prompts(Settings):
    agent: _Content
    user_template: _Content


class _Tools(Settings):
    allowed: list[Literal["get_game_info"]] = []
    required: list[Literal["get_game_info"]] = []

    @model_validator(mode="after")
    def _required_are_allowed(self) -> Self:
        if not set(self.required) <= set(self.allowed):
            raise ValueError("every required tool must also be allowed")
        return self


class _Requirements(Settings):
    scene_id_required: bool = False


class _Orchestration(Settings):
    priority: int = Field(default=10, ge=1, le=100)
    depends_on: list[Text] = []


class _ModelHints(Settings):
    recommended: list[Text] = []
    min_context_tokens: int | None = Field(default=None, ge=1024)
    benefits_from_reasoning: bool = False


class _PlainText(Settings):
    lines_per_request: int = Field(default=1, ge=1)
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    frequency_penalty: float | None = None


class _Conversation(Settings):
    """An empty table."""


class Profile(Settings):
    """`requirements`, `orchestration` and `model_hints` are accepted from rentl 0.1, and are only advice to people."""

    meta: _Meta
    prompts: _Prompts
    tools: _Tools = _Tools()
    requirements: _Requirements = _Requirements()
    orchestration: _Orchestration = _Orchestration()
    model_hints: _ModelHints = _ModelHints()
    plain_text: _PlainText | None = None
    """Given for a model that only translates, from a fixed prompt."""
    conversation: _Conversation | None = None
    """Given for a translator that is asked for one line at a time."""

    @model_validator(mode="after")
    def _plain_text_can_work(self) -> Self:
        places_lines = {*VARIABLE.findall(self.prompts.user_template.content)} & {*ROW_VARIABLES, "source_text"}
        if self.plain_text and not (self.meta.phase is Phase.TRANSLATE and places_lines):
            raise ValueError("[plain_text] is for a translator with {{lines}} in its user_template")
        return self

    @model_validator(mode="after")
    def _conversation_can_work(self) -> Self:
        if self.conversation and (self.meta.phase is not Phase.TRANSLATE or self.plain_text):
            raise ValueError("[conversation] is for a translator without [plain_text]")
        return self


class _RootLayer(Settings):
    system: _Content


class PhaseLayer(Settings):
    phase: _PhaseName
    output_language: Literal["source", "target"] = "source"
    system: _Content


class Layers(Record):
    root: str = ""
    phases: dict[Phase, PhaseLayer] = {}


def load_profiles(project: Project) -> tuple[Layers, dict[str, Profile]]:
    """Blocks. A project's layers replace the built-in ones; its profiles stand beside them, and win by name."""
    settings = project.config.agents
    if settings is None:
        return _layers(_BUILT_IN_PROMPTS, _BUILT_IN_PROMPTS.resolve()), {}
    layers = _layers(_folder(project, settings.prompts_dir, "agents.prompts_dir"), project.workspace)
    profiles: dict[str, Profile] = {}
    for path in sorted(_folder(project, settings.agents_dir, "agents.agents_dir").glob("*/*.toml")):
        profile = _profile(inside(project.workspace, path, str(path)))
        name, phase = profile.meta.name, profile.meta.phase
        if phase != path.parent.name or not phase.has_agents:
            raise ConfigError(f"{path}: meta.phase is {phase.value!r}.", "Keep a profile in the folder of its phase.")
        if name in profiles:
            raise ConfigError(f"{path}: another profile is also named {name!r}.", "Give each its own meta.name.")
        profiles[name] = profile
    return layers, profiles


@cache
def packaged_profile(path: Path) -> Profile:
    return _profile(path)


def _folder(project: Project, path: str, setting: str) -> Path:
    folder = project.resolve(path, setting)
    if not folder.is_dir():
        advice = "Create it, or remove the [agents] table to use the built-in agents."
        raise ConfigError(f"{setting} names {folder}, which is not a folder.", advice)
    return folder


def _profile(path: Path) -> Profile:
    profile = _read(path, Profile)
    for template in (profile.prompts.agent, profile.prompts.user_template):
        _require_known_variables(path, template.content, _AGENT_VARIABLES)
    return profile


def _layers(folder: Path, workspace: Path) -> Layers:
    root = ""
    if (path := folder / "root.toml").exists():
        root = _read(inside(workspace, path, str(path)), _RootLayer).system.content
        _require_known_variables(path, root, _ROOT_VARIABLES)
    phases: dict[Phase, PhaseLayer] = {}
    for phase in Phase:
        if (path := folder / "phases" / f"{phase}.toml").exists():
            phases[phase] = layer = _read(inside(workspace, path, str(path)), PhaseLayer)
            if layer.phase is not phase:
                raise ConfigError(f"{path}: phase is {layer.phase.value!r}.", "Name the file after its phase.")
            _require_known_variables(path, layer.system.content, _PHASE_VARIABLES)
    return Layers(root=root, phases=phases)


def _read(path: Path, shape: type[_File]) -> _File:
    try:
        return shape.model_validate(tomllib.loads(decode(read_bytes(path), str(path)).text))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path} is not valid TOML: {error}.", "Mend that line.") from None
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise ConfigError(f"{path}: {faults}.", "The page on agents shows a whole profile.") from None


def _require_known_variables(path: Path, template: str, known: Collection[str]) -> None:
    for name in VARIABLE.findall(template):
        if name not in known:
            raise ConfigError(f"{path} uses {{{{{name}}}}}, which is not a variable here.", did_you_mean(name, known))
