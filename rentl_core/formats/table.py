"""Formats that any script can be exported as, and the reading of such exports."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from pydantic import ValidationError

from rentl_core.batching import batches
from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.files.json_lines import JsonObject, json_objects, parse_object
from rentl_core.files.tables import is_workbook, read_table
from rentl_core.formats.base import Format, SourceFile
from rentl_core.formats.bracketed_words import Reading, with_bracketed_words
from rentl_core.formats.table_layout import STANDARD_COLUMNS
from rentl_schemas.base import Settings
from rentl_schemas.lines import Line, Problem, Script, TranslatedLine

ROWS_AT_ONCE = 5_000


class TableOptions(Settings):
    bracketed_words: Reading = "auto"
    """Whether one word in brackets, such as `[laughs]`, is text or a tag. By default, sounds and gestures are text."""


class TableFormat(Format):
    """Its lines follow from its files and its settings alone, so files that have not changed are not read again."""

    Options = TableOptions
    keeps_layout: ClassVar[bool] = True
    """When it is both input and output, whether the export is the input with new text (`write`), or `render`."""

    @property
    def output_encoding(self) -> str | None:
        """None for the script's own. A table that is rendered anew is always UTF-8."""
        return self.settings.output_encoding if self.settings.output_format == self.name else "utf-8"

    def read_in_parts(self, files: Sequence[SourceFile]) -> Iterator[Script]:
        """What `read` gives, a few thousand lines at a time where the format can."""
        yield self.read(files)

    def finished(self, script: Script) -> Script:
        """The last step of `read`."""
        return with_bracketed_words(script, self.options_as(TableOptions).bracketed_words)

    @classmethod
    @abstractmethod
    def render(cls, rows: Iterable[TranslatedLine]) -> bytes:
        """A new file in rentl's own layout."""

    @classmethod
    def render_in_parts(cls, rows: Sequence[TranslatedLine]) -> Iterator[bytes]:
        """What `render` gives. This serves a format that has no header, and writes each row by itself."""
        return map(cls.render, batches(rows, ROWS_AT_ONCE))

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        return game if game.name.lower().endswith(cls.suffixes) and game.is_file() else None


def row_for(line: Line, text: str) -> TranslatedLine:
    return TranslatedLine(
        line_id=line.line_id,
        route_id=line.route,
        scene_id=line.scene_id,
        speaker=line.speaker,
        source_text=line.text,
        text=text,
        metadata=line.metadata,
        source_columns=line.source_columns,
    )


def read_translated(data: bytes, name: str) -> list[TranslatedLine]:
    """An export in JSONL, CSV or xlsx, known by its content. Raises `BadFile` with every bad row."""
    problems: list[Problem] = []
    text = None if is_workbook(data) else decode(data, name).text
    if text is not None and (name.lower().endswith(".jsonl") or text.lstrip().startswith("{")):
        records = json_objects(text, name, problems)
    else:
        records = _table_records(data, name, problems)
    rows: list[TranslatedLine] = []
    for number, record in records:
        if type(record.get("line_id")) is int:
            record["line_id"] = str(record["line_id"])
        try:
            rows.append(TranslatedLine.model_validate(record))
        except ValidationError as error:
            message = " ".join(f"{fault['loc'][0]}: {fault['msg']}." for fault in error.errors())
            problems.append(Problem(file=name, row=number, message=message))
    if problems:
        mend = "Mend them, or export the file again."
        raise BadFile(name, "Some rows are not translated lines.", mend, problems[0].row, problems=problems)
    return rows


def _table_records(data: bytes, name: str, problems: list[Problem]) -> list[tuple[int, JsonObject]]:
    table = read_table(data, name, dict.fromkeys(STANDARD_COLUMNS, ()), required=("line_id", "text"))
    records: list[tuple[int, JsonObject]] = []
    for row in table.rows:
        record: JsonObject = {field: row.get(field) or None for field in table.fields}
        cell = (row.get("metadata") or "").strip()
        try:
            metadata = parse_object(cell, name, row.number, "The metadata") if cell else {}
        except BadFile as error:
            problems.append(error.problem)
            continue
        if extra := {column: text for column, text in row.extra.items() if text}:
            metadata["extra"] = {**kept, **extra} if isinstance(kept := metadata.get("extra"), dict) else {**extra}
        record.update(text=row.get("text"), metadata=metadata or None)
        records.append((row.number, record))
    return records
