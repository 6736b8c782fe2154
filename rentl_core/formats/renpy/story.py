"""What the game's own scripts tell about its lines: who speaks, where, and whether they are still there."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rentl_core.formats.renpy.syntax import Quoted, Statement, say_in
from rentl_core.formats.renpy.units import Block, Place, Unit

_LABEL = re.compile(r"(?:label|menu)\s+([\w.]+)")
_HOLDS_STORY = re.compile(r"(?:label|menu|if|elif|else|while)\b|[\"']")
_MENU = re.compile(r"menu\b.*:$", re.DOTALL)
_CHARACTER = re.compile(
    r"(?:define(?:\s+-?[0-9]+)?|default|\$)?\s*(?:character\.)?([\w.]+)\s*=\s*[\w.]*Character\s*\(\s*(?:name\s*=\s*)?"
    r"(?:__?\(\s*)?"
)
_ID_CLAUSE = re.compile(r"\bid\s+(\w+)")
_HASHED_ID = re.compile(r"(?:(.+)_)?[0-9a-f]{8}(?:_[0-9]+)?")


class Spot(NamedTuple):
    place: Place
    label: str | None
    text: str


def label_in(line_id: str) -> str | None:
    match = _HASHED_ID.fullmatch(line_id)
    return match and match[1]


def _key(text: str) -> str:
    """Engines differ in which whitespace they collapse."""
    return "".join(text.split())


class Story:
    def __init__(self) -> None:
        self.files: set[str] = set()
        self.characters: dict[str, str | None] = {}
        """From variable to name; None for a narrator."""
        self.names: dict[str, Place] = {}
        self.choices: dict[str, Spot] = {}
        self._says: list[tuple[str | None, Spot]] = []
        self._with_id: dict[str, Spot] = {}
        self._spots: defaultdict[tuple[str, str | None], deque[Spot]] = defaultdict(deque)
        self._anywhere: dict[str, Spot] = {}

    def add(self, file: str, blocks: Iterable[Block]) -> None:
        self.files.add(file)
        label = None
        menus: list[list[int]] = []  # For each open menu: its indent, then that of its choices.
        code_indent: int | None = None  # Of an open screen, image or Python block, whose strings are not dialogue.
        for statement in _code_of(blocks):
            if code_indent is None or statement.indent <= code_indent:
                opens_code = statement.code.endswith(":") and not _HOLDS_STORY.match(statement.code)
                code_indent = statement.indent if opens_code else None
            while menus and statement.indent <= menus[-1][0]:
                menus.pop()
            if menus and len(menus[-1]) == 1:
                menus[-1].append(statement.indent)
            if (named := _LABEL.match(statement.code)) and not named[1].startswith("_"):
                label = (label or "").partition(".")[0] + named[1] if named[1].startswith(".") else named[1]
            place, scene = Place(file, statement.row), label and label.replace(".", "_")
            self._note_character(statement, place)
            in_menu = bool(menus) and statement.indent == menus[-1][1]
            self._note_text(statement, place, scene, in_menu=in_menu)
            if code_indent is None and not in_menu and (say := say_in(statement)) and "\n" not in say.what.body:
                self._says.append((say.who, Spot(place, scene, say.what.as_dialogue)))
            if _MENU.match(statement.code):
                menus.append([statement.indent])

    def find(self, unit: Unit) -> Spot | None:
        """Where a line of dialogue stands now. Ask once for each line: equal lines get their spots in turn."""
        if spot := self._with_id.get(unit.line_id):
            return spot
        key = _key(unit.source)
        spots = self._spots.get((key, label_in(unit.line_id)))
        spot = spots.popleft() if spots else self._anywhere.get(key)
        return spot and spot._replace(text=unit.source)

    def has_lost(self, unit: Unit) -> bool:
        """True only where that is certain: its script is here, and no script holds its text."""
        return (
            unit.place is not None
            and unit.place.file in self.files
            and unit.line_id not in self._with_id
            and _key(unit.source) not in self._anywhere
            and "_m1_" not in unit.source  # The engine's respelling of [__private] names.
        )

    def not_among(self, texts: Iterable[str]) -> list[Spot]:
        """The dialogue and choices that translation files with these texts have yet to hear of."""
        known = set(map(_key, texts))
        said = [spot for who, spot in self._says if who is None or who in self.characters]
        return [spot for spot in (*said, *self.choices.values()) if spot.text.strip() and _key(spot.text) not in known]

    def _note_character(self, statement: Statement, place: Place) -> None:
        if "Character" not in statement.code or not (match := _CHARACTER.match(statement.code)):
            return
        first = statement.strings[0] if statement.strings else None
        if first is None or first.start != statement.start + match.end():
            if re.match(r"None|\)|\w+\s*=", statement.code[match.end() :]):
                self.characters[match[1]] = None
        elif re.search(r"DynamicCharacter|dynamic\s*=\s*True", statement.code):
            self.characters[match[1]] = first.as_python
        else:
            self.characters[match[1]] = first.as_python
            self.names.setdefault(first.as_python, place)

    def _note_text(self, statement: Statement, place: Place, label: str | None, *, in_menu: bool) -> None:
        outer = [string for string in statement.strings if not string.depth]
        if not outer:
            return
        say = say_in(statement)
        if in_menu and outer[0].start == statement.start and not (say and say.name):
            self.choices.setdefault(outer[0].as_dialogue, Spot(place, label, outer[0].as_dialogue))
        if say and say.name:
            self.names.setdefault(say.name, place)
        if say and (clause := _ID_CLAUSE.search(say.tail)):
            self._with_id[clause[1]] = Spot(place, label, say.what.as_dialogue)
        for string in outer:
            for offset, text in _readings(string):
                spot = Spot(Place(place.file, place.row + offset), label, text)
                self._spots[_key(text), label].append(spot)
                self._anywhere.setdefault(_key(text), spot)


def _code_of(blocks: Iterable[Block]) -> Iterator[Statement]:
    for block in blocks:
        if not block.header:
            yield from (statement for statement in (block.head, *block.body) if not statement.is_comment)


def _readings(string: Quoted) -> Iterator[tuple[int, str]]:
    """The string, and each line of dialogue that it would hold as a monologue, with its distance in rows."""
    yield 0, string.as_dialogue
    if "\n" in string.body:
        for part in (r"(?:.*\S.*\n?)+", r".*\S.*"):
            offset = position = 0
            for match in re.finditer(f"(?m)^{part}", string.body):
                offset, position = offset + string.body.count("\n", position, match.start()), match.start()
                yield offset, string._replace(body=match[0].strip()).as_dialogue
