from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel


def import_(
    file: Annotated[Path, typer.Argument(help="An export's file or folder, also of rentl 0.1, or a review sheet.")],
    language: Annotated[
        str | None, typer.Option("--target-language", "-t", help="The file's language, unless its name tells.")
    ] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Take in an earlier export, so that its lines are not paid for again.

    They count as machine translations: later runs review them, and `--redo outdated` replaces them.
    A line that has a translation keeps it. For people's work, use `rentl review import`.
    """
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.importing import show_import
    from rentl_core.config.loading import load_project
    from rentl_core.importing.exports import import_export

    with reporting_errors(envelope=json):
        (print_envelope if json else show_import)(import_export(load_project(config), file, language))


def register(app: typer.Typer) -> None:
    app.command("import", rich_help_panel=Panel.REVIEW)(import_)
