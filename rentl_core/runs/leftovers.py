"""Clearing away the half-written files of a run that was killed."""

import shutil
from contextlib import suppress
from pathlib import Path

from rentl_core.project import Project
from rentl_core.runs.paths import LATEST
from rentl_core.translations.folder import Folder

_DRAFT_FILE = f".{'[0-9a-f]' * 32}.tmp"


def clear_leftovers(project: Project) -> None:
    """Blocks. Call it while holding the project. What cannot be removed stays until the next run."""
    knowledge, languages = project.config.knowledge, project.config.target_languages
    written = [knowledge.proposals, *(knowledge.corrections.replace("{language}", each) for each in languages)]
    exports = [folder for name in ("run-*", LATEST) for folder in project.output_dir.glob(name)]
    exports = [folder for folder in exports if folder.resolve().is_relative_to(project.workspace)]
    folders = {project.config_path.parent, project.state_dir, project.logs_dir / "reports", *exports}
    if translations := project.config.store.translations:
        folders.update((project.workspace / translations).glob("*/"))
    folders |= {folder.path for folder in Folder.of(project, ["", *languages])}
    for folder in folders | {(project.workspace / path).parent for path in written}:
        for draft in folder.glob(_DRAFT_FILE):
            with suppress(OSError):
                draft.unlink()
    for folder in exports:
        with suppress(OSError):
            _undo_half_exports(folder, languages)


def _undo_half_exports(folder: Path, languages: list[str]) -> None:
    for language in languages:
        export, new, old = folder / language, folder / f".{language}.new", folder / f".{language}.old"
        if old.is_dir() and not export.exists():  # Killed between the two renames that replace a folder.
            old.rename(export)
        for half in (new, old):
            shutil.rmtree(half, ignore_errors=True)
    if folder.name != LATEST:
        folder.rmdir()  # Only if it is empty.
