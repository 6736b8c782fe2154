"""A script as rows of named values, whether they come from CSV, xlsx or JSONL."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from rentl_core.errors import ConfigError, did_you_mean
from rentl_core.files.errors import BadFile
from rentl_core.files.json_lines import JsonObject
from rentl_core.files.limits import length_problem
from rentl_core.files.tables import Matcher, by_synonyms, fold
from rentl_core.formats.base import Format, SourceFile, Written
from rentl_core.formats.language_columns import header_names
from rentl_schemas.lines import Line, LineKind, Problem, Script, Skipped
from rentl_schemas.routes import route_fields

SYNONYMS = {
    "text": [
        *("source text", "source", "original text", "original", "dialogue", "dialog", "message", "string", "content"),
        *("原文", "台詞", "セリフ", "本文", "テキスト", "文本", "台词", "대사", "원문"),
    ],
    "line_id": ["id", "key", "string id", "text id", "line number", "line no", "no", "#", "番号", "line"],
    "route_id": ["route", "ルート"],
    "scene_id": ["scene", "シーン", "場面", "场景"],
    "speaker": ["speaker name", "character", "character name", "who", "name", "話者", "キャラ", "名前", "角色", "화자"],
    "note": ["notes", "comment", "comments", "context", "description", "備考", "メモ", "备注"],
    "max_length": ["max len", "max chars", "max characters", "character limit", "char limit", "文字数制限"],
    "kind": ["type"],
    "metadata": [],
}
OWN_FIELDS = ("line_id", "text", "route_id", "scene_id", "speaker", "metadata")
"""Those that an exported row has. All other columns travel in `metadata.extra`."""

_KINDS = {kind.value: kind for kind in LineKind} | {"ui": LineKind.INTERFACE, "system": LineKind.INTERFACE}
_NO_LIMIT = {"", "na", "none", "null", "nan", "-", "–", "—"}


def translation_field(language: str) -> str:
    return f"the {language} translation"


class ScriptColumns:
    """Finds a script's fields in a header."""

    def __init__(self, script_format: Format) -> None:
        self._source, self._targets = script_format.source_language, script_format.target_languages
        self.translation_fields = {language: translation_field(language) for language in self._targets}
        known = [*SYNONYMS, *self._targets]
        for field in script_format.settings.columns:
            if field not in known:
                raise ConfigError(f"project.formats.columns has no field {field!r}.", did_you_mean(field, known))
        self._map = {
            self.translation_fields.get(field, field): name for field, name in script_format.settings.columns.items()
        }
        self.required = ["text", *self._map]
        self._plain = by_synonyms(SYNONYMS, self._map)

    def match(self, header: Sequence[str]) -> dict[str, int]:
        fields = self._plain(header)
        if "text" in fields and len(fields) == len(header):  # The names of languages are slow to load.
            return fields
        fields = self._with_languages(header)
        names = list(map(fold, header))
        if len(self._targets) == 1 and "source" in names and "target" in names:  # Alone, it may be who is spoken to.
            fields.setdefault(translation_field(self._targets[0]), names.index("target"))
        if "text" not in fields and "text" not in self._map and "line" in names:  # What is said, as in a screenplay.
            fields = {field: column for field, column in fields.items() if names[column] != "line"}
            fields["text"] = names.index("line")
        return fields

    @cached_property
    def _with_languages(self) -> Matcher:
        columns = SYNONYMS | {"text": [*SYNONYMS["text"][:4], *header_names(self._source), *SYNONYMS["text"][4:]]}
        unnamed = ["translation", "translated text", "target text", "訳文", "译文"] if len(self._targets) == 1 else []
        # "id" and "no" are also the codes of Indonesian and Norwegian.
        taken = {fold(name) for names in SYNONYMS.values() for name in names}
        for language, field in self.translation_fields.items():
            columns[field] = [name for name in (*header_names(language), *unnamed) if fold(name) not in taken]
        return by_synonyms(columns, self._map)


