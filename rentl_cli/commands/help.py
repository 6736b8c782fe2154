from typing import Annotated

import typer

from rentl_cli.options import Panel


def show_help(
    context: typer.Context,
    command: Annotated[list[str] | None, typer.Argument(help="A command, such as `plan` or `review export`.")] = None,
) -> None:
    """List the commands, or show the options of one."""
    root = context.find_root()
    chosen = root.command
    for name in command or ():
        known = getattr(chosen, "commands", {})
        if name not in known:
            _refuse(name, list(known))
        chosen = known[name]
    chosen.make_context(" ".join([root.command_path, *(command or ())]), ["--help"])


def _refuse(name: str, known: list[str]) -> None:
    from rentl_cli.output import reporting_errors
    from rentl_core.errors import InvalidInput, did_you_mean

    with reporting_errors():
        raise InvalidInput(f"There is no command named {name!r}.", did_you_mean(name, known) or "Leave it out.")


def register(app: typer.Typer) -> None:
    app.command("help", rich_help_panel=Panel.HELP)(show_help)
