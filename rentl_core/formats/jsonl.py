"""JSON Lines: an object for each line, whose keys are read like a table's header."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter

from pydantic_core import from_json

from rentl_core.files.decoding import can_encode, decode, decode_in_parts
from rentl_core.files.errors import BadFile
from rentl_core.files.json_lines import JsonObject, json_objects, physical_lines
from rentl_core.files.limits import MAX_LINE_CHARACTERS, MAX_NESTING
from rentl_core.files.splicing import splice
from rentl_core.formats.base import SourceFile, Written
from rentl_core.formats.json_spans import literal, parse
from rentl_core.formats.script_rows import (
    OWN_FIELDS,
    FileLines,
    ScriptColumns,
    add_row,
    translation_field,
    write_each,
)
from rentl_core.formats.table import TableFormat
from rentl_schemas.lines import Line, Script, TranslatedLine

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_OWN_KEYS = frozenset(OWN_FIELDS)
_validate_line: Callable[[object], Line] = Line.__pydantic_validator__.validate_python
_to_json = TranslatedLine.__pydantic_serializer__.to_json


class JsonlFormat(TableFormat):
    name = "jsonl"
    suffixes = (".jsonl", ".ndjson")
    keeps_layout = False

    def read(self, files: Sequence[SourceFile]) -> Script:
        parts = list(self.read_in_parts(files))
        return Script(
            lines=[line for part in parts for line in part.lines],
            skipped=[each for part in parts for each in part.skipped],
            problems=[problem for part in parts for problem in part.problems],
        )

    def read_in_parts(self, files: Sequence[SourceFile]) -> Iterator[Script]:
        listed: set[str] = set()
        for part in (self.finished(part) for file in files for part in self._parts(file, len(files) > 1)):
            yield part.model_copy(update={"skipped": [each for each in part.skipped if each.text not in listed]})
            listed.update(each.text for each in part.skipped)

    def _parts(self, file: SourceFile, among_others: bool) -> Iterator[Script]:
        found, has_translations = FileLines(file.name, among_others=among_others), False
        try:
            texts = decode_in_parts(
                file.data, file.name, encoding=self.settings.encoding, language=self.source_language
            )
            for _ in self._read(texts, found):
                # Only the whole file tells whether its translations are placeholders.
                if not (has_translations := has_translations or any(line.existing for line in found.by_row.values())):
                    yield Script(lines=list(found.by_row.values()))
                    found.by_row.clear()
        except BadFile as error:
            found.problems.append(error.problem)
        found.forget_placeholders(self.target_languages)
        problems = sorted(found.problems, key=lambda problem: problem.row or 0)
        yield Script(lines=list(found.by_row.values()), problems=problems)

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        return write_each(files, lambda file, found: self._write(file, found, language, translations))

    def _write(self, file: SourceFile, found: FileLines, language: str, translations: Mapping[str, str]) -> Written:
        decoded = decode(file.data, file.name, encoding=self.settings.encoding, language=self.source_language)
        next(self._read([decoded.text], found))
        encoding = self.settings.output_encoding or decoded.encoding
        replacements: list[tuple[int, int, str]] = []
        for row, place in enumerate(_LINE.finditer(decoded.text), 1):
            line = found.by_row.get(row)
            if line is None or (text := translations.get(line.line_id)) is None:
                continue
            members = dict(parse(place[0], file.name).members())
            keys = {field: key for key, field in self._fields(tuple(members)).items()}
            old = members[keys.get(translation_field(language), keys["text"])]
            if text != old.value:
                value = literal(text, ascii_only=not can_encode(text, encoding))
                replacements.append((place.start() + old.start, place.start() + old.end, value))
        data = decoded.encode(splice(decoded.text, replacements), self.settings.output_encoding)
        return Written([SourceFile(file.name, data)])

    @classmethod
    def render(cls, rows: Iterable[TranslatedLine]) -> bytes:
        return b"".join(map(_spelt, rows))

    @cached_property
    def _columns(self) -> ScriptColumns:
        return ScriptColumns(self)

    @cached_property
    def _known_shapes(self) -> dict[tuple[str, ...], dict[str, str]]:
        return {}

    def _fields(self, keys: tuple[str, ...]) -> dict[str, str]:
        """From an object's keys to the fields that they hold."""
        if keys not in self._known_shapes:
            self._known_shapes[keys] = {keys[place]: field for field, place in self._columns.match(keys).items()}
        return self._known_shapes[keys]

    def _read(self, texts: Iterable[str], found: FileLines) -> Iterator[None]:
        """Adds the lines of one part of the file at each step."""
        first_row, position, has_ids = 1, 0, False
        for text in texts:
            rows = physical_lines(text)
            plain = not found.id_prefix and not self.settings.columns and _plain_lines(rows, first_row, found.name)
            if plain and found.add_all(plain):
                position, has_ids = position + len(plain), True
            else:
                for row, record in json_objects(text, found.name, found.problems, first_row):
                    fields = self._fields(tuple(record))
                    position, has_ids = position + 1, has_ids or "line_id" in fields.values()
                    self._add(found, row, record, fields, f"row_{position}" if has_ids else f"line_{position}")
            first_row += len(rows) - 1
            yield

    def _add(self, found: FileLines, row: int, record: JsonObject, fields: Mapping[str, str], made_id: str) -> None:
        values: dict[str, str] = {}
        extra: JsonObject = {}
        metadata = None
        for key, value in record.items():
            field = fields.get(key)
            if field not in OWN_FIELDS and value is not None:
                extra[key] = value
            if field is None:
                continue
            if field == "metadata" and isinstance(value, dict):
                metadata = value
            elif value is None or (field != "metadata" and type(value) in (str, int, float)):
                values[field] = "" if value is None else str(value)
            elif field in OWN_FIELDS:
                found.report(row, f"{key!r} must be {'an object' if field == 'metadata' else 'a string'}.")
                return
        if "text" not in values:
            message = 'There is no "text". Add it, or name the key that holds it in project.formats.columns.'
            found.report(row, message, "missing_field")
        elif "source_text" in extra and "text" not in self.settings.columns:
            message = 'With "source_text" and "text", this looks like an export. If it is the script, '
            found.report(row, message + 'say which to translate: project.formats.columns = { text = "source_text" }.')
        else:
            add_row(found, row, values, self._columns, made_id=made_id, metadata=metadata, extra=extra)


