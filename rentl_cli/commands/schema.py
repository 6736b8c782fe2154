import typer

from rentl_cli.options import Panel


def schema() -> None:
    """Print the JSON Schema of rentl.toml, with which editors complete and check it."""
    from rentl_core.config.json_schema import schema_text

    typer.echo(schema_text().encode(), nl=False)


def register(app: typer.Typer) -> None:
    app.command("schema", rich_help_panel=Panel.HELP)(schema)
