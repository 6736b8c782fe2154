"""The note that tells players what a patch is, and how to put it in and take it out."""

import posixpath
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import langcodes

from rentl_core.errors import some_of
from rentl_core.formats.base import Patch, Release, SourceFile
from rentl_schemas.config import Config
from rentl_schemas.patch import PatchCounts

_WIDTH = 78


def readme(config: Config, release: Release, patch: Patch, counts: PatchCounts) -> SourceFile:
    """It holds no date, so that the same translation gives the same bytes."""
    name = f"README-{release.language}.txt"
    game = config.project.game_name or config.project.project_name
    credits_ = config.patch.credits
    sections = {
        f"{game}: {langcodes.get(release.language).display_name('en')} patch": [_shares(counts)],
        "To install": [*_installing(release, patch), *patch.for_players],
        "To remove": [*(patch.removal or _removing(release.folder, patch.files)), f"Then delete {name}."],
        "Credits": credits_.splitlines() if isinstance(credits_, str) else credits_,
    }
    rows = [
        row
        for title, paragraphs in sections.items()
        if paragraphs
        for row in (title, "-" * len(title), *map(_wrapped, paragraphs), "")
    ]
    return SourceFile(name, "\n".join(rows).replace("\n", "\r\n").encode())


def _shares(counts: PatchCounts) -> str:
    def share(part: int) -> str:
        return f"{part * 100 // max(counts.lines, 1)}%"  # Rounded down, so 100% means all.

    rest = " The rest stays in the original language." if counts.untranslated else ""
    machine = " The other translations are a language model's." if counts.reviewed < counts.translated else ""
    return (
        f"Translated: {counts.translated:,} of {counts.lines:,} lines ({share(counts.translated)}).{rest}\n"
        f"Reviewed or translated by a person: {counts.reviewed:,} ({share(counts.reviewed)}).{machine}"
    )


def _installing(release: Release, patch: Patch) -> Iterator[str]:
    if not patch.removal and any((release.folder / file.name).exists() for file in patch.files):
        yield "First make a copy of the game's folder, since the patch replaces some of its files."
    landmark = next((file.name.partition("/")[0] for file in release.sources), release.input_path.name)
    place = patch.place or f'the game\'s folder that holds "{landmark}"'
    yield f"Unzip this file into {place}. If you are asked, merge folders and replace files."


def _removing(folder: Path, files: Sequence[SourceFile]) -> Iterator[str]:
    replaced = [file.name for file in files if (folder / file.name).exists()]
    added = sorted({file.name for file in files} - set(replaced))
    if replaced:
        yield f"Put back your copy, or install the game again. The patch replaced {some_of(replaced, 5)}."
    if len(added) > 1 and (shared := posixpath.commonpath(added)) and not (folder / shared).exists():
        yield f"Delete the folder {shared}."
    elif added:
        yield "\n".join(["Delete these files:", *(f"  {name}" for name in added)])


def _wrapped(paragraph: str) -> str:
    rows = paragraph.split("\n")
    return "\n".join(textwrap.fill(row, _WIDTH, break_long_words=False, break_on_hyphens=False) for row in rows)
