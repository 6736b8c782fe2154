"""Finds the script in a game's folder."""

from pathlib import Path
from typing import NamedTuple

from rentl_core.config.plugins import usable
from rentl_core.config.validation import TABLE_FORMATS
from rentl_core.errors import InvalidInput
from rentl_core.formats.base import FORMATS

# A game holds stray tables and catalogues too, so the surest signs are read first and the weakest last.
_ENGINES = ("renpy", "rpgmaker", "ks")
_GENERIC = ("po", "xliff", "jsonl", "csv", "xlsx", "txt")


class Game(NamedTuple):
    root: Path
    """The file or folder that the user named."""
    input_format: str
    input_path: Path


def recognise(game: Path, input_format: str | None = None) -> Game:
    """With `input_format`, only that format looks, and the game itself is the input if it finds nothing."""
    if not game.exists():
        raise InvalidInput(f"There is nothing at {game}.", "Name the game's folder, or the file that holds its script.")
    root = game.resolve()
    if input_format:
        found = FORMATS.load(input_format).detect(root)
        if found is None and root.is_dir() and input_format in TABLE_FORMATS:
            raise InvalidInput(f"No {input_format} script was found in {game}.", "Name the file itself.")
        return Game(root, input_format, (found or root).resolve())
    formats = usable(FORMATS)
    for name in sorted(formats, key=_rank):
        if found := formats[name].detect(root):
            return Game(root, name, found.resolve())
    raise InvalidInput(
        f"No script that rentl can read was recognised in {game}.",
        "If the game's files are packed in an archive, unpack them first. Otherwise name the script's own file or "
        f"folder, and its format with --format: {', '.join(formats)}.",
    )


def _rank(name: str) -> tuple[int, int]:
    if name in _ENGINES:
        return 0, _ENGINES.index(name)
    return (2, _GENERIC.index(name)) if name in _GENERIC else (1, 0)


def workspace_for(game: Game, folder: Path) -> Path:
    """The config's folder if the script is in it, else the game's. Exports must never land among the input."""
    candidates = (folder, game.root, *game.input_path.parents)
    # Ren'Py loads every script under `game`, so an export there would define each translation twice.
    loaded = game.input_path.parents if game.input_format == "renpy" else ()
    engine_folder = next((parent for parent in loaded if parent.name == "game"), game.input_path)
    return next((each for each in candidates if each in engine_folder.parents), game.root)
