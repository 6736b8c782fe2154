"""Reads any of rentl's exports, and its review sheets, into rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rentl_core.corrections.matching import EqualLines
from rentl_core.errors import InvalidInput
from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.formats.base import FORMATS, SourceFile
from rentl_core.formats.table import TableFormat, read_translated, row_for
from rentl_core.project import Project
from rentl_core.review.cells import as_translation_of
from rentl_core.review.locating import Locator
from rentl_core.review.reading import Sheet, read_sheet
from rentl_core.script import Ingested
from rentl_schemas.importing import LeftRow
from rentl_schemas.lines import Line, TranslatedLine


@dataclass(frozen=True)
class Exported:
    rows: list[TranslatedLine]
    left_out: list[LeftRow] = field(default_factory=list[LeftRow])
    fixes: int = 0


def read_export(project: Project, ingested: Ingested, path: Path, language: str) -> Exported:
    """Blocks."""
    reader, suffix = ingested.format, path.suffix.lower()
    lines = _needed(ingested.script.lines, language)
    if path.is_dir():
        return _from_game_files(ingested, path, language)
    data = read_bytes(path)
    if suffix in (".csv", ".xlsx"):
        with suppress(BadFile):
            if (sheet := read_sheet(project, path, language)).is_for_review:
                return _from_sheet(sheet, lines)
    writer = FORMATS.load(reader.settings.output_format)
    if not issubclass(writer, TableFormat) and reader.claims(path.name):
        return _from_game_files(ingested, path, language)
    if suffix == ".txt":
        return Exported(_by_position(data, str(path), language, lines))
    # Such an export has the script's own columns, unless an earlier release or another config made it.
    if isinstance(reader, TableFormat) and reader.keeps_layout and reader.claims(path.name):
        with suppress(InvalidInput):
            if (own := _from_game_files(ingested, path, language)).rows and not _has_ids_alone(own, data, path):
                return own
    return Exported(read_translated(data, str(path)))


def _has_ids_alone(own: Exported, data: bytes, path: Path) -> bool:
    """Whether the table's ids, in rentl's own layout, say more than the order of its rows."""
    with suppress(BadFile):
        return all(row.source_text is None for row in own.rows) and bool(read_translated(data, str(path)))
    return False


def _needed(lines: Sequence[Line], language: str) -> list[Line]:
    return [line for line in lines if line.only_languages is None or language in line.only_languages]


def _by_position(data: bytes, name: str, language: str, lines: Sequence[Line]) -> list[TranslatedLine]:
    texts = re.split(r"\r\n?|\n", decode(data, name, language=language).text)
    texts = texts if texts[-1] else texts[:-1]
    if len(texts) != len(lines):
        raise InvalidInput(
            f"{name} has {len(texts):,} lines and the script {len(lines):,}, and a text file has only their order.",
            "Import it against the script that it was made from, or use an export in JSONL or CSV.",
        )
    return [_without_source(line, text) for line, text in zip(lines, texts, strict=True)]


def _without_source(line: Line, text: str) -> TranslatedLine:
    return row_for(line, text).model_copy(update={"source_text": None})


def _from_sheet(sheet: Sheet, lines: Sequence[Line]) -> Exported:
    rows: list[TranslatedLine] = []
    left_out: list[LeftRow] = []
    for found in Locator(lines, EqualLines(lines, sheet.language)).locate(sheet.rows):
        cell = found.row.translation or ""
        if found.index is not None:
            line = lines[found.index]
            rows.append(row_for(line, as_translation_of(line.text, cell) if cell.strip() else ""))
        elif cell.strip():
            reason = "The script has no such line, or its source has changed."
            left_out.append(
                LeftRow(line_id=found.row.line_id or f"row {found.row.number}", code="not_in_script", reason=reason)
            )
    return Exported(rows, left_out, sum(bool((row.fix or row.approve or "").strip()) for row in sheet.rows))


def _from_game_files(ingested: Ingested, path: Path, language: str) -> Exported:
    """Reads the game as it would be with the export copied over it."""
    given = {file.name: file for file in _named_as_exported(ingested, path, language)}
    if not given:
        advice = f"Give an export's folder, such as out/latest/{language}, or a file of it."
        raise InvalidInput(f"{path} has no file that an export of this game would have.", advice)
    script = ingested.format.read(list(({file.name: file for file in ingested.files} | given).values()))
    if script.problems:
        raise InvalidInput(f"The export cannot be read: {script.problems[0]}", "Mend it.", problems=script.problems)
    before, after = _needed(ingested.script.lines, language), _needed(script.lines, language)
    held = {line.line_id: (line.existing or {}).get(language) for line in before}
    rows = [row_for(line, line.existing[language]) for line in after if line.existing and language in line.existing]
    if any(row.text != held.get(row.line_id) for row in rows):
        return Exported(rows)
    return _over_the_source([line for line in before if line.file in given], after)


def _over_the_source(before: Sequence[Line], after: Sequence[Line]) -> Exported:
    """Where translations replace their source, only the order tells which is which. Wrapping may shift the ids."""
    found = Exported([])
    translated = _by_scene(after)
    for scene, lines in _by_scene(before).items():
        texts = translated.get(scene, [])
        if [line.kind for line in lines] == [line.kind for line in texts]:
            found.rows.extend(_without_source(line, text.text) for line, text in zip(lines, texts, strict=True))
        else:
            reason = f"Its scene has {len(lines):,} lines, and {len(texts):,} in the export."
            found.left_out.extend(LeftRow(line_id=line.line_id, code="ambiguous", reason=reason) for line in lines)
    return found


def _by_scene(lines: Sequence[Line]) -> dict[tuple[str | None, str | None], list[Line]]:
    scenes: defaultdict[tuple[str | None, str | None], list[Line]] = defaultdict(list)
    for line in lines:
        scenes[line.file, line.scene_id].append(line)
    return scenes


def _named_as_exported(ingested: Ingested, path: Path, language: str) -> Iterator[SourceFile]:
    """`path` may be the export, a folder inside or around it, or one of its files."""
    copies = {line.line_id: line.text for line in ingested.script.lines}
    names = [file.name for file in ingested.format.write(ingested.files, language, copies).files]
    if not path.is_dir() and len(names) == 1:
        yield SourceFile(names[0], read_bytes(path))
        return
    present = [each.absolute() for each in (sorted(path.rglob("*")) if path.is_dir() else [path]) if each.is_file()]
    by_last_part: defaultdict[str, list[Path]] = defaultdict(list)
    for each in present:
        by_last_part[each.name].append(each)
    last_parts = Counter(name.rpartition("/")[2] for name in names)
    for name in names:
        namesakes = by_last_part[last := name.rpartition("/")[2]]
        fitting = [each for each in namesakes if each.as_posix().endswith(f"/{name}")]
        fitting = fitting or (namesakes if last_parts[last] == 1 else [])
        if len(fitting) > 1:
            raise InvalidInput(f"{path} has several files that could be {name}.", "Give the folder of one language.")
        yield from (SourceFile(name, read_bytes(each)) for each in fitting)
