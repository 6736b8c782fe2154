"""A translation file's blocks, and the text in them."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rentl_core.files.errors import BadFile
from rentl_core.formats.renpy.syntax import Say, Statement, quote, say_in, statements

_HEADER = re.compile(r"translate\s+(?P<language>\w+)\s+(?P<name>[\w.]+)\s*:$")
_SWALLOWED = re.compile(r'\n(?:translate \w+ \w+:|\s+(?:old|new) "?$)')
_PLACE = re.compile(r"#\s*(\S.*\.(?:rpym?|py)):([0-9]{1,9})$")
_GOES_WITH_SAY = re.compile(r"(?:voice|nvl)\s")
_REGENERATE = "Mend it, or have Ren'Py generate the file again."


class Place(NamedTuple):
    file: str
    """From the folder `game`; the engine's own files start with `renpy/`."""
    row: int


@dataclass(frozen=True)
class Unit:
    """One source text, and what its file holds for it now."""

    line_id: str
    source: str
    place: Place | None
    row: int = 0
    current: str | None = ""
    """None where a translator has taken the line out."""
    text_span: tuple[int, int] | None = None
    """The one string to replace. None where a translator has split the line or taken it out."""
    body_span: tuple[int, int] = (0, 0)
    start: int = 0
    """Where a string's `old` begins."""
    say: Say | None = None
    """The source's statement. None for a string."""
    code: tuple[str, ...] = ()
    """The source's statements, of which the say is the last."""

    def quoted(self, text: str) -> str:
        return quote(text, dialogue=self.say is not None)

    def statements_for(self, text: str) -> list[str]:
        if self.say is None:
            return [f"new {self.quoted(text)}"]
        return [*self.code[:-1], self.code[-1][: self.say.what.start] + self.quoted(text) + self.say.tail]


@dataclass
class Block:
    """A statement at the margin, and all that is indented under it."""

    head: Statement
    place: Place | None
    body: list[Statement] = field(default_factory=list[Statement])
    units: list[Unit] = field(default_factory=list[Unit])

    def __post_init__(self) -> None:
        self.header = _HEADER.match(self.head.code)

    @property
    def language(self) -> str | None:
        return self.header["language"] if self.header else None

    @property
    def name(self) -> str | None:
        return self.header["name"] if self.header else None

    @property
    def lacks_its_source(self) -> bool:
        return self.name not in (None, "python") and not self.units and bool(_says(self.body))

    def take_source(self, unit: Unit) -> None:
        """For a block of dialogue that has no comment with its source: `unit` is its line in the script."""
        live = [statement for statement in self.body if not statement.is_comment]
        self.units.append(_as_translated(replace(unit, line_id=self.name or ""), self, live))

    @property
    def end(self) -> int:
        return next(statement for statement in reversed([self.head, *self.body]) if not statement.is_comment).end


def string_id(source: str) -> str:
    return "string_" + hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()[:12]


def read_blocks(text: str, file: str) -> list[Block]:
    blocks: list[Block] = []
    place = None
    for statement in statements(text, file):
        if not statement.indent and not statement.is_comment:
            blocks.append(Block(statement, place))
            place = None
            continue
        if not statement.indent:
            place = _place(statement) or place
        if blocks and not statement.is_comment and not blocks[-1].head.code.endswith(":"):
            message = "An indented line follows this one, which opens no block."
            raise BadFile(file, message, "Mend it; Ren'Py refuses it too.", blocks[-1].head.row)
        if blocks:
            blocks[-1].body.append(statement)
        if blocks and blocks[-1].header and any(_SWALLOWED.search(string.body) for string in statement.strings):
            raise BadFile(file, "A string is never closed.", _REGENERATE, statement.row)
    for block in blocks:
        if block.header and block.header["name"] != "python":
            name = block.header["name"]
            block.units += _strings(block, file) if name == "strings" else _dialogue(block, name, file)
    return blocks


def _place(comment: Statement) -> Place | None:
    match = _PLACE.match(comment.code)
    return match and Place(match[1].replace("\\", "/").removeprefix("game/"), int(match[2]))


def _says(body: Sequence[Statement]) -> list[Say]:
    return [say for statement in body if (say := say_in(statement))]


def _strings(block: Block, file: str) -> Iterator[Unit]:
    place: Place | None = None
    old: Statement | None = None
    for statement in block.body:
        if statement.is_comment:
            place = _place(statement) or place
            continue
        expected = "new" if old else "old"
        if not statement.code.startswith(expected) or not statement.strings:
            raise BadFile(file, f"Expected `{expected}` and a string.", _REGENERATE, statement.row)
        if old is None:
            old = statement
            continue
        source, current = ("".join(string.as_python for string in each.strings) for each in (old, statement))
        span = statement.strings[0].start, statement.strings[-1].end
        yield Unit(
            string_id(source), source, place, old.row, current, span, (statement.start, statement.end), old.start
        )
        place = old = None
    if old:
        raise BadFile(file, "This `old` has no `new`.", _REGENERATE, old.row)


def _dialogue(block: Block, name: str, file: str) -> Iterator[Unit]:
    live = [statement for statement in block.body if not statement.is_comment]
    if not live:
        raise BadFile(file, "This block has no statement.", _REGENERATE, block.head.row)
    for statement in live:
        if sum(not string.depth for string in statement.strings) > 1 and _is_misquoted(statement):
            raise BadFile(file, "A quote inside this line is not escaped.", 'Write it as \\".', statement.row)
    says = _says(live)
    comments = [statement.code[1:].strip() for statement in block.body if statement.start < live[0].start]
    sources = [(index, say) for index, comment in enumerate(comments) if (say := _commented_say(comment))]
    if not sources:
        return
    # A translator's remark can look like dialogue, but seldom has the same speaker.
    index, say = next((each for each in sources if says and each[1].who == says[0].who), sources[0])
    kept = {statement.code for statement in live}
    code = [comment for comment in comments[:index] if comment in kept or _GOES_WITH_SAY.match(comment)]
    yield _as_translated(
        Unit(name, say.what.as_dialogue, block.place, say=say, code=(*code, comments[index])), block, live
    )


def _as_translated(unit: Unit, block: Block, live: Sequence[Statement]) -> Unit:
    says = _says(live)
    return replace(
        unit,
        row=block.head.row,
        current="\n".join(each.what.as_dialogue for each in says) if says else None,
        text_span=(says[0].what.start, says[0].what.end) if len(says) == 1 else None,
        body_span=(live[0].start, live[-1].end),
    )


def _is_misquoted(statement: Statement) -> bool:
    """As in `e "Say "hi" now"`, which the engine reads as something else or not at all."""
    first = statement.strings[0]
    beginning = statement._replace(code=statement.code[: first.end - statement.start], strings=[first])
    return say_in(statement) is None and say_in(beginning) is not None


def _commented_say(comment: str) -> Say | None:
    try:
        return next(map(say_in, statements(comment, "")), None)
    except BadFile:
        return None
