"""xlsx. openpyxl reads it; cells are changed in the XML itself, since saving through openpyxl drops pictures."""

import io
import re
import warnings
import zipfile
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, time
from functools import cached_property, partial
from typing import Any, cast
from xml.parsers import expat

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple, get_column_letter

from rentl_core.errors import did_you_mean
from rentl_core.files import limits
from rentl_core.files.errors import BadFile
from rentl_core.files.grids import Changes, Grid, GridRow

_Element = etree._Element  # pyright: ignore[reportPrivateUsage]

_SAVE_AGAIN = "Open it in a spreadsheet program and save it again, as .xlsx or as CSV."
_ESCAPED = re.compile("_x((?!D[89A-F])[0-9A-F]{4})_", re.IGNORECASE)
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_MERGED_RANGE = re.compile(rb"""[<:]mergeCell\s+ref\s*=\s*["']([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})["']""")
_OTHER_KINDS = {
    "content.xml": "an OpenDocument file (.ods)",
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "Index/Document.iwa": "a file of Apple's Numbers",
    "word/document.xml": "a Word document",
}
_SMALL_UNPACKED_BYTES = 16 * limits.MEGABYTE
_MAX_PACKING_RATIO = 200


def escape_cell(text: str) -> str:
    """The format's own spelling of the characters that XML would drop or change."""
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def sheet_grids(data: bytes, name: str, sheet: str | None) -> list["SheetGrid"]:
    """The worksheet of that name, or else all that are visible."""
    with _as_bad_file(name):
        _vet(data, name)
        reader = cast("Any", ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False))
        reader.read()
        parts = {entry.name: relation.target for entry, relation in reader.parser.find_sheets()}
        worksheets = list(reader.wb.worksheets)
        chosen = [
            SheetGrid(data, name, worksheet, parts[worksheet.title])
            for worksheet in worksheets
            if (worksheet.title.strip().lower() == sheet.lower() if sheet else worksheet.sheet_state == "visible")
        ]
    if not chosen:
        wanted = f"named {sheet!r}" if sheet else "that is visible"
        hint = did_you_mean(sheet or "", (worksheet.title for worksheet in worksheets))
        raise BadFile(name, f"There is no worksheet {wanted}.", f"For a script, set project.formats.sheet. {hint}")
    return chosen


class SheetGrid(Grid):
    def __init__(self, data: bytes, name: str, worksheet: Any, part: str) -> None:
        self._data, self._name, self._worksheet, self._part = data, name, worksheet, part
        self.title = worksheet.title

    def rows(self) -> Iterator[GridRow]:
        return iter(self._rows)

    @cached_property
    def _rows(self) -> list[GridRow]:
        rows: list[GridRow] = []
        cells = 0
        with _as_bad_file(self._name):
            self._worksheet.reset_dimensions()  # Some programs state a size that is too small, or enormous.
            for number, values in enumerate(self._worksheet.iter_rows(values_only=True), 1):
                cells += len(values)
                if number > limits.MAX_SHEET_ROWS or cells > limits.MAX_SHEET_CELLS:
                    message = (
                        f"A worksheet may span {limits.MAX_SHEET_ROWS:,} rows and {limits.MAX_SHEET_CELLS:,} cells."
                    )
                    raise BadFile(self._name, message, f"Delete the unused rows and columns of {self.title!r}.")
                if values:
                    rows.append(GridRow(number, ["" if value is None else _as_text(value) for value in values]))
        return rows

    def merged_from_above(self, number: int) -> Mapping[int, str]:
        return self._merged.get(number, {})

    @cached_property
    def _merged(self) -> dict[int, dict[int, str]]:
        """openpyxl knows merged cells only if it holds the whole workbook in memory."""
        with _as_bad_file(self._name), zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            ranges = _MERGED_RANGE.findall(archive.read(self._part))
        cells = {row.number: row.cells for row in self._rows} if ranges else {}
        merged: dict[int, dict[int, str]] = {}
        for letters, first, last in ranges:
            column = column_index_from_string(letters.decode()) - 1
            if text := "".join(cells.get(int(first), [])[column : column + 1]):
                for number in range(int(first) + 1, min(int(last), self._rows[-1].number) + 1):
                    if column in merged.setdefault(number, {}):  # Ranges never overlap in a sound workbook.
                        break
                    merged[number][column] = text
        return merged

    def refusal(self, number: int, column: int, text: str, output_encoding: str | None) -> str | None:
        if len(text) > limits.MAX_CELL_CHARACTERS:
            return f"A cell holds at most {limits.MAX_CELL_CHARACTERS:,} characters. Split the line."
        cell = _cells_of(self._xml_rows[number]).get(column)
        # Other parts of a workbook refer to its formulas, and Excel calls the file damaged if one is gone.
        if cell is not None and cell.find("{*}f") is not None:
            return "Its cell holds a formula. Replace the formula with its value."
        return None

    def changed(self, changes: Changes, output_encoding: str | None) -> bytes:
        if not changes:
            return self._data
        for number, texts in changes.items():
            for column, text in texts.items():
                _set_cell(self._xml_rows[number], number, column, text)
        for dimension in self._xml.findall("{*}dimension"):  # Optional, and a new column would lie outside it.
            self._xml.remove(dimension)
        sheet = etree.tostring(self._xml, xml_declaration=True, encoding="UTF-8", standalone=True)
        out = io.BytesIO()
        with _as_bad_file(self._name), zipfile.ZipFile(io.BytesIO(self._data)) as old, zipfile.ZipFile(out, "w") as new:
            for member in old.infolist():
                new.writestr(member, sheet if member.filename == self._part else old.read(member))
        return out.getvalue()

    @cached_property
    def _xml(self) -> _Element:
        with _as_bad_file(self._name), zipfile.ZipFile(io.BytesIO(self._data)) as archive:
            return etree.fromstring(archive.read(self._part), etree.XMLParser(resolve_entities=False))

    @cached_property
    def _xml_rows(self) -> dict[int, _Element]:
        rows: dict[int, _Element] = {}
        number = 0
        for row in self._xml.iterfind("{*}sheetData/{*}row"):
            number = int(float(row.get("r", number + 1)))
            rows[number] = row
        return rows


