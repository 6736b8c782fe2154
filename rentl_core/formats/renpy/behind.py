"""Where the input is only a game's translation files, its scripts beside them show whether those are behind."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.catalogue import Catalogue
from rentl_core.formats.renpy.game import Game
from rentl_core.formats.renpy.units import string_id


def scripts_in(game: Path, workspace: Path) -> list[SourceFile]:
    """The sources outside `tl`."""
    files: list[SourceFile] = []
    for path in sorted(game.rglob("*.rpy")):
        name = path.relative_to(game).as_posix()
        if not name.startswith("tl/") and path.resolve().is_relative_to(workspace):
            with suppress(BadFile):
                files.append(SourceFile(name, read_bytes(path)))
    return files


def how_far_behind(catalogue: Catalogue, scripts: Sequence[SourceFile]) -> str | None:
    options = catalogue.options
    game = Game(scripts, options.excludes_file)
    present = {block.name for folder in catalogue.folders for file in folder.files for block in file.blocks}
    missing = [spot for ids, unit, spot in game.speeches if unit.source and present.isdisjoint(ids)]
    missing += [
        spot for text, spot in game.story.choices().items() if text and string_id(text) not in catalogue.entries
    ]
    wanted = [
        spot for spot in missing if not (options.excludes_file(spot.place.file) or options.excludes_scene(spot.label))
    ]
    if not wanted:
        return None
    file, row = wanted[0].place
    return (
        "The translation files are behind the game's scripts. Lines that they lack, and that stay untranslated: "
        f"{len(wanted):,}, the first in {file}, line {row}. Have Ren'Py generate the files again, or set input_path to "
        "the folder named game."
    )
