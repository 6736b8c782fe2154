from collections.abc import Sequence

from rentl_cli.output import console
from rentl_schemas.review import SheetExport, SheetImport

_MOST_LISTED = 50


def show_export(result: SheetExport) -> None:
    out = console()
    if result.path is None:
        out.print("No line fits these filters, so no sheet was written.")
        return
    out.print(f"Wrote {result.rows:,} {'row' if result.rows == 1 else 'rows'} to {result.path}", soft_wrap=True)
    out.print("Next: fill in the fix column, then run `rentl review import` on the file.", soft_wrap=True)


def show_import(result: SheetImport) -> None:
    orphans = [f"{each.scene or 'no scene'}: “{each.source}” → “{each.text}”" for each in result.orphans]
    _listing("Notes", "bold", result.notes)
    _listing("Corrections that fit no line, and stay in the file", "bold yellow", orphans)
    _listing("Left out", "bold red", result.left_out)
    out = console()
    out.print(
        f"{'Dry run: ' if result.dry_run else ''}{result.added:,} added, {result.replaced:,} replaced, "
        f"{result.unchanged:,} already there, {len(result.left_out):,} left out ({result.corrections_path})",
        soft_wrap=True,
    )
    if result.left_out:
        out.print("Next: mend those rows, and import the file again.")
    elif not result.added + result.replaced + result.unchanged:
        out.print("The file holds no fixes. Was it saved?")
    elif result.added + result.replaced and not result.dry_run:
        out.print("Next: `rentl run-pipeline` puts them into the export.")


def _listing(title: str, style: str, items: Sequence[object]) -> None:
    if not items:
        return
    out = console()
    out.print(f"{title}:", style=style)
    for item in items[:_MOST_LISTED]:
        out.print(f"  {item}", soft_wrap=True)
    if len(items) > _MOST_LISTED:
        out.print(f"  and {len(items) - _MOST_LISTED:,} more, which --json lists")
