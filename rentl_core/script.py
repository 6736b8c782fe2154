"""From the input path to checked lines."""

import asyncio
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path

import aiofiles
import aiofiles.os

from rentl_core.errors import IngestError
from rentl_core.files.decoding import can_encode, telling_guesses
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS, length_problem, read_bytes
from rentl_core.formats.base import FORMATS, Format, SourceFile
from rentl_core.formats.table import TableFormat
from rentl_core.indexed_script import IndexedScript, packed_lines, source_digest
from rentl_core.project import Project
from rentl_core.store.store import Store
from rentl_core.translations.folder import SUFFIX
from rentl_schemas.config.project import RouteConfig
from rentl_schemas.lines import Line, Problem, Script
from rentl_schemas.routes import route_fields

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


# No repr, which asyncio.run would make of its result: that takes seconds for a large script.
@dataclass(frozen=True, repr=False)
class Ingested:
    format: Format
    files: list[SourceFile]
    """Exports are made from these same bytes, whatever happens to the files during a run."""
    script: IndexedScript


def format_of(project: Project) -> Format:
    settings, config = project.config.project.formats, project.config
    return FORMATS.load(settings.input_format)(settings, config.source_language, config.target_languages)


async def read_script(project: Project, store: Store | None = None) -> Ingested:
    """Raises `IngestError` with every problem at once. A table that the store has is not parsed again."""
    reader = await asyncio.to_thread(format_of, project)
    try:
        await asyncio.to_thread(reader.look_around, project.input_path, project.workspace)
        paths = await asyncio.to_thread(_input_files, project, reader)
        files: list[SourceFile] = []
        for name, path in paths:
            if name.lower().endswith(reader.archives):  # It may have gigabytes of pictures.
                files += await asyncio.to_thread(reader.unpack, name, path)
            else:
                files.append(SourceFile(name, await _read(path)))
        return Ingested(reader, files, await asyncio.to_thread(_script_of, project, reader, files, store))
    except BadFile as error:
        raise _refusal(error.info.problems or [error.problem]) from None


async def _read(path: Path) -> bytes:
    with suppress(OSError):
        if await aiofiles.os.path.isfile(path) and await aiofiles.os.path.getsize(path) <= MAX_FILE_BYTES:
            async with aiofiles.open(path, "rb") as file:
                return await file.read()
    return await asyncio.to_thread(read_bytes, path)  # It says what is wrong with the file.


def _input_files(project: Project, reader: Format) -> list[tuple[str, Path]]:
    root = project.input_path
    if not root.exists():
        raise IngestError(f"The script {root} does not exist.", "Check project.paths.input_path.", code="io_error")
    if not root.is_dir():
        return [(root.name, root)]
    found = [(name, path) for name, path in _walk(project, root, set()) if reader.claims(name)]
    for name, path in found:
        if not path.resolve().is_relative_to(project.workspace):
            raise BadFile(name, "It is a link that leads out of the workspace.", "Put the file itself there.")
    if not found:
        message = f"{root} holds no {reader.name} files ({', '.join(reader.suffixes)})."
        raise IngestError(message, "Check project.paths.input_path and input_format.", code="invalid_format")
    return sorted(((name, path.resolve()) for name, path in found), key=lambda pair: _natural(pair[0]))


def _walk(project: Project, folder: Path, seen: set[Path]) -> Iterator[tuple[str, Path]]:
    real = folder.resolve()
    if real in seen or real in (project.output_dir, project.logs_dir):
        return
    seen.add(real)
    with os.scandir(folder) as entries:
        listed = [entry for entry in entries if not entry.name.startswith(".") and not entry.name.endswith(SUFFIX)]
    for entry in listed:
        path = Path(entry.path)
        if not entry.is_dir():
            yield path.relative_to(project.input_path).as_posix(), path
        elif path.resolve().is_relative_to(project.workspace):
            yield from _walk(project, path, seen)
        else:
            name = path.relative_to(project.input_path).as_posix()
            raise BadFile(name, "It is a link that leads out of the workspace.", "Put the folder itself there.")


