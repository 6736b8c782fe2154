"""Finds the script in a game's folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from rentl_core.config.json_schema import SCHEMA_FILE
from rentl_core.config.plugins import usable
from rentl_core.errors import InvalidInput, RentlError, some_of
from rentl_core.files.limits import read_bytes
from rentl_core.formats.base import FORMATS, Format, SourceFile
from rentl_schemas.config.project import FormatsConfig

# A game holds stray tables and catalogues too, so the surest signs are read first and the weakest last.
_ENGINES = ("renpy", "rpgmaker", "rpgmaker_rgss", "ks")
_GENERIC = ("po", "xliff", "json", "subtitles", "jsonl", "csv", "xlsx", "txt")
_STRAYS = ("json", "subtitles")
"""Beside a table, these are more likely the game's settings and films than its script."""
_SAMPLE_FILES = 30


@dataclass(frozen=True)
class Game:
    root: Path
    """The file or folder that the user named."""
    input_format: str
    input_path: Path

    def reader(self, source_language: str = "und") -> Format:
        """For a look at the script before its languages are known. The target is a stand-in."""
        settings = FormatsConfig(input_format=self.input_format, output_format=self.input_format)
        return FORMATS.load(self.input_format)(settings, source_language, ["eo"])

    @cached_property
    def first_files(self) -> list[SourceFile]:
        """A sample of the script."""
        reader, place = self.reader(), self.input_path
        if place.is_file():
            chosen = [(place.name, place)]
        else:
            paths = sorted(
                (path for path in place.rglob("*") if not path.is_symlink()), key=lambda path: (len(path.parts), path)
            )
            named = ((path.relative_to(place).as_posix(), path) for path in paths)
            chosen = islice(
                ((name, path) for name, path in named if reader.claims(name) and path.is_file()), _SAMPLE_FILES
            )
        files: list[SourceFile] = []
        for name, path in chosen:
            is_archive = name.lower().endswith(reader.archives)
            files += reader.unpack(name, path) if is_archive else [SourceFile(name, read_bytes(path))]
        return files

    @property
    def title(self) -> str | None:
        """What the game calls itself, where its format can tell."""
        try:
            return (self.reader().title(self.first_files) or "").strip() or None
        except (RentlError, OSError):
            return None

    def advice(self) -> str | None:
        """What the user must do before the first run, where the format knows of anything."""
        return FORMATS.load(self.input_format).advice(self.input_path)


def recognise(game: Path, input_format: str | None = None) -> Game:
    """With `input_format`, only that format looks, and the game itself is the input if it finds nothing."""
    if not game.exists():
        raise InvalidInput(f"There is nothing at {game}.", "Name the game's folder, or the file that holds its script.")
    root = game.resolve()
    formats = {input_format: FORMATS.load(input_format)} if input_format else usable(FORMATS)
    for place in _places(root):
        for name in sorted(formats, key=_rank):
            if name in _STRAYS and not input_format and place.is_dir() and _tables_in(place):
                continue
            if found := formats[name].detect(place):
                return Game(root, name, found.resolve())
    if input_format:
        return Game(root, input_format, root)
    raise InvalidInput(
        f"No script that rentl can read was recognised in {game}.",
        "If the game's files are packed in an archive that rentl does not read, unpack them first. Otherwise name the "
        f"script's own file or folder, and its format with --format: {', '.join(formats)}.",
    )


def _places(root: Path) -> Iterator[Path]:
    """The game itself, then the table in it. A text file in a folder is more likely a readme than the script."""
    yield root
    tables = _tables_in(root) if root.is_dir() else []
    if len(tables) > 1:
        names = some_of([table.name for table in tables], 5)
        raise InvalidInput(f"{root} holds several tables: {names}.", "Name the one that is the script.")
    yield from tables


def _tables_in(folder: Path) -> list[Path]:
    files = sorted([*folder.glob("*"), *folder.glob("input/*")])
    return [file for file in files if file.suffix.lower() in (".jsonl", ".csv", ".tsv", ".xlsx")]


def _rank(name: str) -> tuple[int, int]:
    if name in _ENGINES:
        return 0, _ENGINES.index(name)
    return (2, _GENERIC.index(name)) if name in _GENERIC else (1, 0)


def workspace_for(game: Game, folder: Path) -> Path:
    """The config's folder if the script is in it, else the game's, or the nearest one above that can take our files."""
    reader, script = game.reader(), game.input_path
    if folder.is_relative_to(script) and reader.claims(SCHEMA_FILE):
        raise InvalidInput(
            f"In {folder}, the project's own files would be read as part of the script.",
            "Run `rentl init` in the folder above, and name the script's folder.",
        )
    if game.input_format == "renpy":
        # Ren'Py loads every script under `game`, so an export there would define each translation twice.
        above = next((each for each in script.parents if each.name == "game"), script).parents
    else:
        can_share = script.is_dir() and not reader.claims("knowledge/glossary.csv")
        above = [script, *script.parents] if can_share else script.parents
    return next((each for each in (folder, game.root, *above) if each in above), game.root)
