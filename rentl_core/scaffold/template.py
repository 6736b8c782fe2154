"""The `rentl.toml` of a new project."""

import json
from string import Template

from rentl_core.config.json_schema import SCHEMA_FILE
from rentl_core.config.migration import CURRENT_VERSION
from rentl_core.config.phase_guide import GUIDES
from rentl_core.formats.base import FORMATS, Format
from rentl_core.knowledge.starters import STARTER_SETTINGS
from rentl_core.scaffold.answers import KEY_VARIABLE, Answers, Preset
from rentl_schemas.phases import Phase

_CONFIG = Template("""\
#:schema ./$schema_file
# `rentl doctor` checks this file, and `rentl explain PHASE` tells what a phase does.

[project]
schema_version = { $version }
project_name = $project_name
game_name = $game_name

[project.paths]
# The other paths start at the workspace and must stay inside it.
workspace_dir = $workspace_dir
input_path = $input_path
output_dir = "out"
logs_dir = "logs"

[project.formats]
input_format = $input_format
# The input format again, or a table: jsonl, csv, txt or xlsx.
output_format = $input_format
$options
[project.languages]
source_language = $source_language
target_languages = $target_languages

# What your team knows about the game. {language} stands for each target's code.
[knowledge]
$knowledge

[endpoint]
$endpoint

[pipeline.default_model]
model_id = $model_id
$phases$limits""")

_RENPY_OPTIONS = """
[project.formats.options]
# With Ren'Py's program, each patch is played on a copy of the game before it is written.
# engine = "../renpy-sdk/renpy.sh"
# If true, that program also writes translation files into your game, which rentl does not need.
engine_refreshes = false
"""

_LIMITS = """
[concurrency]
# Unless it is set, a local server is asked how many it takes, and any other gets 8.
# max_parallel_requests = 8

[budget]
# A run stops before it would pass a limit, and the next one goes on from there.
# max_cost_usd = 5.0
# max_tokens = 2_000_000
"""

# A server without keys most often runs a small model. These agents slow it down, and do not improve its work.
_FOR_LARGE_MODELS = frozenset({"scene_summarizer", "idiom_labeler", "style_guide_critic"})


def config_text(answers: Answers, workspace_dir: str, input_path: str) -> str:
    endpoint = answers.endpoint
    given = {
        "project_name": answers.project_name,
        "game_name": answers.game_name,
        "workspace_dir": workspace_dir,
        "input_path": input_path,
        "input_format": answers.input_format,
        "source_language": answers.source_language,
        "target_languages": answers.target_languages,
        "model_id": endpoint.model_id,
    }
    return _CONFIG.substitute(
        {key: _toml(value) for key, value in given.items()},
        schema_file=SCHEMA_FILE,
        version=", ".join(f"{part} = {number}" for part, number in CURRENT_VERSION._asdict().items()),
        knowledge="\n".join(f"{key} = {_toml(path)}" for key, path in STARTER_SETTINGS.items()),
        options=_RENPY_OPTIONS if answers.input_format == "renpy" else "",
        endpoint=_endpoint(endpoint),
        phases=_phases(endpoint) + _patch(answers.input_format),
        limits="" if endpoint.is_embedded else _LIMITS,
    )


def _toml(value: str | list[str] | None) -> str:
    """JSON's strings are TOML's too, once DEL is escaped."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _endpoint(preset: Preset) -> str:
    lines = [f"provider_name = {_toml(preset.name)}"]
    if preset.is_embedded:
        return "\n".join([*lines, 'kind = "embedded"'])
    lines += [
        f"base_url = {_toml(preset.base_url)}",
        "# The name of the variable in .env that holds the key.",
        f"api_key_env = {_toml(KEY_VARIABLE)}",
        *([] if preset.needs_key else ["# While it is empty, requests go without a key.", "api_key_required = false"]),
    ]
    return "\n".join(lines)


def _phases(preset: Preset) -> str:
    if preset.is_embedded:
        text = "\n# The embedded model can only translate. With `agents = []`, a phase does what needs no model."
    else:
        text = "\n# To pay less for a phase, give it `agents = []`: it then does only what needs no model."
    for phase in Phase:
        text += f'\n[[pipeline.phases]]\nphase = "{phase}"\n'
        if phase.has_agents:
            text += _team(phase, preset)
    return text


def _patch(input_format: str) -> str:
    """For the export phase, which comes last."""
    is_an_engine = FORMATS.load(input_format).patch is not Format.patch
    return "# Every run also leaves a zip that players unpack over their game.\npatch = true\n" if is_an_engine else ""


def _team(phase: Phase, preset: Preset) -> str:
    team = list(GUIDES[phase].model_agents)
    if preset.is_embedded:
        return f"agents = {_toml(team if phase is Phase.TRANSLATE else [])}\n"
    if preset.needs_key:
        return f"agents = {_toml(team)}\n"
    if phase is Phase.TRANSLATE:
        return f'# With a large model, {_toml(team)} reads fewer tokens.\nagents = ["line_translator"]\n'
    text = "".join(f"# With a large model, add {_toml(name)}.\n" for name in team if name in _FOR_LARGE_MODELS)
    text += f"agents = {_toml([name for name in team if name not in _FOR_LARGE_MODELS])}\n"
    if phase is Phase.CONTEXT:
        text += "# Without this, the curator proposes recurring terms too.\nparameters.names_only = true\n"
    return text
