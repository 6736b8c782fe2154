"""Yarn Spinner's string tables: a CSV for each language, whose rows are paired by their line ids."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rentl_core.files.delimited import DelimitedGrid
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.files.tables import Row, Table, by_synonyms, find_table, open_grids
from rentl_core.formats.base import Format, SourceFile, Written
from rentl_core.formats.catalogues import variety
from rentl_core.formats.searching import files_under
from rentl_core.markup.yarn import NO_SPEAKER
from rentl_schemas.lines import EarlierTranslation, Line, LineKind, Problem, Script, Skipped

_COLUMNS = by_synonyms(
    dict.fromkeys(("language", "id", "text", "file", "node", "linenumber", "lock", "comment"), ()), {}
)
_REQUIRED = ("language", "id", "text", "lock")
_SPEAKER = re.compile(r"([^:\[\]<\\\r\n]{1,40}?)(:\s*)(?=\S)")
_OUTDATED = "(NEEDS UPDATE) "


@dataclass(frozen=True)
class Strings:
    name: str
    table: Table

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {line_id: row for row in self.table.rows if (line_id := _cell(row, "id").strip())}

    @cached_property
    def code(self) -> str:
        """The language as most rows spell it."""
        return max(
            (codes := Counter(_cell(row, "language").strip() for row in self.table.rows)),
            key=codes.__getitem__,
            default="",
        )

    def is_in(self, language: str) -> bool:
        return variety(self.code) == (variety(language) or "")


class YarnFormat(Format):
    name = "yarn"
    suffixes = (".csv",)

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        found: list[Path] = []
        for path in files_under(game, cls.suffixes):
            with suppress(BadFile):
                grids = open_grids(
                    read_bytes(path), path.name, encoding=None, language=None, delimiter=None, sheet=None
                )
                find_table(grids, path.name, _COLUMNS, _REQUIRED)
                found.append(path if game.is_file() else path.parent)
        return Path(os.path.commonpath(found)) if found else None

    def read(self, files: Sequence[SourceFile]) -> Script:
        tables, skipped, problems = self._tables(files)
        sources = self._sources(tables)
        names: dict[str, Line] = {}
        lines: list[Line] = []
        for source in sources:
            own = {language: twin for language in self.target_languages if (twin := _twin(source, tables, language))}
            for line_id, row in source.rows.items():
                if source.is_in(self.source_language) or _is_original(row):
                    lines.append(self._line(source, line_id, row, own, names))
        known = {line.line_id for line in lines}
        reason = f"No table has its {self.source_language} text."
        skipped += (
            Skipped(file=table.name, where=f"line {row.number}", text=_cell(row, "text"), reason=reason)
            for table in tables
            for line_id, row in table.rows.items()
            if line_id not in known
        )
        if tables and not lines and not problems and any(table.rows for table in tables):
            message = (
                f"No table is in {self.source_language}. Export the Yarn Project's strings as CSV beside this one."
            )
            problems.append(Problem(file=tables[0].name, message=message))
        return Script(lines=[*names.values(), *lines], skipped=skipped, problems=problems)

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        if not translations:
            return Written(list(files))
        tables = self._tables(files)[0]
        names = {
            line.text: name
            for line in self.read(files).lines
            if line.kind is LineKind.NAME
            and (name := translations.get(line.line_id) or (line.existing or {}).get(language))
        }
        written: dict[str, Strings] = {}
        for source in self._sources(tables):
            own = _twin(source, tables, language)
            name = own.name if own else _name_in(source, language)
            # Several source tables may share one translation.
            data = self._filled(source, written.get(name, own), language, _texts(source, translations, names))
            (written[name],) = self._tables([SourceFile(name, data)], self.settings.output_encoding)[0]
        return Written([SourceFile(name, table.table.grid.changed({}, None)) for name, table in written.items()])

    def _tables(
        self, files: Sequence[SourceFile], encoding: str | None = None
    ) -> tuple[list[Strings], list[Skipped], list[Problem]]:
        tables: list[Strings] = []
        problems: list[Problem] = []
        for file in files:
            try:
                grids = open_grids(
                    file.data,
                    file.name,
                    encoding=encoding or self.settings.encoding,
                    language=(self.source_language, *self.target_languages),
                    delimiter=self.settings.delimiter,
                    sheet=None,
                )
                tables.append(Strings(file.name, find_table(grids, file.name, _COLUMNS, _REQUIRED)))
                problems += [*tables[-1].table.problems, *_repeated_ids(tables[-1])]
            except BadFile as error:
                problems.append(error.problem)
        others = [problem for problem in problems if problem.code == "missing_field"] if tables else []
        reason = "It is no string table."
        skipped = [Skipped(file=problem.file, where="the whole file", text="", reason=reason) for problem in others]
        return tables, skipped, [problem for problem in problems if problem not in others]

    def _sources(self, tables: Sequence[Strings]) -> list[Strings]:
        """Without a table in the source language, one whose rows are still the source's text will do."""
        found = [table for table in tables if table.is_in(self.source_language)]
        seen = {line_id for table in found for line_id in table.rows}
        for table in sorted(tables, key=lambda table: -sum(map(_is_original, table.table.rows))):
            if any(map(_is_original, table.table.rows)) and seen.isdisjoint(table.rows):
                found.append(table)
                seen.update(table.rows)
        return found

    def _line(
        self, source: Strings, line_id: str, row: Row, own: Mapping[str, Strings], names: dict[str, Line]
    ) -> Line:
        speaker, _, text = _parts(_cell(row, "text"))
        existing: dict[str, str] = {}
        earlier: dict[str, EarlierTranslation] = {}
        if speaker and self.settings.speaker_names == "translate" and speaker not in names:
            fields = {"scene_id": "names", "note": "A character's name.", "file": source.name, "markup": "yarn"}
            names[speaker] = Line.model_validate(
                {"line_id": f"name:{speaker}", "text": speaker, "kind": LineKind.NAME} | fields
            )
        for language, table in own.items():
            twin = table.rows.get(line_id)
            if (
                twin is None
                or not _cell(twin, "text").strip()
                or _is_original(twin)
                or _cell(twin, "text") == _cell(row, "text")
            ):
                continue
            whole = _cell(twin, "text").removeprefix(_OUTDATED)
            name, _, held = _parts(whole) if speaker else ("", "", whole)
            if whole != _cell(twin, "text") or _cell(twin, "lock").strip() not in ("", _lock(row)):
                earlier[language] = EarlierTranslation(text=held)
            else:
                existing[language] = held
            if name and speaker in names:
                names[speaker] = names[speaker].model_copy(
                    update={"existing": {language: name} | (names[speaker].existing or {})}
                )
        return Line(
            line_id=line_id,
            text=text,
            scene_id=_cell(row, "node").strip() or None,
            speaker=speaker or None,
            note=_cell(row, "comment").strip() or None,
            file=source.name,
            markup="yarn" if speaker else f"yarn+{NO_SPEAKER}",
            existing=existing or None,
            earlier=earlier or None,
        )

    def _filled(self, source: Strings, own: Strings | None, language: str, texts: Mapping[str, str]) -> bytes:
        table = (own or source).table
        changes: dict[int, dict[int, str]] = {}
        added: list[list[str]] = []
        for line_id, row in source.rows.items():
            place = (own or source).rows.get(line_id)
            if own and place and line_id not in texts:
                continue
            # A row that stays in the source's words is told by its lock, and so is never taken for a translation.
            text = texts.get(
                line_id, _cell(row, "text") if source.is_in(self.source_language) or _is_original(row) else ""
            )
            cells = {"language": own.code if own else language, "text": text, "lock": _lock(row)}
            if place:
                changes[place.number] = {table.fields[field]: cell for field, cell in cells.items()}
            else:
                by_column = {column: cells.get(field, _cell(row, field)) for field, column in table.fields.items()}
                added.append([by_column.get(column, "") for column in range(len(table.header))])
        # Unity reads these files as Unicode.
        encoding = self.settings.output_encoding or ("utf-8" if table.grid.narrow_encoding(None) else None)
        if not isinstance(table.grid, DelimitedGrid):
            raise BadFile(source.name, "This is a workbook, which Yarn Spinner cannot read.", "Save it as CSV.")
        last = table.rows[-1].number if table.rows else table.header_number
        return table.grid.changed(changes, encoding, {last: added})


