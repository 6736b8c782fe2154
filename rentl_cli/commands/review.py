from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel

LanguageOption = Annotated[
    str | None, typer.Option("--target-language", "-t", help="The language, where the project has several.")
]


class Least(StrEnum):
    INFO = "info"
    MINOR = "minor"
    MAJOR = "major"
    CRITICAL = "critical"


def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="An .xlsx or .csv file.", show_default="review/LANGUAGE.xlsx")
    ] = None,
    language: LanguageOption = None,
    findings: Annotated[bool, typer.Option("--findings", help="Only lines with findings, or set aside.")] = False,
    min_severity: Annotated[Least | None, typer.Option(help="Like --findings, from this severity up.")] = None,
    route: Annotated[list[str] | None, typer.Option(help="Only this route. Can be repeated.")] = None,
    scene: Annotated[list[str] | None, typer.Option(help="Only this scene. Can be repeated.")] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Only lines that later runs changed. The start or end of the id will do."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file, and any fixes in it.")] = False,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Write a sheet of lines, with a column for fixes."""
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_export
    from rentl_core.config.loading import load_project
    from rentl_core.review.exporting import Selection, export_sheet
    from rentl_schemas.findings import Severity

    least = Severity(min_severity) if min_severity else Severity.INFO if findings else None
    with reporting_errors(envelope=json):
        selection = Selection(least, route or (), scene or (), since)
        result = export_sheet(load_project(config), language, output, selection, force=force)
        (print_envelope if json else show_export)(result)


def import_(
    file: Annotated[Path, typer.Argument(help="A review sheet, or a translation as xlsx, CSV or JSONL.")],
    language: LanguageOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the rows, but change nothing.")] = False,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Keep a sheet's fixes as corrections, which win over any model.

    Good rows are always imported. If any fix is left out, the exit code is 11.
    """
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_import
    from rentl_core.config.loading import load_project
    from rentl_core.errors import InvalidInput
    from rentl_core.review.importing import import_sheet

    with reporting_errors(envelope=json):
        result = import_sheet(load_project(config), file, language, dry_run=dry_run)
        (print_envelope if json else show_import)(result)
    if result.left_out:
        raise typer.Exit(InvalidInput.exit_code)


def register(app: typer.Typer) -> None:
    review = typer.Typer(help="Send lines to people in a sheet, and take their fixes back.", no_args_is_help=True)
    review.command("export")(export)
    review.command("import")(import_)
    app.add_typer(review, name="review", rich_help_panel=Panel.REVIEW)