class FileLines:
    """The lines of one file by row number, and what is wrong with it."""

    def __init__(self, name: str, *, among_others: bool) -> None:
        self.name = name
        self.by_row: dict[int, Line] = {}
        self.problems: list[Problem] = []
        self.skipped: list[Skipped] = []
        self.id_prefix = f"{name}:" if among_others else ""
        self._row_of: dict[str, int] = {}

    def empty_copy(self) -> "FileLines":
        return FileLines(self.name, among_others=bool(self.id_prefix))

    def add(self, row: int, line: Line) -> None:
        first = self._row_of.setdefault(line.line_id, row)
        if first != row:
            self.report(row, f"The id {line.line_id!r} is also on line {first}. Give each row its own.")
        elif problem := length_problem(line.text, self.name, row):
            self.problems.append(problem)
        else:
            self.by_row[row] = line

    def add_all(self, by_row: Mapping[int, Line]) -> bool:
        """For lines that are sound among themselves. Adds none if one has the id of an earlier line."""
        rows = {line.line_id: row for row, line in by_row.items()}
        if is_new := self._row_of.keys().isdisjoint(rows):
            self._row_of |= rows
            self.by_row |= by_row
        return is_new

    def report(self, row: int, message: str, code: str = "validation_error") -> None:
        self.problems.append(Problem(file=self.name, row=row, message=message, code=code))

    def forget_placeholders(self, languages: Sequence[str]) -> None:
        """A column that is mostly a copy of the source was filled to be typed over."""
        translated = [(row, line, line.existing) for row, line in self.by_row.items() if line.existing]
        for language in languages:
            filled = [entry for entry in translated if language in entry[2]]
            copies = [(row, existing) for row, line, existing in filled if existing[language] == line.text]
            if len(copies) * 2 > len(filled):
                for row, existing in copies:
                    del existing[language]
                    self.by_row[row] = self.by_row[row].model_copy(update={"existing": existing or None})


def read_each(files: Sequence[SourceFile], read: Callable[[SourceFile, FileLines], object]) -> Script:
    """One bad file does not hide what is wrong with the others."""
    lines: list[Line] = []
    skipped: list[Skipped] = []
    problems: list[Problem] = []
    for file in files:
        found = FileLines(file.name, among_others=len(files) > 1)
        try:
            read(file, found)
        except BadFile as error:
            found.problems.append(error.problem)
        lines += found.by_row.values()
        skipped += found.skipped
        problems += sorted(found.problems, key=lambda problem: problem.row or 0)
    return Script(lines=lines, skipped=skipped, problems=problems)


def write_each(files: Sequence[SourceFile], write: Callable[[SourceFile, FileLines], Written]) -> Written:
    parts = [write(file, FileLines(file.name, among_others=len(files) > 1)) for file in files]
    return Written([file for part in parts for file in part.files], [each for part in parts for each in part.problems])


def add_row(
    found: FileLines,
    row: int,
    values: Mapping[str, str],
    columns: ScriptColumns,
    *,
    made_id: str,
    metadata: JsonObject | None,
    extra: JsonObject,
    encoding: str | None = None,
    source_columns: tuple[str, ...] | None = None,
) -> None:
    if extra:
        kept = (metadata or {}).get("extra") or {}
        if not isinstance(kept, dict) or any(kept.get(key, value) != value for key, value in extra.items()):
            found.report(row, "metadata.extra clashes with the row's other columns. Rename the key or the column.")
            return
        metadata = {**(metadata or {}), "extra": kept | extra}
    route = values.get("route_id", "").strip()
    route_id, route_label = route_fields(route) if route else (None, None)
    existing = {
        language: text
        for language, field in columns.translation_fields.items()
        if (text := values.get(field, "")).strip()
    }
    line = Line(
        line_id=found.id_prefix + (values.get("line_id", "").strip() or made_id),
        text=values.get("text", ""),
        route_id=route_id,
        route_label=route_label,
        scene_id=values.get("scene_id", "").strip() or None,
        speaker=values.get("speaker", "").strip() or None,
        note=values.get("note", "").strip() or None,
        max_length=_max_length(limit, found, row) if (limit := values.get("max_length")) else None,
        kind=_KINDS.get(values.get("kind", "").strip().lower(), LineKind.DIALOGUE),
        file=found.name,
        encoding=encoding,
        existing=existing or None,
        metadata=metadata,
        source_columns=source_columns,
    )
    found.add(row, line)


def _max_length(cell: str, found: FileLines, row: int) -> int | None:
    """A limit is whole, so a mark before three digits can only separate thousands."""
    spelt = re.sub(r"[.,' ](?=[0-9]{3}$)", "", unicodedata.normalize("NFKC", cell).strip()).replace(",", ".")
    if fold(spelt) in _NO_LIMIT:
        return None
    with suppress(ValueError):
        if (number := float(spelt)).is_integer() and 0 <= number < 2**31:
            return int(number) or None
    found.report(row, f"The length limit {cell[:40]!r} is not a whole number. Write digits only, or nothing.")
    return None
