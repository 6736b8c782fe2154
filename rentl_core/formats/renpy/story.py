"""All the text in a game's own scripts, with who says it and where."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from rentl_core.formats.renpy.identifiers import Labelled, identify
from rentl_core.formats.renpy.outline import BranchEnd, Choice, Code, Jump, Label, Part, Said, Translated
from rentl_core.formats.renpy.strings import Reach, strings_in
from rentl_core.formats.renpy.syntax import Quoted, Say, Statement, quote, statements
from rentl_core.formats.renpy.units import Place, Unit

_CHARACTER = re.compile(
    r"(?:define(?:\s+-?[0-9]+)?|default|\$)?\s*(?:character\.)?([\w.]+)\s*=\s*[\w.]*Character\s*\(\s*(?:name\s*=\s*)?"
    r"(?:__?\(\s*)?"
)
_HASHED_ID = re.compile(r"(?:(.+)_)?[0-9a-f]{8}(?:_[0-9]+)?")


class Spot(NamedTuple):
    place: Place
    label: str | None = None
    context: str | None = None


class Speech(NamedTuple):
    ids: tuple[str, ...]
    """The first is the line's own; its translation is written under each."""
    unit: Unit
    spot: Spot


@dataclass
class _Heard:
    line: Labelled
    file: str
    choice: str | None


def label_in(line_id: str) -> str | None:
    match = _HASHED_ID.fullmatch(line_id)
    return match and match[1]


def squeezed(text: str) -> str:
    """Engines differ in which whitespace they collapse."""
    return "".join(text.split())


class Story:
    def __init__(self) -> None:
        self.files: set[str] = set()
        self.characters: dict[str, str | None] = {}
        """From variable to name; None for a narrator."""
        self.characters_in_sources: dict[str, str | None] = {}
        self.names: dict[str, Place] = {}
        self.strings: dict[Reach, dict[str, Place]] = {reach: {} for reach in Reach}
        self.unparsed: set[str] = set()
        """Strings in statements that rentl does not know, squeezed. One of the game's own may say them."""
        self.code: list[Code] = []
        self.translated: list[Translated] = []
        """What compiled scripts translate themselves, outside `tl`."""
        self._choices: list[tuple[str, Spot]] = []
        self._heard: list[_Heard] = []
        self._openings: dict[str, _Heard] = {}
        """The first line under each label."""
        self._jumps: list[tuple[str, str | None]] = []
        """Each label that is jumped to, with the choice that leads straight there."""

    def add(self, file: str, outline: Iterable[Part], *, is_compiled: bool) -> None:
        """In the order in which the engine loads the files."""
        self.files.add(file)
        label = choice = None
        for part in outline:
            if isinstance(part, Said):
                self._heard.append(_Heard(Labelled(part, label, is_compiled), file, choice))
                self._openings.setdefault(label or "", self._heard[-1])
                if name := _name_in(part.who):
                    self.names.setdefault(name, Place(file, part.row))
                choice = None
            elif isinstance(part, Code):
                self._note_code(part, file, is_compiled=is_compiled)
            elif isinstance(part, Label):
                label = label if part.name.startswith("_") else part.name.replace(".", "_")
            elif isinstance(part, Choice):
                self._choices.append((part.text, Spot(Place(file, part.row), label, _context(part.remark, None))))
                choice = None if part.is_caption else part.text
            elif isinstance(part, Jump):
                self._jumps.append((part.label.replace(".", "_"), choice))
            elif isinstance(part, BranchEnd):
                choice = None
            else:
                self.translated.append(part)

    def mentions(self, pattern: str) -> bool:
        return any(re.search(pattern, each.statement.code) for each in self.code)

    def choices(self) -> dict[str, Spot]:
        """By the text that the engine looks up, which has been through Python's `%`."""
        percent = "%%" if self.mentions(r"config\.old_substitutions\s*=\s*False") else "%"
        found: dict[str, Spot] = {}
        for text, spot in self._choices:
            found.setdefault(text.replace("%%", percent), spot)
        return found

    def speeches(self, known_ids: Callable[[], Container[str]]) -> list[Speech]:
        ways_in = Counter(label for label, _ in self._jumps)
        for label, choice in self._jumps:
            if choice and ways_in[label] == 1 and label in self._openings:
                self._openings[label].choice = self._openings[label].choice or choice
        speeches: list[Speech] = []
        for ids, heard in zip(identify([each.line for each in self._heard], known_ids), self._heard, strict=True):
            said, place = heard.line.said, Place(heard.file, heard.line.said.row)
            spot = Spot(place, heard.line.label, _context(said.remark, heard.choice))
            speeches.append(Speech(ids, _unit(ids[0], said, place), spot))
        return speeches

    def _note_code(self, code: Code, file: str, *, is_compiled: bool) -> None:
        self.code.append(code)
        if code.language:
            return
        place = Place(file, code.statement.row)
        if character := _character(code.statement):
            variable, name, is_fixed = character
            self.characters[variable] = name
            if not is_compiled:
                self.characters_in_sources[variable] = name
            if name and is_fixed:
                self.names.setdefault(name, place)
        for string in (string for string in code.statement.strings if not string.depth):
            paragraphs = re.split(r"\n\s*\n", string.body)
            self.unparsed.update(squeezed(string._replace(body=each).as_dialogue) for each in paragraphs)
        for text, reach in strings_in(code.statement):
            self.strings[reach].setdefault(text, place)


def _character(statement: Statement) -> tuple[str, str | None, bool] | None:
    """The variable, the name, and whether that is shown as it stands."""
    if "Character" not in statement.code or not (match := _CHARACTER.match(statement.code)):
        return None
    first = statement.strings[0] if statement.strings else None
    if first is None or first.start != statement.start + match.end():
        return (match[1], None, False) if re.match(r"None|\)|\w+\s*=", statement.code[match.end() :]) else None
    return match[1], first.as_python, not re.search(r"DynamicCharacter|dynamic\s*=\s*True", statement.code)


def _name_in(who: str | None) -> str | None:
    """As in `"Guard" "Halt."`."""
    if who is None or not re.fullmatch(r"""[ru]?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""", who):
        return None
    return next(statements(who, "")).strings[0].as_python


def _unit(line_id: str, said: Said, place: Place) -> Unit:
    head, tail, *lead = (re.sub(r"\\?\r?\n\s*", " ", code) for code in (said.head, said.tail, *said.lead))
    quoted, name = quote(said.text, dialogue=True), _name_in(said.who)
    what = Quoted(len(head), len(head) + len(quoted), quoted[1:-1], 0, raw=False)
    say = Say(said.who if name is None else None, name, what, tail)
    return Unit(line_id, said.text, place, say=say, code=(*lead, head + quoted + tail))


def _context(remark: str | None, choice: str | None) -> str | None:
    sentences = [choice and f'Follows the choice "{choice}".', remark and f"The script's comment: {remark}"]
    return " ".join(filter(None, sentences)) or None
