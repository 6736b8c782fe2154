"""What every agent is: it is handed lines, and its results are stored under a fingerprint of what it saw."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

from pydantic import TypeAdapter

from rentl_core.agents.drafts import Draft, Item, Unit
from rentl_core.agents.setup import Setup
from rentl_core.indexed_script import IndexedScript
from rentl_core.knowledge.matching import CastIndex, TermIndex
from rentl_core.markup.base import Markup
from rentl_core.project import Project
from rentl_core.registry import Registry
from rentl_core.store.result_index import ResultIndex
from rentl_core.store.rows import Result
from rentl_core.store.store import Store
from rentl_schemas.findings import Finding
from rentl_schemas.knowledge import Knowledge
from rentl_schemas.lines import Line
from rentl_schemas.options import Redo, RunOptions
from rentl_schemas.phases import Phase

FINDINGS = TypeAdapter(tuple[Finding, ...])


class ScriptView(Protocol):
    """What an agent may know of the whole script. `rentl_core.state` provides it."""

    setup: Setup
    options: RunOptions
    store: Store | None
    script: IndexedScript
    languages: list[str]
    cast: CastIndex

    @property
    def units(self) -> Sequence[Unit]:
        """Each is made when it is asked for. To look through them all, use the columns of `script`."""
        ...

    def is_needed(self, index: int) -> bool: ...

    def is_selected(self, index: int) -> bool: ...

    def turns(self, phase: Phase) -> Sequence["Turn"]: ...

    def redo_for(self, phase: Phase) -> Redo: ...

    def markup_of(self, line: Line) -> Markup: ...

    def terms(self, language: str) -> TermIndex: ...

    def learn(self, knowledge: Knowledge) -> None: ...

    def finished(self, language: str) -> Sequence[Draft]: ...


class LanguageView(Protocol):
    """The lines in the language that an agent works in. `language` is empty for the source."""

    language: str
    drafts: Sequence[Draft]
    """All of them, by their units' indexes."""
    in_window: list[Draft]
    """Those that the agent is passing."""

    @property
    def state(self) -> ScriptView: ...

    def results(self, kind: str) -> ResultIndex:
        """Those of the lines in the window."""
        ...

    def texts_of_all_lines(self, kind: str) -> list[Result]: ...


class Agent(ABC):
    phase: ClassVar[Phase]
    costs: ClassVar[bool] = False
    """An agent that costs nothing works on the whole script, and redoes outdated results unasked."""
    works_on_script: ClassVar[bool] = True
    """False for one that works on `own_drafts` instead."""

    def __init__(self, name: str, setup: Setup) -> None:
        self.name, self.setup = name, setup

    @cached_property
    def writes_text(self) -> bool:
        return self.phase in (Phase.TRANSLATE, Phase.EDIT)

    @property
    def result_kind(self) -> str:
        """Translators share one, so that a new translator finds the old one's work outdated, not missing."""
        return Phase.TRANSLATE.value if self.phase is Phase.TRANSLATE else f"{self.phase}/{self.name}"

    @abstractmethod
    def recipe(self, language: str) -> int:
        """A fingerprint of how it works. Results of another recipe are outdated."""

    @abstractmethod
    def input_fingerprint(self, draft: Draft) -> int | None:
        """A fingerprint of what it would be given, or None if the line is not for it."""

    @abstractmethod
    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        """Puts a stored result into the draft, for the agents after it."""

    def miss(self, draft: Draft, before_term_changed: Result | None) -> None:  # noqa: B027 (optional hook)
        """Called in place of `apply` while there is no result."""

    def has_failed(self, draft: Draft, result: Result, lines: LanguageView) -> bool:
        """Whether a stored result would be rejected today, so that `--redo failed` takes it up."""
        return False

    def prepare(self, lines: LanguageView) -> None:  # noqa: B027 (optional hook)
        """Called before the lines' input fingerprints are taken."""

    def reconsider(self, items: list[Item], lines: LanguageView) -> list[Item]:
        """The last word on what is due, for an agent that does not judge line by line."""
        return items

    def own_drafts(self, state: ScriptView) -> dict[str, list[Draft]]:
        """By language: what it works on, if that is not the script."""
        return {}

    def conclude(self, state: ScriptView, project: Project) -> int:
        """Called after its work in a run, where the project's folder is. Gives the lines it worked on. It may block."""
        return 0


@dataclass(frozen=True, eq=False)
class Turn:
    """An agent's place in its phase's team. The checker and the editors have several."""

    phase: Phase
    position: int
    agent: Agent


AGENTS = Registry("rentl.agents", Agent, "agent")