def _cells_of(row: _Element) -> dict[int, _Element]:
    cells: dict[int, _Element] = {}
    column = -1
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(place)[1] - 1 if (place := cell.get("r")) else column + 1
        cells[column] = cell
    return cells


def _set_cell(row: _Element, number: int, column: int, text: str) -> None:
    namespace = str(row.tag).removesuffix("row")
    cells = _cells_of(row)
    cell = etree.Element(f"{namespace}c", r=f"{get_column_letter(column + 1)}{number}", t="inlineStr")
    content = etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t")
    content.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    content.text = escape_cell(text)
    if (old := cells.get(column)) is None:
        row.insert(sum(other < column for other in cells), cell)
        row.attrib.pop("spans", "")
    else:
        cell.set("s", old.get("s", "0"))
        row.replace(old, cell)


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value) if "_" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def _vet(data: bytes, name: str) -> None:
    """`zipfile` never unpacks more than a member's stated size, so the stated sizes can be trusted."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if kinds := [kind for part, kind in _OTHER_KINDS.items() if part in archive.namelist()]:
            raise BadFile(name, f"This is {kinds[0]}, which rentl does not read.", "Save the table as .xlsx or as CSV.")
        size = sum(member.file_size for member in archive.infolist())
        if size > min(limits.MAX_UNPACKED_BYTES, max(_SMALL_UNPACKED_BYTES, _MAX_PACKING_RATIO * len(data))):
            message = f"It would unpack to {size // limits.MEGABYTE:,} MB, far more than a workbook of its size."
            raise BadFile(name, message, "Check where it came from. If it is sound, save it as CSV.")
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadFile(name, "It is packed in a way that workbooks are not.", _SAVE_AGAIN)
            with archive.open(member) as part:
                if _has_doctype(part):
                    message = f"Its part {member.filename!r} declares XML entities, which rentl never loads."
                    raise BadFile(name, message, _SAVE_AGAIN)


def _has_doctype(part: Any) -> bool:
    seen: list[str] = []

    def stop_at(kind: str, *_: object) -> None:
        seen.append(kind)
        raise expat.ExpatError

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = partial(stop_at, "doctype")
    parser.StartElementHandler = partial(stop_at, "element")
    with suppress(expat.ExpatError):
        parser.ParseFile(part)
    return seen == ["doctype"]


@contextmanager
def _as_bad_file(name: str) -> Generator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, not about text.
            yield
    except BadFile:
        raise
    except Exception as error:  # A damaged workbook makes openpyxl raise errors of every type.
        raise BadFile(name, "This is not an xlsx workbook, or it is damaged.", _SAVE_AGAIN) from error
