"""From a language's export to the zip that players install. Everything here blocks."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from rentl_core.errors import ExportError
from rentl_core.exporting import Export
from rentl_core.formats.base import Format, Release, SourceFile, Trial
from rentl_core.outcomes import LineOutcome
from rentl_core.patching.fonts import configured_font
from rentl_core.patching.readme import readme
from rentl_core.project import Project
from rentl_core.script import Ingested
from rentl_schemas.findings import Severity
from rentl_schemas.patch import PatchCounts

_EARLIEST_ZIP_DATE = (1980, 1, 1, 0, 0, 0)
_BY_PEOPLE = ("correction", "existing")


@dataclass(frozen=True, repr=False)
class Zipped:
    data: bytes
    names: list[str]
    warnings: Sequence[str]
    trial: Trial


def patch_name(project: Project, language: str) -> str:
    stem = re.sub(r"[^\w.]+", "-", project.config.project.game_name or project.config.project.project_name)[:60].strip(
        "-."
    )
    return f"{stem or 'patch'}-{language}.zip"


def screenshots_name(zip_name: str) -> str:
    return f"{PurePosixPath(zip_name).stem}-screenshots"


def count(outcomes: Sequence[LineOutcome], export: Export, fail_on: Severity | None) -> PatchCounts:
    """Text that is only copied, such as "…", is left out, or a patch could never be wholly reviewed."""
    counted = [each for each in outcomes if each.origin != "copied"]
    # Each problem is a line that keeps its source text.
    translated = max(sum(each.text is not None for each in counted) - len(export.problems), 0)
    return PatchCounts(
        lines=len(counted),
        translated=translated,
        reviewed=min(sum(each.origin in _BY_PEOPLE for each in counted), translated),
        failing=sum(any(found.severity.rank >= fail_on.rank for found in each.findings) for each in outcomes)
        if fail_on
        else 0,
    )


def release_of(
    project: Project, ingested: Ingested, language: str, export: Export, outcomes: Sequence[LineOutcome]
) -> Release:
    if not isinstance(export.content, list):
        raise ExportError(
            f"A patch holds a game's own files, and this project exports a {export.name.rpartition('.')[2]} table.",
            "Set input_format and output_format to the game's engine, or hand the table to the game's own tools.",
            code="validation_error",
        )
    supplied = frozenset(
        each.line.line_id for each in outcomes if each.origin != "existing" and each.text not in (None, each.line.text)
    )
    font = configured_font(project, language)
    return Release(project.input_path, language, ingested.files, export.content, font, supplied)


def zip_patch(project: Project, writer: Format, release: Release, counts: PatchCounts) -> Zipped:
    """Raises `ExportError` if the game's engine refuses the patch."""
    patch = writer.patch(release)
    for file in patch.files:
        if (path := PurePosixPath(file.name)).is_absolute() or ".." in path.parts:
            raise ExportError(f"The format named a file {file.name!r}, outside the game.", "Report it to its authors.")
    changed = [file for file in patch.files if file.name in patch.needed or not _is_there(release.folder, file)]
    patch = replace(patch, files=sorted(changed, key=lambda file: file.name))
    trial = writer.try_patch(release, patch, project.workspace)
    files = [readme(project.config, release, patch, counts), *patch.files]
    return Zipped(_zip(files), [file.name for file in files], [*patch.warnings, *trial.warnings], trial)


def _is_there(folder: Path, file: SourceFile) -> bool:
    path = folder / file.name
    return path.is_file() and path.stat().st_size == len(file.data) and path.read_bytes() == file.data


def _zip(files: Sequence[SourceFile]) -> bytes:
    """Nothing of this machine or this moment goes in, so the same files give the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.name, _EARLIEST_ZIP_DATE)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # A Unix file that all may read.
            archive.writestr(entry, file.data, zipfile.ZIP_DEFLATED)
    return out.getvalue()
