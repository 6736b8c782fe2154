"""The `rentl` command. Each module in `commands` registers itself, and imports what it needs only when it runs."""

import importlib
import io
import pkgutil
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption

from rentl_cli import commands
from rentl_cli.commands.version import print_version
from rentl_cli.exiting import exiting_promptly
from rentl_cli.options import Panel

# Within its panel, a command that is not named here follows these, by its name.
_IN_ORDER_OF_USE = (
    *("demo", "init", "doctor", "plan", "run-pipeline", "patch"),
    *("status", "runs", "review", "import", "help"),
)


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        def place(name: str) -> tuple[int, int, str]:
            panel = Panel(getattr(self.commands[name], "rich_help_panel", None) or Panel.HELP)
            return list(Panel).index(panel), (*_IN_ORDER_OF_USE, name).index(name), name

        return sorted(self.commands, key=place)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _show_flags_bare(self, ctx)
        return super().parse_args(ctx, args)


def _show_flags_bare(command: Any, context: Any) -> None:
    """Typer's help puts `<bool>` beside a flag, as if it took a value."""
    for parameter in command.get_params(context):
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _show_flags_bare(inner, context)


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Localize game scripts with language models, paying only for what changed.

    New here? `rentl demo` translates a short game without a key. `rentl init GAME_FOLDER` starts on yours.
    """
    if version:
        print_version()
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def build_app() -> typer.Typer:
    app = typer.Typer(name="rentl", cls=_Commands, pretty_exceptions_enable=False, rich_markup_mode="markdown")
    app.callback(invoke_without_command=True)(_root)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A Windows code page cannot hold Japanese.
    with exiting_promptly():
        try:
            build_app()()
        except Exception as raised:
            from rentl_cli.output import report_error

            sys.exit(report_error(raised))
