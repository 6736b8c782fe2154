"""Finds an extractor's JSON files by what they hold, since they can have any name."""

import os
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.formats.json_spans import Node, parse

_MOST_FILES = 2000


def find_json(game: Path, fits: Callable[[Node], bool]) -> Path | None:
    """The one file that fits, or the folder that holds all that do."""
    candidates = [game] if game.is_file() else islice(game.rglob("*.json"), _MOST_FILES)
    found = [path for path in candidates if path.suffix.lower() == ".json" and _file_fits(path, fits)]
    return Path(os.path.commonpath(found)) if found else None


def _file_fits(path: Path, fits: Callable[[Node], bool]) -> bool:
    try:
        return fits(parse(decode(read_bytes(path), path.name).text, path.name))
    except BadFile:
        return False
