"""Formats whose translations go into the cells of the table that was read."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from rentl_core.files.grids import Grid
from rentl_core.files.tables import Table, open_grids
from rentl_core.formats.base import Format, SourceFile, Written
from rentl_core.formats.script_rows import FileLines, read_each, translation_field, write_each
from rentl_schemas.lines import Problem, Script


class CellFormat(Format):
    @abstractmethod
    def table(self, grids: Sequence[Grid], name: str) -> Table:
        """Its fields include `text`, and the `translation_field` of each target language that has a column."""

    @abstractmethod
    def add_lines(self, table: Table, found: FileLines) -> None: ...

    def new_header(self, language: str) -> str | None:
        """For a language that has no column yet. With None, translations replace their source."""
        return None

    def read(self, files: Sequence[SourceFile]) -> Script:
        return read_each(files, self.read_file)

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        return write_each(files, lambda file, found: self.write_file(file, found, language, translations))

    def write_file(self, file: SourceFile, found: FileLines, language: str, translations: Mapping[str, str]) -> Written:
        table = self.read_file(file, found)
        own = table.fields.get(translation_field(language))
        header = self.new_header(language) if own is None else None
        column = _first_free(table) if header else table.fields["text"] if own is None else own
        changes: dict[int, dict[int, str]] = {}
        problems: list[Problem] = []
        for row in table.rows:
            line = found.by_row.get(row.number)
            text = translations.get(line.line_id) if line else None
            if line is None or text is None or text == "".join(row.cells[column : column + 1]):
                continue
            if refusal := table.grid.refusal(row.number, column, text, self.settings.output_encoding):
                message = f"The translation of {line.line_id} was not written. {refusal}"
                problems.append(Problem(file=file.name, row=row.number, message=message))
            else:
                changes[row.number] = {column: text}
        if header and changes:
            # Importers refuse a row that is shorter than the header.
            rows = (row for row in table.grid.rows() if row.number > table.header_number and len(row.cells) > 1)
            changes = {row.number: {column: ""} for row in rows} | changes | {table.header_number: {column: header}}
        return Written([SourceFile(file.name, table.grid.changed(changes, self.settings.output_encoding))], problems)

    def read_file(self, file: SourceFile, found: FileLines) -> Table:
        grids = open_grids(
            file.data,
            file.name,
            encoding=self.settings.encoding,
            language=self.source_language,
            delimiter=self.settings.delimiter,
            sheet=self.settings.sheet,
        )
        table = self.table(grids, file.name)
        found.problems += table.problems
        self.add_lines(table, found)
        found.forget_placeholders(self.target_languages)
        return table


def _first_free(table: Table) -> int:
    """A worksheet may have notes to the right of its header."""
    return max([len(table.header), *(len(row.cells) for row in table.rows if any(row.cells[len(table.header) :]))])
