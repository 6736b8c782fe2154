"""A bounded look through a game's folder, for `rentl init`."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_MOST_FILES = 2000
_OTHER_PEOPLES = frozenset(("node_modules", "addons", "Library"))


def files_under(game: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """`game` itself if it is such a file. Libraries bring texts of their own, and are passed over."""

    def walk() -> Iterator[Path]:
        for folder, subfolders, names in os.walk(game):
            subfolders[:] = sorted(
                name for name in subfolders if not name.startswith(".") and name not in _OTHER_PEOPLES
            )
            yield from (Path(folder, name) for name in sorted(names))

    paths = [game] if game.is_file() else walk()
    return list(islice((path for path in paths if path.name.lower().endswith(suffixes)), _MOST_FILES))
