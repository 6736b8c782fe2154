"""Tells whether a project has changed, without reading it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rentl_core.project import Project
from rentl_core.translations.folder import Folder

Stamp = tuple[int, int, int] | None


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def team_files(project: Project, language: str) -> Iterator[Path]:
    """But for the corrections, which the editor writes itself."""
    yield project.config_path
    for pattern in project.config.knowledge.model_dump(exclude={"corrections"}).values():
        if isinstance(pattern, str):
            yield project.workspace / pattern.replace("{language}", language)
    for folder in Folder.of(project, [language]):
        yield folder.path
        yield from (folder.path / name for name in folder.names())


def script_files(project: Project, names: Iterable[str | None]) -> set[Path]:
    """With their folders, whose dates tell of a new file. Listing those would walk all of a game's pictures."""
    root = project.input_path
    files = {root / name for name in set(names) if name} if root.is_dir() else set[Path]()
    return {root, *files, *(file.parent for file in files)}
