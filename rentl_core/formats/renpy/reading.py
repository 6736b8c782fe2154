"""Turns a catalogue into lines: the story in order, with its choices in place, and then the interface."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from rentl_core.formats.earlier import with_earlier
from rentl_core.formats.renpy import dates, engine_strings
from rentl_core.formats.renpy.catalogue import Catalogue, Entry
from rentl_core.formats.renpy.options import SETTING
from rentl_core.formats.renpy.story import label_in
from rentl_core.formats.renpy.strings import Reach
from rentl_core.formats.renpy.units import Place, Unit, string_id
from rentl_schemas.knowledge import Correction
from rentl_schemas.lines import Line, LineKind, Problem, Script, Skipped

DIALOGUE_MARKUP, STRING_MARKUP = "renpy", "renpy_string"
_NARRATORS = {"narrator", "centered", "vcentered", "nvl_narrator", "adv", "nvl"}
_UNREACHED = {
    Reach.SHOWN: 'A screen shows it, but it has no _(). With unmarked_text = "screens" it is translated.',
    Reach.STORED: 'It is a string in Python code. With unmarked_text = "all" it is translated where it is shown whole.',
    Reach.BUILT: "The game's code builds a text from it, which no translation file can reach.",
}


class _Placed(NamedTuple):
    entry: Entry
    kind: LineKind
    place: Place
    label: str | None


class Reading:
    def __init__(self, catalogue: Catalogue, *, keep_names: bool) -> None:
        self._catalogue, self._game, self._story = catalogue, catalogue.game, catalogue.game.story
        self._options, self._keep_names = catalogue.options, keep_names
        self._skipped: list[Skipped] = []
        self._held = {code: self._translations_into(code) for code in catalogue.identifiers}
        says = [(entry, entry.unit.say) for entry in catalogue.entries.values() if entry.unit.say]
        self._names = {*self._story.names, *(say.name for _, say in says if say.name)}
        self._story_starts: dict[str, int] = {}
        for file, row in sorted((entry.unit.place for entry, _ in says if entry.unit.place), reverse=True):
            self._story_starts[file] = row
        # Beside the engine's files, a compiled script's speakers keep their variables: lines were paid for with those.
        self._characters = self._story.characters_in_sources if self._game.has_engines_files else self._story.characters

    def script(self) -> Script:
        lines = list(self._lines(sorted(self._placed(), key=self._order)))
        if self._options.keep_existing and (left_behind := list(self._left_behind())):
            lines = with_earlier(lines, left_behind)
        for entry in self._catalogue.lost.values():
            self._skip(entry, "The game's script no longer has this line.")
        self._note_what_has_no_source()
        self._note_what_is_unmarked()
        problems = [*self._game.problems, *self._catalogue.problems()]
        unreadable = [
            Problem(
                file=file,
                code="parse_error",
                message=f"It cannot be read: {cause}. Get the game again, or its scripts from its maker. "
                f"If the file holds no text, name it in {SETTING}.exclude_files.",
            )
            for file, cause in self._game.unreadable.items()
        ]
        if self._game.has_engines_files:  # They stand in for the scripts.
            attention = [f"Some of the game's text may be missing. {each}" for each in unreadable]
            return Script(lines=lines, skipped=self._skipped, problems=problems, attention=attention)
        return Script(lines=lines, skipped=self._skipped, problems=[*unreadable, *problems])

    def _translations_into(self, code: str) -> dict[str, str | None]:
        """By line, what the game has for it, unless that only copies the source."""
        entries, shipped = self._catalogue.entries, self._game.shipped(self._catalogue.identifiers[code]).texts
        if not self._options.keep_existing:
            return {}
        held = {
            key: text for key, text in shipped.items() if key in entries and text not in ("", entries[key].unit.source)
        }
        return held | {
            key: unit.current
            for key, unit in self._catalogue.held(code).items()
            if unit.current not in ("", unit.source)
        }

    def _left_behind(self) -> Iterator[Correction]:
        """People's translations of lines that have since been reworded."""
        for code, folder in self._catalogue.own.items():
            says = [unit for _, unit in folder.units() if unit.say]
            # Without the script, a later block for the same place shows that the engine has replaced a line.
            last_at = {unit.place: unit for unit in says if unit.place and unit.place.file not in self._story.files}
            for unit in (unit for unit in says if unit.current and unit.current != unit.source):
                is_replaced = unit.place is not None and last_at.get(unit.place, unit) is not unit
                if unit.say and (is_replaced or self._catalogue.line_of(folder, unit) not in self._catalogue.entries):
                    scene, speaker = label_in(unit.line_id), self._speaker(unit.say.who) or unit.say.name
                    yield Correction(
                        language=code, scene=scene, speaker=speaker, source=unit.source, text=unit.current or ""
                    )

    def _placed(self) -> Iterator[_Placed]:
        for entry in self._catalogue.entries.values():
            unit, spot = entry.unit, entry.spot
            place = unit.place or Place(entry.inner_name, 0)
            if not unit.source:
                continue
            if unit.say:
                yield _Placed(entry, LineKind.DIALOGUE, place, label_in(unit.line_id) or (spot and spot.label))
            elif unit.source in self._names and self._keep_names:
                self._skip(entry, 'It is a name, and speaker_names is "keep".')
            elif unit.source in self._names:
                yield _Placed(entry, LineKind.NAME, place, None)
            elif spot:
                yield _Placed(entry, LineKind.CHOICE, spot.place, spot.label)
            else:
                # Without the script, a string among dialogue is most likely a choice.
                among_dialogue = place.row > self._story_starts.get(place.file, place.row)
                is_choice = among_dialogue and place.file not in self._story.files
                yield _Placed(entry, LineKind.CHOICE if is_choice else LineKind.INTERFACE, place, None)

    @staticmethod
    def _order(placed: _Placed) -> tuple[int, bool, bool, Place]:
        rank = {LineKind.NAME: 0, LineKind.INTERFACE: 2}.get(placed.kind, 1)
        return rank, placed.place.file.startswith("renpy/"), placed.place.file != "script.rpy", placed.place

    def _lines(self, ordered: list[_Placed]) -> Iterator[Line]:
        scene = speaker = file = None
        for placed in ordered:
            entry, kind, place, label = placed
            unit = entry.unit
            if place.file != file:
                file, scene, speaker = place.file, PurePosixPath(place.file).stem, None
            scene = label or scene
            scene_id = scene if kind in (LineKind.DIALOGUE, LineKind.CHOICE) else None
            extends = unit.say is not None and unit.say.who == "extend"
            if unit.say and not extends:
                speaker = self._speaker(unit.say.who) or unit.say.name
            wanted = [code for code in self._catalogue.identifiers if self._needs(code, unit)]
            if reason := self._why_left_out(placed, scene_id, wanted):
                self._skip(entry, reason)
            if reason or not wanted:
                continue
            existing = {code: text for code, held in self._held.items() if (text := held.get(unit.line_id))}
            if kind is LineKind.INTERFACE and dates.is_date_format(unit.source):
                self._note_date_format(entry, [code for code in wanted if code not in existing])
            yield Line(
                line_id=unit.line_id,
                text=unit.source,
                scene_id=scene_id,
                speaker=speaker if unit.say else None,
                note="Continues the line before it, in the same text box." if extends else _note(unit),
                context=self._context(entry, speaker),
                kind=kind,
                file=entry.file,
                markup=DIALOGUE_MARKUP if unit.say else STRING_MARKUP,
                existing=existing or None,
                only_languages=tuple(wanted) if len(wanted) < len(self._catalogue.identifiers) else None,
            )

    def _why_left_out(self, placed: _Placed, scene: str | None, wanted: list[str]) -> str | None:
        entry, kind, place, _ = placed
        if not wanted and place != engine_strings.PLACE:
            return "A translator has taken this line out, or translated it outside tl."
        if self._options.exclude_files and any(
            map(self._options.excludes_file, (place.file, entry.inner_name, entry.file))
        ):
            return "Its file is among exclude_files."
        if self._options.excludes_scene(scene):
            return "Its scene is among exclude_scenes."
        if kind is LineKind.INTERFACE and not self._options.developer_strings and self._is_for_developers(entry, place):
            return "It belongs to the engine's tools for developers. With developer_strings = true it is translated."
        return None

    def _is_for_developers(self, entry: Entry, place: Place) -> bool:
        """A string is listed once, so the game may use one that the list gives to a tool."""
        is_the_games = any(entry.unit.source in strings for strings in self._story.strings.values())
        return engine_strings.is_for_developers(place) and not is_the_games

    def _speaker(self, who: str | None) -> str | None:
        return None if who is None else self._characters.get(who, None if who in _NARRATORS else who) or None

    def _context(self, entry: Entry, speaker: str | None) -> str | None:
        who = entry.unit.say and entry.unit.say.who
        name = self._story.characters.get(who) if who and who == speaker else None
        introduction = f"The speaker is {name}." if name and name != speaker else None
        return " ".join(filter(None, [introduction, entry.spot and entry.spot.context])) or None

    def _needs(self, code: str, unit: Unit) -> bool:
        if (self._catalogue.identifiers[code], unit.line_id) in self._game.defined_elsewhere:
            return False
        if unit.place == engine_strings.PLACE and code.partition("-")[0] == "en":
            return False
        return self._held[code].get(unit.line_id, "") is not None

    def _note_date_format(self, entry: Entry, codes: list[str]) -> None:
        if codes:
            usual = "".join(f" Usual in {code}: {pattern}." for code in codes if (pattern := dates.customary(code)))
            self._skip(entry, f"It is a date format, and keeps its order unless a correction gives another.{usual}")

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

    def _note_what_is_unmarked(self) -> None:
        for reach, reason in _UNREACHED.items():
            for text, (file, row) in self._story.strings[reach].items():
                if string_id(text) not in self._catalogue.entries and not self._options.excludes_file(file):
                    whole = text.encode(errors="replace").decode()
                    self._skipped.append(
                        Skipped(file=self._game.prefix + file, where=f"line {row}", text=whole, reason=reason)
                    )

    def _skip(self, entry: Entry, reason: str, text: str | None = None) -> None:
        row = entry.unit.row or (entry.unit.place.row if entry.unit.place else 0)
        self._skipped.append(
            Skipped(file=entry.file, where=f"line {row}", text=text or entry.unit.source, reason=reason)
        )


def _note(unit: Unit) -> str | None:
    """`{#...}` tells equal strings apart, and a model sees only its mask."""
    _, opened, rest = unit.source.partition("{#")
    return f"Context: {rest.partition('}')[0]}" if opened else None
