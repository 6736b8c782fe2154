"""Has Ren'Py load a patched copy of the game, and go through the text that it would show."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rentl_core.errors import ExportError, some_of
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.engine import Engine
from rentl_schemas.base import Record

_SCRIPT = Path(__file__).with_name("trial.rpy")
_ONLY_READ = (".rpa", ".png", ".jpg", ".jpeg", ".webp", ".avif", ".ogg", ".opus", ".mp3", ".wav", ".webm", ".mp4")


class _Report(Record):
    lines: int
    found: int
    faults: list[str]


def try_patch(engine: Engine, game: Path, files: Sequence[SourceFile], language: str) -> str:
    """`files` are named from the folder `game`, which is not changed."""
    with tempfile.TemporaryDirectory(prefix="rentl-", ignore_cleanup_errors=True) as scratch:
        copy, report_path = Path(scratch, "copy", "game"), Path(scratch, "report.json")
        skipped = shutil.ignore_patterns("saves", "cache", ".*")
        shutil.copytree(game, copy, ignore=skipped, copy_function=_link_or_copy, ignore_dangling_symlinks=True)
        for file in (*files, SourceFile("zz_rentl_trial.rpy", _SCRIPT.read_bytes())):
            (copy / file.name).parent.mkdir(parents=True, exist_ok=True)
            (copy / file.name).unlink(missing_ok=True)
            (copy / file.name).write_bytes(file.data)
        saves = ["--savedir", str(Path(scratch, "saves"))]
        status, said = engine.run(
            copy, ["rentl_trial", language, str(report_path), *saves], f"trying the {language} patch"
        )
        if status or not report_path.exists():
            raise ExportError(
                f"Ren'Py cannot load the game with the {language} patch (exit status {status}). It said:\n{said}\n",
                "Check that this engine starts the game without the patch. To go without the trial, remove `engine`.",
                code="validation_error",
            )
        report = _Report.model_validate_json(report_path.read_bytes())
    if report.faults:
        raise ExportError(
            f"Ren'Py would stop at {len(report.faults):,} {language} texts: {some_of(report.faults, 3)}",
            "Correct those lines, and make the patch again.",
            code="validation_error",
        )
    return (
        f"Ren'Py loads the patched game, has the {language} text for {report.found:,} of its {report.lines:,} lines of "
        "dialogue, and finds no broken tag."
    )


def _link_or_copy(source: str, target: str) -> None:
    """A game can have gigabytes of pictures and sound. The engine rewrites only other files."""
    try:
        if source.lower().endswith(_ONLY_READ):
            return Path(target).symlink_to(os.path.realpath(source))
    except OSError:
        pass  # Windows lets few users make links.
    shutil.copyfile(source, target)
    return None
