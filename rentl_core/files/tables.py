"""Tables as people save them: any delimiter or worksheet, title rows, and headers in their own words."""

import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from rentl_core.errors import some_of
from rentl_core.files.decoding import decode
from rentl_core.files.delimited import DelimitedGrid, delimited_grids
from rentl_core.files.errors import BadFile
from rentl_core.files.grids import Grid, GridRow
from rentl_schemas.lines import Problem

Matcher = Callable[[Sequence[str]], dict[str, int]]
"""From a row that may be the header, the column of each field that it names."""

_MOST_TITLE_ROWS = 50
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: list[str]
    """Exact, and at least as many as the header has."""
    written: int
    """How many of them the file has."""
    _fields: Mapping[str, int]
    _others: Mapping[str, int]

    def get(self, field: str) -> str | None:
        """None if the table has no such column."""
        column = self._fields.get(field)
        return None if column is None else self.cells[column]

    @property
    def extra(self) -> dict[str, str]:
        """The cells of all other columns, by their header."""
        return {name: self.cells[column] for name, column in self._others.items()}


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]
    """Without empty rows, and without those in `problems`."""
    fields: dict[str, int]
    header_number: int
    grid: Grid
    problems: list[Problem]


def read_table(
    data: bytes,
    name: str,
    columns: Mapping[str, Sequence[str]],
    *,
    required: Collection[str],
    encoding: str | None = None,
    language: str | Sequence[str] | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    column_map: Mapping[str, str] | None = None,
) -> Table:
    """`columns` gives each field's synonyms, best first. Its own name comes before them, unless it is among them."""
    grids = open_grids(data, name, encoding=encoding, language=language, delimiter=delimiter, sheet=sheet)
    table = find_table(grids, name, by_synonyms(columns, column_map or {}), [*required, *(column_map or ())])
    if table.problems:
        message = "Some rows cannot be read."
        raise BadFile(name, message, "Mend them and try again.", table.problems[0].row, problems=table.problems)
    return table


def is_workbook(data: bytes) -> bool:
    return data.startswith(_ZIP)


def open_grids(
    data: bytes,
    name: str,
    *,
    encoding: str | None,
    language: str | Sequence[str] | None,
    delimiter: str | None,
    sheet: str | None,
) -> Sequence[Grid]:
    if is_workbook(data):
        from rentl_core.files.workbooks import sheet_grids  # openpyxl is slow to import.

        return sheet_grids(data, name, sheet)
    if data.startswith(_OLD_OFFICE):
        raise BadFile(name, "This is an old .xls workbook, or has a password.", "Save it as plain .xlsx or as CSV.")
    return delimited_grids(decode(data, name, encoding=encoding, language=language), delimiter)


