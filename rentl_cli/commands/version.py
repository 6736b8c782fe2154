import typer

from rentl_cli.options import Panel


def print_version() -> None:
    """Print the version."""
    from importlib.metadata import version

    typer.echo(f"rentl v{version('rentl-flows')}")


def register(app: typer.Typer) -> None:
    app.command("version", rich_help_panel=Panel.HELP)(print_version)
