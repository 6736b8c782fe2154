"""Reads a review sheet, or a translation that people made elsewhere, into rows of one shape."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import langcodes

from rentl_core.errors import InvalidInput, some_of
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.files.sheets import unguard
from rentl_core.files.tables import Row, Table, by_synonyms, find_table, open_grids
from rentl_core.formats.table import read_translated
from rentl_core.project import Project
from rentl_core.review.cells import RowKey
from rentl_core.review.languages import chosen_language
from rentl_schemas.lines import Problem

_HEADER_WITHIN_ROWS = 50


@dataclass(frozen=True, slots=True)
class SheetRow:
    """None stands for a column that the file does not have."""

    number: int
    line_id: str | None
    scene: str | None
    speaker: str | None
    source: str | None
    translation: str | None
    fix: str | None = None
    key: RowKey | None = None
    approve: str | None = None
    comment: str | None = None


@dataclass(frozen=True)
class Sheet:
    language: str
    rows: list[SheetRow]
    unreadable: list[Problem]
    is_for_review: bool
    """Its translations are rentl's own, so only fixes and edits count."""
    is_exact: bool = False
    """No spreadsheet can have touched it."""


def read_sheet(project: Project, path: Path, language: str | None) -> Sheet:
    data = read_bytes(path)
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        rows = [
            SheetRow(number, row.line_id, row.scene_id, row.speaker, row.source_text, row.text)
            for number, row in enumerate(read_translated(data, path.name), 1)
        ]
        return Sheet(chosen_language(project, language), rows, [], is_for_review=False, is_exact=True)
    targets = project.config.target_languages
    known = chosen_language(project, language) if language or len(targets) == 1 else None
    table = _table(data, path.name, project.config.source_language, known)
    keys = [RowKey.parse(row.get("rentl_key") or "") for row in table.rows]
    language = _language_of(project, path.name, {key.language for key in keys if key}, known)
    if known is None:  # The language names a column, and tells legacy encodings apart.
        table = _table(data, path.name, project.config.source_language, language)
    fields = set(table.fields)
    source = "text" if {"text", "translation"} <= fields and "source" not in fields else "source"
    translation = "translation" if "translation" in fields else "text"
    if not fields & {translation, "fix"} or not fields & {source, "line_id", "rentl_key"}:
        raise _lacks_columns(path.name, table)
    is_for_review = bool(fields & {"fix", "rentl_key"})
    guarded = is_for_review and table.grid.title is None

    def cell(row: Row, field: str) -> str | None:
        text = row.get(field)
        return unguard(text) if text and guarded else text

    rows = [
        SheetRow(
            row.number,
            cell(row, "line_id"),
            cell(row, "scene"),
            cell(row, "speaker"),
            cell(row, source),
            cell(row, translation),
            cell(row, "fix"),
            RowKey.parse(row.get("rentl_key") or ""),
            cell(row, "approve") if is_for_review else None,
            cell(row, "comment") if is_for_review else None,
        )
        for row in table.rows
    ]
    return Sheet(language, rows, table.problems, is_for_review)


def _table(data: bytes, name: str, source_language: str, language: str | None) -> Table:
    columns = {
        "line_id": ["id", "key", "string_id", "identifier"],
        "scene": ["scene_id"],
        "speaker": ["character"],
        "source": ["source_text", "original", "original_text", *_names_of(source_language)],
        "translation": [*_names_of(language), "translation", "target", "target_text", "translated", "translated_text"],
        "text": [],
        "fix": ["correction"],
        "rentl_key": [],
        "approve": ["approved", "approval", "ok"],
        "comment": ["comments"],
    }
    match = by_synonyms(columns, {})
    languages = (language, source_language) if language else (source_language,)
    grids = open_grids(data, name, encoding=None, language=languages, delimiter=None, sheet=None)
    # A worksheet that a reviewer added for notes has no keys.
    for required in ("rentl_key", "fix", "translation", "text"):
        if any(required in match(row.cells) for grid in grids for row in islice(grid.rows(), _HEADER_WITHIN_ROWS)):
            return find_table(grids, name, match, [required])
    return find_table(grids, name, match, ["translation"] if language else [])


def _names_of(language: str | None) -> list[str]:
    if language is None:
        return []
    parsed = langcodes.Language.get(language)
    return [language, parsed.display_name(), parsed.autonym()]


def _language_of(project: Project, name: str, in_keys: set[str], known: str | None) -> str:
    if len(in_keys) > 1:
        message = f"It mixes rows of several languages: {some_of(sorted(in_keys))}."
        raise BadFile(name, message, "Put each language's rows in a file of its own.")
    if not in_keys:
        return chosen_language(project, known)
    language = in_keys.pop()
    if known and known.casefold() != language.casefold():
        raise InvalidInput(f"{name} was exported for {language}, not {known}.", "Check that it is the right file.")
    return chosen_language(project, language)


def _lacks_columns(name: str, table: Table) -> BadFile:
    return BadFile(
        name,
        f"Its columns are {some_of([repr(title) for title in table.header])}.",
        "It needs `fix` or `translation`, and `line_id` or `source`. Rename the columns.",
        table.header_number,
        code="missing_field",
    )