def fold(header: str) -> str:
    """`Line ID`, `line_id` and `ＬＩＮＥ－ＩＤ` are one name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", header[:200]).casefold())) or header.strip()


def by_synonyms(columns: Mapping[str, Sequence[str]], column_map: Mapping[str, str]) -> Matcher:
    """A column goes to one field: first by the map, then to the field that ranks its name highest."""
    claims = [(-1, field, header) for field, header in column_map.items()]
    for field, synonyms in columns.items():
        if field not in column_map:
            names = synonyms if field in synonyms else [field, *synonyms]
            claims += ((rank, field, name) for rank, name in enumerate(names))
    ranked = [(field, name, fold(name)) for _, field, name in sorted(claims, key=lambda claim: claim[0])]

    def match(header: Sequence[str]) -> dict[str, int]:
        places: dict[str, list[int]] = {}
        for column, cell in enumerate(header):
            places.setdefault(fold(cell), []).append(column)
        fields: dict[str, int] = {}
        for field, name, folded in ranked:
            free = [column for column in places.get(folded, ()) if column not in fields.values()]
            if free and field not in fields:
                fields[field] = next((column for column in free if header[column].strip() == name), free[0])
        return fields

    return match


def find_table(grids: Sequence[Grid], name: str, match: Matcher, required: Collection[str]) -> Table:
    """Unlike `read_table`, it hands back the bad rows, for a caller that has more to report with them."""
    found = [(grid, *header) for grid in grids if (header := _header_of(grid, match, required))]
    if not found:
        raise _no_header(grids, name, match, required)
    if len(titles := [repr(grid.title) for grid, _, _ in found if grid.title]) > 1:
        mend = "Keep one of them visible. For a script, you can instead set project.formats.sheet."
        raise BadFile(name, f"Several worksheets hold such a table: {some_of(titles)}.", mend)
    grid, header, fields = max(found, key=lambda entry: (len(entry[2]), -entry[1].number, len(entry[1].cells)))
    if isinstance(grid, DelimitedGrid) and header.cells[1:] and all(cell.startswith(" ") for cell in header.cells[1:]):
        grid = grid.padded()
    titles = [cell.strip() for cell in header.cells]
    for column in fields.values():
        if titles[column] and titles.count(titles[column]) > 1:
            raise BadFile(name, f"Two columns are named {titles[column]!r}.", "Rename one of them.", header.number)
    return _table(grid, name, header.number, titles, fields)


def _candidates(grid: Grid) -> Iterator[GridRow]:
    return islice((row for row in grid.rows() if any(map(str.strip, row.cells))), _MOST_TITLE_ROWS + 1)


def _header_of(grid: Grid, match: Matcher, required: Collection[str]) -> tuple[GridRow, dict[str, int]] | None:
    """The first row that names the required fields, unless it is a lone word above a real header."""
    lone: tuple[GridRow, dict[str, int]] | None = None
    for row in _candidates(grid):
        fields = match(row.cells)
        if not fields or any(field not in fields for field in required):
            continue
        if len(fields) > 1 or (lone is None and sum(bool(cell.strip()) for cell in row.cells) > 1):
            return row, fields
        lone = lone or (row, fields)
    return lone


def _no_header(grids: Sequence[Grid], name: str, match: Matcher, required: Collection[str]) -> BadFile:
    rows = [(row, match(row.cells)) for grid in grids for row in _candidates(grid)]
    if not rows:
        return BadFile(name, "The table is empty.", f"Start it with a header row that has {', '.join(required)}.")
    row, fields = max(rows, key=lambda entry: (len(entry[1]), len(entry[0].cells) > 1, -entry[0].number))
    missing = list(dict.fromkeys(field for field in required if field not in fields))
    seen = some_of([repr(cell.strip()[:40]) for cell in row.cells if cell.strip()])
    return BadFile(
        name,
        f"There is no column for {' or '.join(missing) or 'any field'}; the nearest thing to a header has {seen}.",
        "Add or rename the column. For a script, you can instead name it in project.formats.columns, "
        "and what separates the cells in project.formats.delimiter.",
        row.number,
        code="missing_field",
    )


def _table(grid: Grid, name: str, header_number: int, header: list[str], fields: dict[str, int]) -> Table:
    others: dict[str, int] = {}
    for column, title in enumerate(header):
        if column not in fields.values():
            others[title if title and title not in others else f"{title or 'column'} {column + 1}"] = column
    rows: list[Row] = []
    problems: list[Problem] = []
    width = len(header)
    for number, cells, fault in grid.rows():
        # Files that were joined together repeat their header.
        if number <= header_number or not any(map(str.strip, cells)) or (width > 1 and cells == header):
            continue
        if len(cells) > width and grid.title is None and any(map(str.strip, cells[width:])):
            fault = fault or (
                f"The row has {len(cells)} cells and the header has {width}. "
                "Put quotes around text that holds the delimiter, or give the extra column a header."
            )
        if fault:
            problems.append(Problem(file=name, row=number, message=fault, code="parse_error"))
        else:
            rows.append(Row(number, cells + [""] * (width - len(cells)), len(cells), fields, others))
    return Table(header, rows, fields, header_number, grid, problems)
