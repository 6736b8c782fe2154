"""All the text that a game needs translated, gathered from the folders that the targets use."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rentl_core.formats.renpy.game import Folder, Game
from rentl_core.formats.renpy.units import Unit, string_id
from rentl_schemas.lines import Problem


class Entry(NamedTuple):
    unit: Unit
    file: str
    inner_name: str
    """The file, in any language's folder, where it belongs."""


class Catalogue:
    """A target starts from its own folder, if it has one. The fullest folder is the template for the rest."""

    def __init__(self, game: Game, identifiers: Mapping[str, str], *, refreshed: bool) -> None:
        self.game = game
        self.identifiers = identifiers
        self.own = {code: game.folders[name] for code, name in identifiers.items() if name in game.folders}
        # What the engine has just generated is complete; more in another folder is obsolete, and not worth paying for.
        candidates = self.own if refreshed and self.own else game.folders
        self.template = max(candidates.values(), key=self._fullness)
        self.folders = list({folder.language: folder for folder in (self.template, *self.own.values())}.values())
        self.entries: dict[str, Entry] = {}
        for folder in self.folders:
            for file, unit in folder.units():
                self.entries.setdefault(unit.line_id, Entry(unit, file.name, file.inner_name))
        # The engine translates any name that it shows, but lists only those marked with _().
        for name, place in game.story.names.items():
            self.entries.setdefault(string_id(name), Entry(Unit(string_id(name), name, place), place.file, place.file))

    def _fullness(self, folder: Folder) -> tuple[int, int]:
        units = [unit for _, unit in folder.units() if not (unit.say and self.game.story.has_lost(unit))]
        return len(units), sum(unit.current in ("", unit.source) for unit in units)

    def problems(self) -> Iterator[Problem]:
        for folder in self.folders:
            yield from folder.problems
            seen: dict[str, str] = {}
            for file, unit in folder.units():
                if unit.say is None and unit.line_id in seen:
                    message = (
                        f"The string {unit.source!r} is also in {seen[unit.line_id]}, and Ren'Py refuses to start "
                        "with both. Remove one."
                    )
                    yield Problem(file=file.name, row=unit.row, message=message)
                seen[unit.line_id] = f"{file.name}, line {unit.row}"
