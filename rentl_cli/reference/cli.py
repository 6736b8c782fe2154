"""The page on commands, from their help texts."""

import inspect
from collections.abc import Iterator
from enum import Enum
from pathlib import PurePath
from typing import Any

from typer.main import get_command

from rentl_cli.main import build_app
from rentl_cli.options import Panel
from rentl_cli.reference.markdown import page, table

_INTRODUCTION = """\
`rentl help COMMAND` prints the same in a terminal. `rentl --install-completion` sets up tab completion for bash, zsh,
fish or PowerShell."""

_EXIT_CODES = (
    ("0", "Success."),
    ("1", "`check-secrets` found something, or `benchmark` failed."),
    ("2", "Bad usage, such as an unknown option."),
    ("10", "The config is missing or is not TOML, a path leaves the workspace, or a key or an agent is missing."),
    ("11", "A value in the config, an argument or a team file is invalid."),
    ("20", "The run cannot go on as asked, or it failed."),
    ("21", "The script cannot be read."),
    ("22", "The export cannot be written."),
    ("23", "The store or the disk failed."),
    ("30", "`doctor` found nothing wrong but a connection."),
    ("99", "A model or its endpoint failed."),
)


def cli_page() -> str:
    commands = list(_commands(get_command(build_app()), "rentl", Panel.HELP))
    commands.sort(key=lambda entry: list(Panel).index(entry[0]))
    overview = [
        (panel.value, f"[`{name}`](#{name.replace(' ', '-')})", _help(command).partition("\n\n")[0])
        for panel, name, command in commands
    ]
    blocks = [_INTRODUCTION, table(("Group", "Command", "What it does"), overview)]
    for _, name, command in commands:
        parameters = [parameter for parameter in command.params if not getattr(parameter, "hidden", False)]
        rows = [(_spelling(each), _default(each), _meaning(each)) for each in parameters]
        blocks += [f"## {name}", _help(command), table(("Argument or option", "Default", "Meaning"), rows)]
    return page("Commands", [*blocks, "## Exit codes", table(("Code", "Meaning"), _EXIT_CODES)])


def _commands(group: Any, prefix: str, outer_panel: Panel) -> Iterator[tuple[Panel, str, Any]]:
    for name, command in sorted(group.commands.items()):
        if command.hidden:
            continue
        panel = next((each for each in Panel if each == command.rich_help_panel), outer_panel)
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix} {name}", panel)
        else:
            yield panel, f"{prefix} {name}", command


def _help(command: Any) -> str:
    return inspect.cleandoc(command.help or "")


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return f"`{parameter.name.upper()}{'...' if parameter.nargs == -1 else ''}`"
    return ", ".join(f"`{name}`" for name in (*parameter.opts, *parameter.secondary_opts))


def _default(parameter: Any) -> str:
    default = parameter.default
    if parameter.required:
        return "required"
    if isinstance(default, Enum):
        default = default.value
    return f"`{default}`" if isinstance(default, str | int | float | PurePath) and default is not False else ""


def _meaning(parameter: Any) -> str:
    choices = ", ".join(f"`{choice}`" for choice in _choices(parameter))
    return f"{parameter.help or ''}{f' One of {choices}.' if choices else ''}"


def _choices(parameter: Any) -> list[str]:
    return [str(getattr(choice, "value", choice)) for choice in parameter.type_descriptor.choices or ()]