def _natural(name: str) -> list[str]:
    """`scene2` comes before `scene10`."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", name)]


def _script_of(project: Project, reader: Format, files: Sequence[SourceFile], store: Store | None) -> IndexedScript:
    """A game's format may look at more than its files, so what it read last time may not hold."""
    if not isinstance(reader, TableFormat):
        return _parse(project, files, map(reader.read, [files]), IndexedScript([]))
    settings = project.config.project.model_dump_json(include={"formats", "languages", "routes"})
    source = source_digest((version("rentl-flows"), settings), ((file.name, file.data) for file in files))
    stored = store.parsed_script.script(source) if store else None
    return stored or _parse(project, files, reader.read_in_parts(files), IndexedScript(packed_lines(), source))


def _parse(
    project: Project, files: Sequence[SourceFile], parts: Iterable[Script], script: IndexedScript
) -> IndexedScript:
    settings, first_file = project.config.project, files[0].name if files else "."
    problems, bad_texts, ids = list[Problem](), list[Problem](), Counter[str]()
    with telling_guesses(script.warnings):
        for part in parts:
            problems += part.problems
            bad_texts += _bad_texts(part.lines, first_file)
            ids.update(map(attrgetter("line_id"), part.lines))
            script.skipped += part.skipped
            script.attention += part.attention
            if not (problems or bad_texts):
                lines = _with_routes(part.lines, settings.routes) if settings.routes else part.lines
                script.add(lines, settings.formats.markup_patterns)
    if problems := [*problems, *bad_texts, *(() if problems else _shared_ids(ids, first_file))]:
        raise _refusal(problems)
    if not script.lines and not script.skipped:
        message = f"{project.input_path} holds no text to translate."
        raise IngestError(message, "Check project.paths.input_path and input_format.", code="invalid_format")
    return script


def _bad_texts(lines: Sequence[Line], default_file: str) -> Iterator[Problem]:
    for line in lines if _has_suspect_text(lines) else ():
        if len(line.text) > MAX_LINE_CHARACTERS and (too_long := length_problem(line.text, line.file or default_file)):
            yield too_long.model_copy(update={"message": f"{line.line_id}: {too_long.message}"})
        if _UNSTORABLE.search(f"{line.text}{line.line_id}{line.scene_id}{line.speaker}{line.note}"):
            message = f"{line.line_id!a} holds a NUL or half a character. Remove it, or check the file's encoding."
            yield Problem(file=line.file or default_file, message=message)


def _shared_ids(ids: Counter[str], file: str) -> Iterator[Problem]:
    for line_id, times in ids.items():
        if times > 1:
            yield Problem(file=file, message=f"{times} lines have the id {line_id!r}. Give each its own.")


def _has_suspect_text(lines: Sequence[Line]) -> bool:
    """Judges all the lines at once, which is several times as fast."""
    if max(map(len, map(attrgetter("text"), lines)), default=0) > MAX_LINE_CHARACTERS:
        return True
    for field in ("text", "line_id", "scene_id", "speaker", "note"):
        joined = "".join(filter(None, map(attrgetter(field), lines)))
        if "\0" in joined or not can_encode(joined, "utf-16"):
            return True
    return False


def _with_routes(lines: Sequence[Line], routes: Sequence[RouteConfig]) -> list[Line]:
    @cache
    def fields(file: str | None, scene: str | None) -> dict[str, str | None] | None:
        for route in routes:
            pairs = [(file, pattern) for pattern in route.files] + [(scene, pattern) for pattern in route.scenes]
            if any(name is not None and fnmatchcase(name, pattern) for name, pattern in pairs):
                return dict(zip(("route_id", "route_label"), route_fields(route.name), strict=True))
        return None

    return [
        line.model_copy(update=route) if not line.route_id and (route := fields(line.file, line.scene_id)) else line
        for line in lines
    ]


def _refusal(problems: Sequence[Problem]) -> IngestError:
    count = f"{len(problems):,} problems, the first in" if len(problems) > 1 else "a problem in"
    advice = "Mend the script and run again. Nothing was sent to a model."
    listed = problems if len(problems) > 1 else ()
    return IngestError(f"The script has {count} {problems[0]}", advice, code=problems[0].code, problems=listed)
