"""All the text that a game needs translated: what its scripts hold, and what its translation files add to that."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from rentl_core.formats.renpy import engine_strings
from rentl_core.formats.renpy.folders import Folder
from rentl_core.formats.renpy.game import Game
from rentl_core.formats.renpy.options import RenpyOptions
from rentl_core.formats.renpy.story import Speech, Spot, label_in, squeezed
from rentl_core.formats.renpy.strings import Reach
from rentl_core.formats.renpy.units import Place, Unit, string_id
from rentl_schemas.lines import Problem

_LONGEST_NAME = 60
_PLAIN_NAME = re.compile(r"\w[\w .-]*(?:/\w[\w .-]*)*")


class Entry(NamedTuple):
    unit: Unit
    file: str
    inner_name: str
    """The file, in any language's folder, where it belongs."""
    spot: Spot | None = None
    """Where a script has it, if it is dialogue or a choice."""
    other_ids: tuple[str, ...] = ()


class Catalogue:
    """A target starts from its own folder, if it has one. The fullest folder is the template for the rest."""

    def __init__(self, game: Game, identifiers: Mapping[str, str], options: RenpyOptions) -> None:
        self.game, self.identifiers, self.options = game, identifiers, options
        self.own = {code: game.folders[name] for code, name in identifiers.items() if name in game.folders}
        self._speeches = {line_id: speech for speech in game.speeches for line_id in speech.ids}
        self._spoken = {squeezed(speech.unit.source) for speech in game.speeches}
        # What the engine has just generated is complete; more in another folder is obsolete, and not worth paying for.
        candidates = self.own if options.refreshes and self.own else game.folders
        self.template = max(candidates.values(), key=self._fullness, default=Folder("", f"{game.prefix}tl/"))
        self.folders = list({folder.language: folder for folder in (self.template, *self.own.values())}.values())
        self._stand_ins = {folder.language: self._renamed_in(folder) for folder in self.folders}
        self.choices = game.story.choices()
        self.entries: dict[str, Entry] = {}
        self.lost: dict[str, Entry] = {}
        """Blocks whose line has left the script."""
        self._gather_from_folders()
        self._gather_from_scripts()

    def line_of(self, folder: Folder, unit: Unit) -> str:
        """The id of the line that a block or a string translates."""
        speech = self._speeches.get(unit.line_id) or self._stand_ins[folder.language].get(unit.line_id)
        return speech.ids[0] if speech else unit.line_id

    def held(self, code: str) -> dict[str, Unit]:
        """By line, what the target's own folder has for it."""
        folder = self.own.get(code)
        return {self.line_of(folder, unit): unit for _, unit in folder.units()} if folder else {}

    @property
    def reaches(self) -> list[Reach]:
        """Whoever prepared a game for translation has marked its text, and left the rest unmarked on purpose."""
        wanted = self.options.unmarked_text or ("none" if self.game.has_engines_files else "screens")
        return [Reach.MARKED, Reach.SHOWN, Reach.STORED][: ("none", "screens", "all").index(wanted) + 1]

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

    def _fullness(self, folder: Folder) -> tuple[int, int]:
        story = self.game.story
        units = [
            unit
            for _, unit in folder.units()
            if not (unit.say and unit.place and unit.place.file in story.files)
            or unit.line_id in self._speeches
            or squeezed(unit.source) in self._spoken
        ]
        return len(units), sum(unit.current in ("", unit.source) for unit in units)

    def _renamed_in(self, folder: Folder) -> dict[str, Speech]:
        """Blocks whose id no script has, each with a line that says the same and has no block.

        A new label or attribute does that. Such a block is still filled, in case its id is the one that the game uses.
        """
        present = {unit.line_id for _, unit in folder.units()}
        waiting: defaultdict[tuple[str | None, str], list[Speech]] = defaultdict(list)
        for speech in self.game.speeches:
            if present.isdisjoint(speech.ids):
                waiting[_gist(speech.unit)].append(speech)
        renamed: dict[str, Speech] = {}
        for _, unit in folder.units():
            if unit.say and unit.line_id not in self._speeches and (alike := waiting.get(_gist(unit))):
                label = label_in(unit.line_id)
                renamed[unit.line_id] = alike.pop(
                    next((n for n, each in enumerate(alike) if each.spot.label == label), 0)
                )
        return renamed

    def _gather_from_folders(self) -> None:
        for folder in self.folders:
            for file, unit in folder.units():
                entry, line_id = Entry(unit, file.name, file.inner_name), self.line_of(folder, unit)
                if speech := self._speeches.get(line_id):
                    self.entries.setdefault(line_id, _as_in_script(entry, speech))
                elif self._is_lost(unit, file.inner_name):
                    self.lost.setdefault(line_id, entry)
                else:
                    self.entries.setdefault(
                        line_id, entry._replace(spot=None if unit.say else self.choices.get(unit.source))
                    )

    def _is_lost(self, unit: Unit, inner_name: str) -> bool:
        """Only where that is certain: its script is here, and no statement of the game's own might say it."""
        story = self.game.story
        if unit.say is None:  # No choice is looked up with its percent signs doubled.
            return (
                unit.source not in self.choices
                and "%%" in unit.source
                and unit.source.replace("%%", "%") in self.choices
            )
        script = unit.place.file if unit.place else inner_name
        return script in story.files and squeezed(unit.source) not in story.unparsed

    def _gather_from_scripts(self) -> None:
        story = self.game.story
        for ids, unit, spot in self.game.speeches:
            self._add(Entry(unit, "", spot.place.file, spot, ids[1:]))
        for text, spot in self.choices.items():
            self._add_string(text, spot.place, spot)
        # The engine translates any name that it shows, but lists only those marked with _().
        for strings in (story.names, *(story.strings[reach] for reach in self.reaches)):
            for text, place in strings.items():
                self._add_string(text, place)
        for text in () if self.game.has_engines_files else engine_strings.seen_by_players(story):
            self._add(Entry(Unit(string_id(text), text, engine_strings.PLACE), "", "common.rpy"))

    def _add_string(self, text: str, place: Place, spot: Spot | None = None) -> None:
        self._add(Entry(Unit(string_id(text), text, place), "", place.file, spot))

    def _add(self, entry: Entry) -> None:
        if entry.unit.line_id in self.entries:
            return
        name = inner_name = entry.inner_name
        if name in self.game.archived:  # An archive may name its members anything, so no such name becomes a path.
            inner_name = re.sub(r"[^\w-]+", "_", name[: -len(".rpy")]).strip("_")[-_LONGEST_NAME:].lower() or "script"
            inner_name += ".rpy"
            name = name if _PLAIN_NAME.fullmatch(name) else inner_name
        # Routes are given by file, so it is named like its neighbours'.
        beside_them = self.template.name_for(inner_name, self.template.language)
        file = beside_them if self.game.has_engines_files else self.game.prefix + name
        self.entries[entry.unit.line_id] = entry._replace(file=file, inner_name=inner_name)


def _gist(unit: Unit) -> tuple[str | None, str]:
    return unit.say and (unit.say.who or unit.say.name), squeezed(unit.source)


def _as_in_script(entry: Entry, speech: Speech) -> Entry:
    """The file's spelling stays where only its whitespace differs, or the line would count as changed."""
    unit = speech.unit
    states_its_id = unit.say is not None and f" id {unit.line_id}" in unit.say.tail
    if not states_its_id and squeezed(entry.unit.source) == squeezed(unit.source):
        unit = replace(unit, source=entry.unit.source)
    return entry._replace(unit=replace(unit, row=entry.unit.row), spot=speech.spot, other_ids=speech.ids[1:])