def _cell(row: Row, field: str) -> str:
    return row.get(field) or ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _lock(row: Row) -> str:
    return _cell(row, "lock").strip() or _digest(_cell(row, "text"))


def _is_original(row: Row) -> bool:
    """The lock is a digest of the source text."""
    return _digest(_cell(row, "text")) == _cell(row, "lock").strip()


def _parts(text: str) -> tuple[str, str, str]:
    """The speaker, the colon, and what is said."""
    return (found[1], found[2], text[found.end() :]) if (found := _SPEAKER.match(text)) else ("", "", text)


def _texts(source: Strings, translations: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    """Each translation behind its speaker."""
    texts: dict[str, str] = {}
    for line_id, row in source.rows.items():
        if line_id in translations:
            speaker, colon, _ = _parts(_cell(row, "text"))
            name = " ".join(names.get(speaker, speaker).replace(":", "：").split())
            texts[line_id] = name + colon + translations[line_id]
    return texts


def _twin(source: Strings, tables: Sequence[Strings], language: str) -> Strings | None:
    """The language's table that shares the most lines, or else the one that is named for it."""
    shared = [(len(source.rows.keys() & table.rows.keys()), table) for table in tables if table.is_in(language)]
    count, table = max(shared, key=lambda pair: pair[0], default=(0, None))
    name = _name_in(source, language)
    return table if count else next((each for each in tables if each.name == name and each is not source), None)


def _name_in(source: Strings, language: str) -> str:
    codes = (
        [*re.finditer(rf"(?<![^/_.( -]){re.escape(source.code)}(?=\)?(?:/|\.\w+\Z))", source.name)]
        if source.code
        else []
    )
    return source.name[: codes[-1].start()] + language + source.name[codes[-1].end() :] if codes else source.name


def _repeated_ids(strings: Strings) -> Iterator[Problem]:
    for row in strings.table.rows:
        line_id = _cell(row, "id").strip()
        if not line_id:
            yield Problem(
                file=strings.name,
                row=row.number,
                message="The row has no id. Add line tags in Unity, and export again.",
            )
        elif (last := strings.rows[line_id]) is not row:
            yield Problem(
                file=strings.name,
                row=row.number,
                message=f"The id {line_id!r} is also on line {last.number}. Remove one.",
            )
