"""The `rentl` command. Each module in `commands` registers itself, and imports what it needs only when it runs."""

import importlib
import pkgutil
from typing import Annotated

import typer

from rentl_cli import commands
from rentl_cli.commands.version import print_version


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Localize game scripts with language models, paying only for what changed."""
    if version:
        print_version()
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def build_app() -> typer.Typer:
    app = typer.Typer(name="rentl", pretty_exceptions_enable=False, rich_markup_mode="markdown")
    app.callback(invoke_without_command=True)(_root)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    build_app()()
