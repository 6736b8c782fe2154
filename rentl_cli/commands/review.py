from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel

LanguageOption = Annotated[
    str | None, typer.Option("--target-language", "-t", help="The language, where the project has several.")
]
RouteOption = Annotated[list[str] | None, typer.Option("--route", help="Only this route. Can be repeated.")]
SceneOption = Annotated[list[str] | None, typer.Option("--scene", help="Only this scene. Can be repeated.")]
LineOption = Annotated[list[str] | None, typer.Option("--line", metavar="ID", help="Only this line. Can be repeated.")]
ByOption = Annotated[
    str | None, typer.Option("--by", metavar="NAME", help="Whose work it is.", show_default="git's user.name")
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, but change nothing.")]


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
    unreviewed: Annotated[bool, typer.Option("--unreviewed", help="Only lines that still need a person.")] = False,
    route: RouteOption = None,
    scene: SceneOption = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Only lines that later runs changed. The start or end of the id will do."),
    ] = None,
    each_repeat: Annotated[
        bool, typer.Option("--each-repeat", help="Give every repeat of a line its own row, to fix it alone.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file, and any fixes in it.")] = False,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Write a sheet of lines, with columns for fixes, approvals and comments."""
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_export
    from rentl_core.config.loading import load_project
    from rentl_core.review.exporting import export_sheet
    from rentl_core.review.selecting import Selection
    from rentl_schemas.findings import Severity

    least = Severity(min_severity) if min_severity else Severity.INFO if findings else None
    with reporting_errors(envelope=json):
        selection = Selection(least, route or (), scene or (), since, unreviewed=unreviewed)
        result = export_sheet(load_project(config), language, output, selection, force=force, each_repeat=each_repeat)
        (print_envelope if json else show_export)(result)


def import_(
    file: Annotated[Path, typer.Argument(help="A review sheet, or a translation as xlsx, CSV or JSONL.")],
    language: LanguageOption = None,
    overrule: Annotated[
        bool, typer.Option("--overrule", help="Replace other people's corrections instead of flagging a conflict.")
    ] = False,
    by: ByOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Keep a sheet's fixes, approvals and comments. Fixes win over any model.

    Good rows are always imported. If any fix is left out, the exit code is 11.
    """
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_import
    from rentl_core.config.loading import load_project
    from rentl_core.errors import InvalidInput
    from rentl_core.review.importing import import_sheet

    with reporting_errors(envelope=json):
        result = import_sheet(load_project(config), file, language, dry_run=dry_run, by=by, overrule=overrule)
        (print_envelope if json else show_import)(result)
    if result.left_out:
        raise typer.Exit(InvalidInput.exit_code)


def approve(
    language: LanguageOption = None,
    line: LineOption = None,
    scene: SceneOption = None,
    route: RouteOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Every line of the language.")] = False,
    comment: Annotated[str | None, typer.Option(help="Kept with the approval.")] = None,
    by: ByOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Mark lines as reviewed. No later run changes their text.

    If a line named with --line cannot be approved, the exit code is 11.
    """
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_approved
    from rentl_core.config.loading import load_project
    from rentl_core.errors import InvalidInput
    from rentl_core.review import approving
    from rentl_core.review.selecting import Selection

    with reporting_errors(envelope=json):
        if not (line or scene or route or everything):
            raise InvalidInput("No lines are named.", "Name them with --line, --scene, --route or --all.")
        selection = Selection(routes=route or (), scenes=scene or (), lines=line or ())
        result = approving.approve(load_project(config), language, selection, comment=comment, by=by, dry_run=dry_run)
        (print_envelope if json else show_approved)(result)
    if line and result.left_alone:
        raise typer.Exit(InvalidInput.exit_code)


def replace(
    old: Annotated[str, typer.Argument(help="The text to look for in the translations.")],
    new: Annotated[str, typer.Argument(help="The text to put in its place.")],
    language: LanguageOption = None,
    whole_words: Annotated[bool, typer.Option("--whole-words", "-w", help="Not inside a longer word.")] = False,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i", help="In any letter case.")] = False,
    regex: Annotated[bool, typer.Option("--regex", help=r"OLD is a regular expression; NEW may use \1.")] = False,
    speaker: Annotated[list[str] | None, typer.Option(help="Only this speaker's lines. Can be repeated.")] = None,
    source: Annotated[str | None, typer.Option(metavar="TEXT", help="Only lines whose source holds this.")] = None,
    line: LineOption = None,
    scene: SceneOption = None,
    route: RouteOption = None,
    by: ByOption = None,
    dry_run: DryRunOption = False,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Replace text across the translations, but never in tags. Each changed line gets a correction.

    `rentl review undo` takes it back. If a line that holds the text is left alone, the exit code is 11.
    """
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_replaced
    from rentl_core.config.loading import load_project
    from rentl_core.errors import InvalidInput
    from rentl_core.review.replacing import Search, replace_text
    from rentl_core.review.selecting import Selection

    with reporting_errors(envelope=json):
        search = Search(old, new, whole_words=whole_words, ignore_case=ignore_case, is_regex=regex)
        selection = Selection(
            routes=route or (), scenes=scene or (), lines=line or (), speakers=speaker or (), source=source
        )
        result = replace_text(load_project(config), language, search, selection, by=by, dry_run=dry_run)
        (print_envelope if json else show_replaced)(result)
    if result.left_alone:
        raise typer.Exit(InvalidInput.exit_code)


def undo(language: LanguageOption = None, config: ConfigOption = DEFAULT_CONFIG, json: JsonOption = False) -> None:
    """Take back the last save, import, approval or replacement made in this folder. Repeat it to go further back."""
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_undone
    from rentl_core.config.loading import load_project
    from rentl_core.corrections import filing
    from rentl_core.review.languages import chosen_language

    with reporting_errors(envelope=json):
        project = load_project(config)
        (print_envelope if json else show_undone)(filing.undo(project, chosen_language(project, language)))


def status(
    language: Annotated[str | None, typer.Option("--target-language", "-t", help="Only this language.")] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Show how much is reviewed, by language and scene."""
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.review import show_status
    from rentl_core.config.loading import load_project
    from rentl_core.review.session import review_status

    with reporting_errors(envelope=json):
        (print_envelope if json else show_status)(review_status(load_project(config), language))


def open_(
    language: Annotated[str | None, typer.Option("--target-language", "-t", help="The language to start with.")] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="On this machine only.", show_default="4300, or a free one")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Review, fix and approve lines in your browser. It works while a run is going."""
    import threading
    import webbrowser
    from contextlib import suppress

    from rentl_cli.output import reporting_errors
    from rentl_core.config.loading import load_project
    from rentl_web.serving import opened

    with reporting_errors(), suppress(KeyboardInterrupt), opened(load_project(config), language, port) as editor:
        typer.echo(f"The editor is at {editor.address}\nCtrl-C stops it.")
        if browser:  # A browser in the terminal does not return.
            threading.Thread(target=webbrowser.open, args=[editor.address], daemon=True).start()
        editor.serve()


def register(app: typer.Typer) -> None:
    review = typer.Typer(help="Approve and fix translations: in a browser, here or in a sheet.", no_args_is_help=True)
    for command in (open_, status, export, import_, approve, replace, undo):
        review.command(command.__name__.rstrip("_"))(command)
    app.add_typer(review, name="review", rich_help_panel=Panel.REVIEW)