def _spelt(row: TranslatedLine) -> bytes:
    """With the spaces of `json.dumps`, in a third of its time. No JSON string holds a raw line break."""
    return _to_json(row, exclude_none=True, indent=0).replace(b",\n", b", ").replace(b"\n", b"") + b"\n"


def _plain_lines(rows: Sequence[str], first_row: int, name: str) -> dict[int, Line] | None:
    """The fast way, for rows that are wholly in rentl's own shape and have nothing to tidy or to report."""
    by_row: dict[int, Line] = {}
    for row, spelt in enumerate(rows, first_row):
        if not spelt:
            continue
        try:
            record = from_json(spelt, allow_inf_nan=False)
            if not record.keys() <= _OWN_KEYS or ("metadata" in record and _may_nest_deeply(spelt)):
                return None
            record["file"], record["speaker"] = name, None if (speaker := record.get("speaker")) == "" else speaker
            by_row[row] = _validate_line(record)
        except (ValueError, AttributeError):
            return None
    lines = by_row.values()
    ids, scenes, speakers = (set(map(attrgetter(field), lines)) for field in ("line_id", "scene_id", "speaker"))
    labels = [*ids, *(scenes | speakers) - {None}]
    is_tidy = all(labels) and labels == list(map(str.strip, labels))
    fits = max(map(len, map(attrgetter("text"), lines)), default=0) <= MAX_LINE_CHARACTERS
    return by_row if len(ids) == len(lines) and is_tidy and fits else None


def _may_nest_deeply(spelt: str) -> bool:
    return spelt.count("[") + spelt.count("{") > MAX_NESTING
