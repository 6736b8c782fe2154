from collections.abc import Sequence

from rich.table import Table

from rentl_cli.output import console
from rentl_schemas.review import Approved, LeftAlone, Progress, Replaced, ReviewStatus, SheetExport, SheetImport, Undone

_MOST_LISTED = 50


def show_export(result: SheetExport) -> None:
    out = console()
    if result.path is None:
        out.print("No line fits these filters, so no sheet was written.")
        return
    out.print(f"Wrote {result.rows:,} {'row' if result.rows == 1 else 'rows'} to {result.path}", soft_wrap=True)
    out.print("Next: fill in fix, approve or comment, then run `rentl review import` on the file.", soft_wrap=True)


def show_import(result: SheetImport) -> None:
    orphans = [f"{each.scene or 'no scene'}: “{each.source}” → “{each.text}”" for each in result.orphans]
    _listing("Notes", "bold", result.notes)
    _listing("Corrections that fit no line, and stay in the file", "bold yellow", orphans)
    _listing("Left out", "bold red", result.left_out)
    out = console()
    if result.approved or result.comments:
        out.print(f"Approvals: {result.approved:,}. Comments: {result.comments:,}.")
    out.print(
        f"{'Dry run: ' if result.dry_run else ''}{result.added:,} added, {result.replaced:,} replaced, "
        f"{result.unchanged:,} already there, {len(result.left_out):,} left out ({result.corrections_path})",
        soft_wrap=True,
    )
    if any(problem.code == "conflict" for problem in result.left_out):
        out.print("Next: settle the conflicts in a new sheet: `rentl review export --findings`.")
        out.print("If this file should win over other people's corrections, import it again with --overrule.")
    elif result.left_out:
        out.print("Next: mend those rows, and import the file again.")
    elif not result.added + result.replaced + result.unchanged + result.comments:
        out.print("The file holds no fixes. Was it saved?")
    elif result.added + result.replaced and not result.dry_run:
        out.print("Next: `rentl run-pipeline` puts them into the export.")


def show_approved(result: Approved) -> None:
    _left_alone(result.left_alone)
    console().print(
        f"{'Dry run: ' if result.dry_run else ''}{result.approved:,} approved, "
        f"{result.already_reviewed:,} already reviewed, {len(result.left_alone):,} left alone."
    )


def show_replaced(result: Replaced) -> None:
    out = console()
    for line in result.lines[:_MOST_LISTED]:
        out.print(line.line_id, style="bold", soft_wrap=True)
        out.print(f"  - {line.before}", style="red", soft_wrap=True)
        out.print(f"  + {line.after}", style="green", soft_wrap=True)
    if len(result.lines) > _MOST_LISTED:
        out.print(f"and {len(result.lines) - _MOST_LISTED:,} more, which --json lists")
    _left_alone(result.left_alone)
    if not result.lines and not result.left_alone:
        out.print("No translation holds this text. Letter case counts, unless you pass --ignore-case.")
    elif result.dry_run:
        out.print(f"Dry run: {_lines(len(result.lines))} would change.")
    else:
        out.print(f"{_lines(len(result.lines))} changed.")
    if result.lines and not result.dry_run:
        out.print("Next: `rentl run-pipeline` puts them into the export, and `rentl review undo` takes them back.")
        out.print("If this is a name or a term, put it in the glossary too, so that new lines follow.")


def show_undone(result: Undone) -> None:
    out = console()
    out.print(f"Took back {result.via or 'the approval'}: {_lines(result.lines)}.", soft_wrap=True)
    if result.changed_since:
        out.print(f"Decided again since, and left as they are: {_lines(result.changed_since)}.")


def show_status(status: ReviewStatus) -> None:
    out = console()
    for language in status.languages:
        out.print(f"{language.target_language}: {language.whole}.", style="bold")
        if len(language.scenes) > 1:
            out.print(_scenes(language.scenes))


def _scenes(scenes: Sequence[Progress]) -> Table:
    table = Table("Scene", box=None, padding=(0, 0, 0, 2), header_style="dim")
    table.columns[0].overflow = "fold"
    for title in ("Lines", "Reviewed", "Approved", "Corrected", "Flagged"):
        table.add_column(title, justify="right")
    for scene in scenes:
        counts = (f"{count:,}" if count else "" for count in (scene.approved, scene.corrected, scene.needs_review))
        table.add_row(scene.scene_name, f"{scene.lines:,}", f"{scene.percent}%", *counts)
    return table


def _lines(count: int) -> str:
    return f"{count:,} {'line' if count == 1 else 'lines'}"


def _left_alone(lines: Sequence[LeftAlone]) -> None:
    _listing("Left alone", "bold yellow", [f"{line.line_id}: {line.reason}" for line in lines])


def _listing(title: str, style: str, items: Sequence[object]) -> None:
    if not items:
        return
    out = console()
    out.print(f"{title}:", style=style)
    for item in items[:_MOST_LISTED]:
        out.print(f"  {item}", soft_wrap=True)
    if len(items) > _MOST_LISTED:
        out.print(f"  and {len(items) - _MOST_LISTED:,} more, which --json lists")
