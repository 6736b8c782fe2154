"""Walks a game's data files in the order in which they depend on each other."""

import re
from collections.abc import Sequence

from rentl_core.formats.rpgmaker.data import DataFile
from rentl_core.formats.rpgmaker.database import RECORD_FIELDS, learn_actors, visit_records, visit_system
from rentl_core.formats.rpgmaker.events import follow_renamed_actors, visit_common_events, visit_map, visit_troops
from rentl_core.formats.rpgmaker.game import Game

_WITHOUT_TEXT = ("mapinfos", "tilesets", "animations", "areas", "package")
# The database comes first, since events refer to its actors, and System before it: it tells MV from MZ.
_ORDER = ("system", *RECORD_FIELDS, "map", "commonevents", "troops")
_VISITS = {"system": visit_system, "map": visit_map, "commonevents": visit_common_events, "troops": visit_troops}


def visit_files(game: Game, files: Sequence[DataFile]) -> None:
    for file in files:
        if _kind(file) not in (*_ORDER, *_WITHOUT_TEXT):
            file.source.skip("the whole file", "", "It is not one of RPG Maker's own files, and is copied as it is.")
    for file in sorted((file for file in files if _kind(file) in _ORDER), key=lambda file: _ORDER.index(_kind(file))):
        _visit_file(game, file, _kind(file))
    follow_renamed_actors(game)


def _kind(file: DataFile) -> str:
    stem = file.stem.rpartition("/")[2].lower()
    return "map" if re.fullmatch(r"map[0-9]+", stem) else stem


def _visit_file(game: Game, file: DataFile, kind: str) -> None:
    if (root := file.root()) is None:
        return
    if not (root.is_object if kind in ("system", "map") else root.is_array):
        message = "RPG Maker does not write this file in this shape. Take it from the game again."
        file.source.complain(root.start, message)
        return
    if kind == "actors":
        learn_actors(game, file, root)
    if kind in RECORD_FIELDS:
        visit_records(game, file, root, kind)
    else:
        _VISITS[kind](game, file, root)
