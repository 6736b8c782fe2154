"""A script kept as a table, with a row for each line."""

from collections.abc import Sequence
from functools import cached_property

from rentl_core.files.errors import BadFile
from rentl_core.files.grids import Grid
from rentl_core.files.json_lines import parse_object
from rentl_core.files.tables import Row, Table, find_table, fold
from rentl_core.formats.base import SourceFile
from rentl_core.formats.cell_format import CellFormat
from rentl_core.formats.script_rows import OWN_FIELDS, FileLines, ScriptColumns, add_row
from rentl_core.formats.table import TableFormat
from rentl_core.formats.table_layout import STANDARD_COLUMNS
from rentl_schemas.lines import Script, Skipped

_SHARED = ("route_id", "scene_id", "speaker", "kind", "max_length", "note")


class ScriptTable(CellFormat, TableFormat):
    @cached_property
    def _columns(self) -> ScriptColumns:
        return ScriptColumns(self)

    def read(self, files: Sequence[SourceFile]) -> Script:
        return self.finished(super().read(files))

    def table(self, grids: Sequence[Grid], name: str) -> Table:
        table = find_table(grids, name, self._columns.match, self._columns.required)
        title = table.header[table.fields["text"]]
        filler = "0123456789. " if fold(title) == "line" else " "  # That column may just number the rows.
        if table.rows and not any((row.get("text") or "").strip(filler) for row in table.rows):
            message = f"The column {title!r} was taken for the script, but holds no text."
            mend = 'Name the right one in project.formats.columns, as in { text = "Words" }.'
            raise BadFile(name, message, mend, table.header_number, code="missing_field")
        return table

    def add_lines(self, table: Table, found: FileLines) -> None:
        names = _column_names(table)
        source_columns = tuple(names.values())
        others = {column: name for column, name in names.items() if name not in OWN_FIELDS}
        encoding = table.grid.narrow_encoding(self.output_encoding)
        for position, row in enumerate(table.rows, 1):
            values = {field: row.cells[column] for field, column in table.fields.items()}
            merged = _merged_into(row, table)
            if row.written <= table.fields["text"] and table.grid.title is None:
                reason = "The row ends before its text column. If it has text, check its delimiters."
                shown = " ".join(row.cells).strip()
                found.skipped.append(Skipped(file=found.name, where=f"line {row.number}", text=shown, reason=reason))
            cell = values.get("metadata", "").strip()
            try:
                metadata = parse_object(cell, found.name, row.number, "The metadata") if cell else None
            except BadFile as error:
                found.problems.append(error.problem)
                metadata = None
            add_row(
                found,
                row.number,
                values | {field: text for field, text in merged.items() if field != "note"},
                self._columns,
                made_id=f"row_{position}" if "line_id" in table.fields else f"line_{position}",
                metadata=metadata,
                extra={name: row.cells[column] for column, name in others.items() if row.cells[column]},
                encoding=encoding,
                source_columns=source_columns,
            )
            if merged and (line := found.by_row.get(row.number)):
                inferred = tuple(field for field in ("speaker", "max_length") if field in merged)
                found.by_row[row.number] = line.model_copy(update={"context": merged.get("note"), "inferred": inferred})


def _merged_into(row: Row, table: Table) -> dict[str, str]:
    """A cell that is merged downwards describes every row that it spans."""
    cells = table.grid.merged_from_above(row.number)
    return {field: cells[table.fields[field]] for field in _SHARED if table.fields.get(field) in cells} if cells else {}


def _column_names(table: Table) -> dict[int, str]:
    """As exports name them: rentl's own fields by its names, the others by their headers, and no two alike."""
    own = {column: field for field, column in table.fields.items() if field in OWN_FIELDS}
    names: dict[int, str] = {}
    taken = set[str](STANDARD_COLUMNS)
    for column, title in enumerate(table.header):
        if column in own:
            names[column] = own[column]
        elif title or any(row.cells[column] for row in table.rows):
            names[column] = title if title and title not in taken else f"{title or 'column'} {column + 1}"
            taken.add(names[column])
    return names
