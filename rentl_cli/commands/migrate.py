from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def migrate(
    config: ConfigOption = DEFAULT_CONFIG,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the steps and write nothing.")] = False,
) -> None:
    """Bring an older config up to date. Its comments stay, and a backup is made first."""
    from rentl_cli.output import reporting_errors
    from rentl_core.config.document import read_document
    from rentl_core.config.migration import plan_migration, require_version
    from rentl_core.config.validation import validate
    from rentl_core.errors import InvalidInput

    with reporting_errors():
        document = read_document(config, unreadable=InvalidInput)
        version = require_version(document)
        migration = plan_migration(document)
        if migration is None:
            typer.echo(f"{document.path.name} is already up to date (schema {version}).")
            return
        validate(migration.after)
        for step in migration.steps:
            typer.echo(f"{step.start} -> {step.end}: {step.description}")
        if dry_run:
            typer.echo("Dry run: nothing was written.")
        else:
            typer.echo(migration.write())


def register(app: typer.Typer) -> None:
    app.command("migrate", rich_help_panel=Panel.SET_UP)(migrate)
