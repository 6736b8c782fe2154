"""From outcomes to files. A reader finds an export whole or not at all."""

import asyncio
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import aiofiles.os

from rentl_core.errors import ExportError
from rentl_core.files.atomic import replace_file, write_atomically
from rentl_core.files.errors import BadFile
from rentl_core.formats.base import FORMATS, SourceFile
from rentl_core.formats.table import TableFormat, row_for
from rentl_core.outcomes import LineOutcome
from rentl_core.script import Ingested
from rentl_core.sequences import Mapped
from rentl_schemas.lines import Problem, TranslatedLine


@dataclass(frozen=True)
class OneFile:
    parts: Callable[[], Iterable[bytes]]
    """It may block."""


@dataclass(frozen=True)
class Export:
    name: str
    """Of the file or the folder, within a run's folder."""
    content: OneFile | list[SourceFile]
    problems: Sequence[Problem] = ()


def kept_for_export(ingested: Ingested) -> Ingested:
    """Without the files' bytes, where the export is a new table that is made from the lines alone."""
    return replace(ingested, files=[]) if _new_table(ingested) else ingested


def _new_table(ingested: Ingested) -> type[TableFormat] | None:
    writer = FORMATS.load(name := ingested.format.settings.output_format)
    if not issubclass(writer, TableFormat):
        return None
    return None if name == ingested.format.name and writer.keeps_layout and len(ingested.files) == 1 else writer


def build_export(ingested: Ingested, language: str, outcomes: Sequence[LineOutcome]) -> Export:
    """Blocks."""
    reader = ingested.format
    name = f"{language}.{reader.settings.output_format}"
    if table := _new_table(ingested):
        return Export(name, OneFile(partial(_rendered, table, outcomes)))
    try:
        written = reader.write(ingested.files, language, _translations(ingested, outcomes))
    except BadFile as error:
        raise _refusal(error) from None
    if isinstance(reader, TableFormat):
        return Export(name, OneFile(lambda: [written.files[0].data]), written.problems)
    return Export(language, written.files, written.problems)


def _rendered(writer: type[TableFormat], outcomes: Sequence[LineOutcome]) -> Iterator[bytes]:
    try:
        yield from writer.render_in_parts(Mapped(_row, outcomes))
    except BadFile as error:
        raise _refusal(error) from None


def _refusal(error: BadFile) -> ExportError:
    return ExportError(error.info.message, error.info.next_action, code="validation_error")


def _row(outcome: LineOutcome) -> TranslatedLine:
    return row_for(outcome.line, outcome.line.text if outcome.text is None else outcome.text)


def _translations(ingested: Ingested, outcomes: Sequence[LineOutcome]) -> dict[str, str]:
    """What is already in the file is left as it stands. A gap gets the source text, if it would show as a blank."""
    fills_gaps = ingested.format.shows_gaps_blank
    return {
        each.line.line_id: each.line.text if each.text is None else each.text
        for each in outcomes
        if each.origin != "existing" and (each.text is not None or fills_gaps)
    }


async def write_export(export: Export, target: Path) -> None:
    try:
        if isinstance(content := export.content, list):
            await _write_folder(content, target)
        else:
            await asyncio.to_thread(lambda: replace_file(target, content.parts()))
    except OSError as error:
        message = f"{target} cannot be written: {error.strerror or error}."
        advice = "Free some space or close the program that has it open, then run again. The translations are stored."
        raise ExportError(message, advice) from None


async def _write_folder(files: Sequence[SourceFile], target: Path) -> None:
    draft, old = (target.with_name(f".{target.name}.{ending}") for ending in ("new", "old"))
    await _remove(draft)
    try:
        await aiofiles.os.makedirs(draft)
        for file in files:
            await write_atomically(draft / _safe_name(file.name), file.data)
        await _remove(old)
        await asyncio.to_thread(_swap, draft, target, old)
    finally:
        await _remove(draft)
    await _remove(old)


def _safe_name(name: str) -> Path:
    path = Path(name)
    if path.anchor or ".." in path.parts:
        raise ExportError(f"The format named a file {name!r}, outside its export folder.", "Report it to its authors.")
    return path


def _swap(draft: Path, target: Path, old: Path) -> None:
    """No system replaces a folder in one step, so the old one is moved aside first, and back if the new one fails."""
    had_one = target.is_symlink() or target.exists()
    if had_one:
        target.rename(old)
    try:
        draft.rename(target)
    except OSError:
        if had_one:
            old.rename(target)
        raise


async def _remove(path: Path) -> None:
    if await aiofiles.os.path.islink(path):
        await aiofiles.os.unlink(path)
    await asyncio.to_thread(shutil.rmtree, path, ignore_errors=True)
