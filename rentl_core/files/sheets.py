"""New tables, whose cells stay text whatever they start with."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence

from rentl_core.errors import ExportError
from rentl_core.files.limits import MAX_CELL_CHARACTERS

# Text that already looks guarded is guarded again, so that `unguard` is exact.
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠\t\r]")


def csv_bytes(rows: Iterable[Sequence[str]], *, for_spreadsheet: bool = False) -> bytes:
    """A game gets the exact text. A spreadsheet gets a BOM, and an apostrophe before what it would run."""
    out = io.StringIO()
    csv.writer(out).writerows((map(_guard, row) for row in rows) if for_spreadsheet else rows)
    return out.getvalue().encode("utf-8-sig" if for_spreadsheet else "utf-8")


def _guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    """The text of a cell that was written `for_spreadsheet`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def xlsx_bytes(
    rows: Iterable[Sequence[str]], *, sheet: str = "Lines", widths: Sequence[int] = (), hidden: Collection[int] = ()
) -> bytes:
    """The first row is the header, and stays in view. `widths` are in characters; `hidden` holds column indexes."""
    from openpyxl import Workbook  # Slow to import.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle
    from openpyxl.utils import get_column_letter

    from rentl_core.files.workbooks import escape_cell

    escaped = [[escape_cell(text) for text in row] for row in rows]
    for number, row in enumerate(escaped, 1):
        if any(len(text) > MAX_CELL_CHARACTERS for text in row):  # openpyxl would cut it off without a word.
            message = (
                f"Row {number:,} has a cell of more than {MAX_CELL_CHARACTERS:,} characters, which xlsx cannot hold."
            )
            raise ExportError(message, "Write CSV or JSONL instead.", code="validation_error")

    workbook = Workbook(write_only=True)
    # The text format also keeps what a person types later from becoming a formula or a date.
    wrapped = Alignment(wrap_text=True, vertical="top")
    for style, bold in (("header", True), ("text", False)):
        font = Font(name="Calibri", size=11, bold=bold)
        workbook.add_named_style(NamedStyle(style, font=font, alignment=wrapped, number_format="@"))
    worksheet = workbook.create_sheet(sheet)
    worksheet.freeze_panes = "A2"
    for column, width in enumerate(widths):
        worksheet.column_dimensions[get_column_letter(column + 1)].width = width
    for column in hidden:
        worksheet.column_dimensions[get_column_letter(column + 1)].hidden = True

    def text_cell(text: str, style: str) -> object:
        cell = WriteOnlyCell(worksheet, text or None)
        if text:
            cell.data_type = "s"
        cell.style = style
        return cell

    for index, row in enumerate(escaped):
        worksheet.append([text_cell(text, "text" if index else "header") for text in row])
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()
