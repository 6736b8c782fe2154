"""An engine's own localization table: a row for each key, a column for each language."""

import os
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import ClassVar

from rentl_core.errors import some_of
from rentl_core.files.decoding import decode
from rentl_core.files.delimited import delimited_grids
from rentl_core.files.errors import BadFile
from rentl_core.files.grids import Grid
from rentl_core.files.limits import read_bytes
from rentl_core.files.tables import Row, Table, by_synonyms, find_table
from rentl_core.formats.base import SourceFile, Written
from rentl_core.formats.cell_format import CellFormat
from rentl_core.formats.language_columns import locale_column
from rentl_core.formats.script_rows import FileLines, translation_field
from rentl_schemas.lines import Line, Script, Skipped

_MOST_FILES_SEARCHED = 2000


class LocaleTable(CellFormat):
    suffixes = (".csv",)
    markup: ClassVar[str]

    @classmethod
    @abstractmethod
    def is_own(cls, header: Sequence[str], path: Path) -> bool:
        """Whether `rentl init` should take this file for one of the engine's."""

    @abstractmethod
    def locales(self, header: Sequence[str]) -> list[str]:
        """Each column's language code, or "" if it has none."""

    @abstractmethod
    def other_fields(self, header: Sequence[str], source: int) -> dict[str, int]:
        """`key` among them, if this is the header."""

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        candidates = [game] if game.is_file() else islice(game.rglob("*.csv"), _MOST_FILES_SEARCHED)
        found = [path for path in candidates if path.suffix.lower() == ".csv" and cls._is_own_file(path)]
        return Path(os.path.commonpath(found)) if found else None

    @classmethod
    def _is_own_file(cls, path: Path) -> bool:
        try:
            grids = delimited_grids(decode(read_bytes(path), path.name), None)
        except BadFile:
            return False
        return any(cls.is_own(row.cells, path) for grid in grids for row in islice(grid.rows(), 1))

    def read(self, files: Sequence[SourceFile]) -> Script:
        """A game's folder also has tables of data, which are left as they are."""
        script = super().read(files)
        others = [problem for problem in script.problems if problem.code == "missing_field"]
        if len(others) == len(files):
            return script
        reason = f"The table has no column for {self.source_language}."
        skipped = [Skipped(file=problem.file, where="the whole file", text="", reason=reason) for problem in others]
        problems = [problem for problem in script.problems if problem not in others]
        return Script(lines=script.lines, skipped=script.skipped + skipped, problems=problems)

    def write_file(self, file: SourceFile, found: FileLines, language: str, translations: Mapping[str, str]) -> Written:
        try:
            return super().write_file(file, found, language, translations)
        except BadFile as error:
            if error.problem.code != "missing_field":
                raise
            return Written([file])

    def table(self, grids: Sequence[Grid], name: str) -> Table:
        try:
            return find_table(grids, name, self._match, ("key", "text"))
        except BadFile as error:
            headers = [row.cells for grid in grids for row in islice(grid.rows(), 1)]
            if error.problem.code != "missing_field":
                raise
            seen = some_of([repr(cell[:40]) for cell in max(headers, key=len)])
            message = f"The table needs columns for keys and for {self.source_language}, but has {seen}."
            mend = "Check project.languages.source_language, or name the column as `text` in project.formats.columns."
            raise BadFile(name, message, mend, 1, code="missing_field") from error

    def _match(self, header: Sequence[str]) -> dict[str, int]:
        locales = self.locales(header)
        languages = [self.source_language, *self.target_languages]
        names = {"text": self.source_language} | {translation_field(code): code for code in self.target_languages}
        mapped = by_synonyms({}, self.settings.columns)(header)
        fields: dict[str, int] = {}
        for field, code in names.items():
            key = "text" if field == "text" else code
            column = mapped.get(key) if key in self.settings.columns else locale_column(locales, code, languages)
            if column is not None and column not in fields.values():
                fields[field] = column
        return fields | self.other_fields(header, fields["text"]) if "text" in fields else {}

    def line(self, table: Table, found: FileLines, row: Row, key: str, text: str, notes: Sequence[str | None]) -> Line:
        cells = {language: row.get(translation_field(language)) or "" for language in self.target_languages}
        return Line(
            line_id=found.id_prefix + key,
            text=text,
            scene_id=found.name.rpartition(".")[0] or found.name,
            note=" ".join(note.strip() for note in notes if note and note.strip()) or None,
            file=found.name,
            markup=self.markup,
            encoding=table.grid.narrow_encoding(self.settings.output_encoding),
            existing={language: cell for language, cell in cells.items() if cell.strip()} or None,
        )
