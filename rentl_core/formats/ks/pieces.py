"""Cuts a scenario into text, tags and commands, as the engine's parser does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from rentl_core.formats.ks.flavours import Flavour, Tyrano

_ROW = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_TAG_NAME = re.compile(r"[\[@]\s*([^\s\]]*)")
_CODE_ENDS = {
    # Not in a comment, and not straight before the quote that ends a string.
    start: re.compile(rf"""(?!;)(?:@\s*{end}.*|.*?\[\s*{end}[^\]]*+\](?!["'`]))""")
    for start, end in (("iscript", "endscript"), ("html", "endhtml"))
}
_LOOKS_LIKE_CODE = re.compile(r"""[;{}]\s*(?://.*)?$|^//|^[A-Za-z_$][\w.$\[\]'" ]*(?:[-+]?=|\()""", re.ASCII)


class Kind(Enum):
    TEXT = auto()
    SPACE = auto()
    TAG = auto()
    COMMAND = auto()
    """A tag in its `@` form, which fills a row."""
    ROW_END = auto()
    BLANK_ROW = auto()
    COMMENT = auto()
    LABEL = auto()
    NAME_ROW = auto()
    """Tyrano's `#name`."""
    SPEAKER = auto()
    """The name that a speaker pattern found in text."""
    MARK = auto()
    """The rest of what that pattern matched."""
    CODE = auto()
    UNCLOSED = auto()


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    start: int
    spelling: str
    """With its quotes."""


@dataclass(slots=True)
class Piece:
    kind: Kind
    start: int
    text: str
    starts_row: bool = False
    tag: str = ""
    attributes: list[Attribute] = field(default_factory=list[Attribute])
    speaker: tuple[int, str] | None = None
    """Where a speaker pattern found a name inside this tag, and the name."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def split(text: str, flavour: Flavour, speaker_patterns: Sequence[re.Pattern[str]]) -> list[Piece]:
    cutter = _Cutter(flavour, speaker_patterns)
    return [piece for row in _ROW.finditer(text) if row[0] for piece in cutter.cut(row[1], row.start())]


class _Cutter:
    def __init__(self, flavour: Flavour, speaker_patterns: Sequence[re.Pattern[str]]) -> None:
        self._flavour, self._speaker_patterns = flavour, speaker_patterns
        self._is_tyrano = isinstance(flavour, Tyrano)
        self._in_comment = False
        self._code_end: re.Pattern[str] | None = None
        self._parses_code = False
        """Tyrano's parser takes any row that holds "endscript" for the end, and reads the rest as scenario."""

    def cut(self, whole: str, offset: int) -> list[Piece]:
        row = whole.lstrip(self._flavour.trimmed)
        start = offset + len(whole) - len(row)
        row = row.rstrip() if self._is_tyrano else row
        if self._code_end:
            # Only Tyrano finds a tag in a script's comment.
            if (end := self._code_end.match(row)) and (self._is_tyrano or not row.startswith("//")):
                self._code_end, self._parses_code = None, False
                after = self._text_row(row[end.end() :], start + end.end()) if row[end.end() :].strip() else []
                return [Piece(Kind.CODE, start, end[0]), *self._row_of(after, start, row)]
            if not self._parses_code or (_LOOKS_LIKE_CODE.search(row) and not row.endswith(("[p]", "[l]", "[r]"))):
                self._parses_code |= self._is_tyrano and "endscript" in row
                return [Piece(Kind.CODE, start, row)]
        if self._in_comment or (self._is_tyrano and row == "/*"):
            self._in_comment = row != "*/"
            return [Piece(Kind.COMMENT, start, row)]
        if not row.strip():
            return [Piece(Kind.BLANK_ROW, start, "")]
        kind = {";": Kind.COMMENT, "*": Kind.LABEL, "#": Kind.NAME_ROW if self._is_tyrano else None}.get(row[0])
        if kind:
            return [Piece(kind, start, row)]
        found = next(filter(None, (pattern.search(row) for pattern in self._speaker_patterns)), None)
        pieces = [self._tag(Kind.COMMAND, start, row)] if row[0] == "@" else self._text_row(row, start)
        if found and found["name"]:
            pieces = [part for piece in pieces for part in _with_speaker(piece, found, start)]
        return self._row_of(pieces, start, row)

    def _row_of(self, pieces: Sequence[Piece], start: int, row: str) -> list[Piece]:
        trimmed = [part for piece in pieces for part in _without_edges(piece)]
        if trimmed and trimmed[0].start == start:
            trimmed[0].starts_row = True
        return [*trimmed, Piece(Kind.ROW_END, start + len(row), "")]

    def _text_row(self, row: str, start: int) -> list[Piece]:
        # Tyrano's underscore keeps the spaces after it, and KAG's backslash joins the row to the next.
        position = int(self._is_tyrano and row[0] == "_")
        end = len(row) - int(not self._is_tyrano and row[-1] == "\\")
        pieces: list[Piece] = []
        while position < end:
            if self._code_end and not self._parses_code:
                return [*pieces, *self.cut(row[position:], start + position)]
            match = self._flavour.tag_or_text.match(row, position, end)
            if match is None:
                return [Piece(Kind.UNCLOSED, start, row)]
            at = start + position
            pieces.append(self._tag(Kind.TAG, at, match[0]) if match["tag"] else Piece(Kind.TEXT, at, match[0]))
            position = match.end()
        return pieces

    def _tag(self, kind: Kind, start: int, text: str) -> Piece:
        named = _TAG_NAME.match(text)
        name, name_end = (named[1].lower(), named.end()) if named else ("", 1)
        if name == "iscript" or (name == "html" and self._is_tyrano):
            self._code_end, self._parses_code = _CODE_ENDS[name], False
        found = self._flavour.attribute.finditer(text, name_end, len(text) - (kind is Kind.TAG))
        attributes = [Attribute(match[1].lower(), start + match.start(2), match[2]) for match in found if match[2]]
        return Piece(kind, start, text, tag=name, attributes=attributes)


def _with_speaker(piece: Piece, found: re.Match[str], row_start: int) -> Iterator[Piece]:
    name_start, name_end = (row_start + position for position in found.span("name"))
    holds_name = piece.start <= name_start and name_end <= piece.end
    if piece.kind is not Kind.TEXT or not holds_name:
        piece.speaker = (name_start, found["name"]) if holds_name else None
        yield piece
        return
    first, last = max(piece.start, row_start + found.start()), min(piece.end, row_start + found.end())
    for kind, start, end in (
        (Kind.TEXT, piece.start, first),
        (Kind.MARK, first, name_start),
        (Kind.SPEAKER, name_start, name_end),
        (Kind.MARK, name_end, last),
        (Kind.TEXT, last, piece.end),
    ):
        if start < end:
            yield Piece(kind, start, piece.text[start - piece.start : end - piece.start])


def _without_edges(piece: Piece) -> Iterator[Piece]:
    core = piece.text.strip()
    if piece.kind is not Kind.TEXT or core == piece.text:
        yield piece
        return
    before, _, after = piece.text.partition(core) if core else (piece.text, "", "")
    start = piece.start
    for kind, text in ((Kind.SPACE, before), (Kind.TEXT, core), (Kind.SPACE, after)):
        if text:
            yield Piece(kind, start, text)
        start += len(text)
