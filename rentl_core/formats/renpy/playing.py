"""Has Ren'Py play a copy of a game unattended."""

import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from rentl_core.errors import IngestError
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.displays import display
from rentl_core.formats.renpy.engine import NO_DISPLAY, Engine
from rentl_core.formats.renpy.folders import OWN_FOLDER
from rentl_schemas.base import Record

PATIENCE = 500
"""How many clicks in a row may bring no new line or choice before the game is taken to loop."""
_SPARE_CLICKS = 50
_SAVE_PLACES: Sequence[str] = ("HOME", "APPDATA", "RENPY_PATH_TO_SAVES", "RENPY_MULTIPERSISTENT")
_SCRIPTS = ("trial.rpy", "player.rpy")
_ONLY_READ = (".rpa", ".ogg", ".opus", ".mp3", ".wav", ".flac", ".webm", ".mp4", ".ogv", ".mkv")


class Shown(Record):
    text: str
    is_translated: bool


class Fault(Record):
    place: str
    """A dialogue identifier, a file and line, or a screen: the same in every language."""
    at: str
    kind: str
    message: str

    def __str__(self) -> str:
        return f"{self.at}: {self.message}"


class Played(Record):
    language: str | None = None
    lines: dict[str, Shown] = {}
    choices: list[str] = []
    endings: int = 0
    clicks: int = 0
    places: dict[str, bool] = {}
    faults: list[Fault] = []
    waits: list[str] = []
    """Where the game waited at a screen that has no button to go on with."""
    save_screen: list[str] | None = None
    fonts: list[str] = []
    """The dialogue's, before and after the patch's button switched back to the original language."""
    stop: Literal["done", "time", "loop", "faults", "no display"] | None = None
    """None if the game ended the engine, or hung."""
    last_words: str | None = None
    """What the engine said, if it failed."""


class Copy:
    """A game in a folder of its own, where it also keeps its saves."""

    def __init__(self, engine: Engine, game: Path, folder: Path, patch: Sequence[SourceFile] = ()) -> None:
        self._engine, self.folder, self._game = engine, folder, folder / "copy" / "game"
        # An earlier patch of ours, unzipped into the game, would start it in that language.
        skipped = shutil.ignore_patterns("saves", "cache", ".*", OWN_FOLDER)
        shutil.copytree(game, self._game, ignore=skipped, copy_function=_link_or_copy, ignore_dangling_symlinks=True)
        ours = [SourceFile(f"zz_rentl_{name}", Path(__file__).with_name(name).read_bytes()) for name in _SCRIPTS]
        for file in (*patch, *ours):
            (self._game / file.name).parent.mkdir(parents=True, exist_ok=True)
            (self._game / file.name).unlink(missing_ok=True)
            (self._game / file.name).write_bytes(file.data)

    def run(self, *arguments: str, screen: Mapping[str, str] = NO_DISPLAY, more_time_s: float = 0) -> str | None:
        """What the engine said, if it failed."""
        home = self.folder / "home"
        home.mkdir(exist_ok=True)
        environment = {**dict.fromkeys(_SAVE_PLACES, str(home)), **screen}
        try:
            status, said = self._engine.run(
                self._game, [*arguments, "--savedir", str(home / "saves")], "the trial", environment, more_time_s
            )
        except IngestError as error:
            return str(error)
        return said if status else None

    def play(self, seconds: float, until: Played | None = None) -> Played:
        """Leaves screenshots in `folder`. With `until`, it plays only a little further than that."""
        report = self.folder / "played.json"
        report.unlink(missing_ok=True)
        most_clicks = until.clicks + _SPARE_CLICKS if until else 0
        with display() as screen:
            if screen is None:
                return Played(stop="no display")
            arguments = ("rentl_play", str(self.folder), str(seconds), str(PATIENCE), str(most_clicks))
            last_words = self.run(*arguments, screen=screen, more_time_s=seconds)
        played = Played()
        with suppress(FileNotFoundError, ValidationError):
            played = Played.model_validate_json(report.read_bytes())
        return played.model_copy(update={"last_words": last_words})


def _link_or_copy(source: str, target: str) -> None:
    """A game can have gigabytes of archives, sound and film. Pictures are copied, since some games write them."""
    try:
        if source.lower().endswith(_ONLY_READ):
            return Path(target).symlink_to(os.path.realpath(source))
    except OSError:
        pass  # Windows lets few users make links.
    shutil.copyfile(source, target)
    return None
