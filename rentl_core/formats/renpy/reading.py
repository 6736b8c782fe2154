"""Turns a catalogue into lines: the story in order, with its choices in place, and then the interface."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from rentl_core.formats.renpy.catalogue import Catalogue, Entry
from rentl_core.formats.renpy.story import label_in
from rentl_core.formats.renpy.units import Place, Unit
from rentl_schemas.lines import Line, LineKind, Script, Skipped

DIALOGUE_MARKUP, STRING_MARKUP = "renpy", "renpy_string"
_NARRATORS = {"narrator", "centered", "vcentered", "nvl_narrator", "adv", "nvl"}


class _Placed(NamedTuple):
    entry: Entry
    kind: LineKind
    place: Place
    label: str | None
    text: str


class Reading:
    def __init__(self, catalogue: Catalogue, *, keep_names: bool, keep_existing: bool) -> None:
        self._catalogue, self._story = catalogue, catalogue.game.story
        self._keep_names = keep_names
        self._skipped: list[Skipped] = []
        self._held = {
            code: {unit.line_id: unit for _, unit in folder.units()}
            for code, folder in catalogue.own.items()
            if keep_existing
        }
        says = [(entry, entry.unit.say) for entry in catalogue.entries.values() if entry.unit.say]
        self._names = {*self._story.names, *(say.name for _, say in says if say.name)}
        self._story_starts: dict[str, int] = {}
        for file, row in sorted((entry.unit.place for entry, _ in says if entry.unit.place), reverse=True):
            self._story_starts[file] = row

    def script(self) -> Script:
        lines = list(self._lines(sorted(self._placed(), key=self._order)))
        self._note_what_has_no_source()
        self._note_what_has_no_block(lines)
        problems = [*self._catalogue.game.problems, *self._catalogue.problems()]
        return Script(lines=lines, skipped=self._skipped, problems=problems)

    def _placed(self) -> Iterator[_Placed]:
        for entry in self._catalogue.entries.values():
            unit = entry.unit
            place = unit.place or Place(entry.inner_name, 0)
            if not unit.source:
                continue
            if unit.say and self._story.has_lost(unit):
                self._skip(entry, "The game's script no longer has this line.")
            elif unit.say and (spot := self._story.find(unit)):
                yield _Placed(entry, LineKind.DIALOGUE, spot.place, label_in(unit.line_id) or spot.label, spot.text)
            elif unit.say:
                yield _Placed(entry, LineKind.DIALOGUE, place, label_in(unit.line_id), unit.source)
            elif unit.source in self._names and self._keep_names:
                self._skip(entry, 'It is a name, and speaker_names is "keep".')
            elif unit.source in self._names:
                yield _Placed(entry, LineKind.NAME, place, None, unit.source)
            elif spot := self._story.choices.get(unit.source):
                yield _Placed(entry, LineKind.CHOICE, spot.place, spot.label, unit.source)
            else:
                # Without the script, a string among dialogue is most likely a choice.
                among_dialogue = place.row > self._story_starts.get(place.file, place.row)
                is_choice = among_dialogue and place.file not in self._story.files
                yield _Placed(entry, LineKind.CHOICE if is_choice else LineKind.INTERFACE, place, None, unit.source)

    @staticmethod
    def _order(placed: _Placed) -> tuple[int, bool, bool, Place]:
        rank = {LineKind.NAME: 0, LineKind.INTERFACE: 2}.get(placed.kind, 1)
        return rank, placed.place.file.startswith("renpy/"), placed.place.file != "script.rpy", placed.place

    def _lines(self, ordered: list[_Placed]) -> Iterator[Line]:
        scene = speaker = file = None
        for entry, kind, place, label, text in ordered:
            unit = entry.unit
            if place.file != file:
                file, scene, speaker = place.file, PurePosixPath(place.file).stem, None
            scene = label or scene
            in_story = kind in (LineKind.DIALOGUE, LineKind.CHOICE)
            extends = unit.say is not None and unit.say.who == "extend"
            if unit.say and not extends:
                speaker = self._speaker(unit.say.who) or unit.say.name
            wanted = [code for code in self._catalogue.identifiers if self._needs(code, unit)]
            if not wanted:
                self._skip(entry, "A translator has taken this line out, or translated it outside tl.")
                continue
            yield Line(
                line_id=unit.line_id,
                text=text,
                scene_id=scene if in_story else None,
                speaker=speaker if unit.say else None,
                note="Continues the line before it, in the same text box." if extends else _note(unit),
                kind=kind,
                file=entry.file,
                markup=DIALOGUE_MARKUP if unit.say else STRING_MARKUP,
                existing=self._existing(unit) or None,
                only_languages=tuple(wanted) if len(wanted) < len(self._catalogue.identifiers) else None,
            )

    def _speaker(self, who: str | None) -> str | None:
        return None if who is None else self._story.characters.get(who, None if who in _NARRATORS else who) or None

    def _needs(self, code: str, unit: Unit) -> bool:
        if (self._catalogue.identifiers[code], unit.line_id) in self._catalogue.game.defined_in_scripts:
            return False
        own = self._held.get(code, {}).get(unit.line_id)
        return own is None or own.current is not None

    def _existing(self, unit: Unit) -> dict[str, str]:
        held = {code: units[unit.line_id] for code, units in self._held.items() if unit.line_id in units}
        return {code: own.current for code, own in held.items() if own.current and own.current != own.source}

    def _note_what_has_no_source(self) -> None:
        for folder in self._catalogue.folders:
            for file in folder.files:
                for block in file.blocks:
                    if block.lacks_its_source:
                        reason = "The block has no comment that gives its source text."
                        where = f"line {block.head.row}"
                        self._skipped.append(Skipped(file=file.name, where=where, text=block.head.code, reason=reason))
        listed = {entry.unit.source for entry in self._catalogue.entries.values() if entry.unit.say is None}
        for entry in self._catalogue.entries.values():
            if entry.unit.say and (name := entry.unit.say.name) and name not in listed:
                listed.add(name)
                reason = "The name is not among the strings. With the game's folder as input, it is added to them."
                self._skip(entry, reason, name)

    def _note_what_has_no_block(self, lines: list[Line]) -> None:
        reason = "It is newer than the translation files. Have Ren'Py generate them again."
        texts = [*(line.text for line in lines), *(entry.unit.source for entry in self._catalogue.entries.values())]
        for (file, row), _, text in self._story.not_among(texts):
            self._skipped.append(Skipped(file=file, where=f"line {row}", text=text, reason=reason))

    def _skip(self, entry: Entry, reason: str, text: str | None = None) -> None:
        row = entry.unit.row or (entry.unit.place.row if entry.unit.place else 0)
        self._skipped.append(
            Skipped(file=entry.file, where=f"line {row}", text=text or entry.unit.source, reason=reason)
        )


def _note(unit: Unit) -> str | None:
    """`{#...}` tells equal strings apart, and a model sees only its mask."""
    _, opened, rest = unit.source.partition("{#")
    return f"Context: {rest.partition('}')[0]}" if opened else None
