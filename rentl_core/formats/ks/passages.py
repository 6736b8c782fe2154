"""Gathers text into passages: what one translator would take in at once, across rows and inline tags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rentl_core.formats.ks.flavours import Tyrano
from rentl_core.formats.ks.game import Game
from rentl_core.formats.ks.pieces import Kind, Piece
from rentl_core.formats.prose import ends_sentence, joiner

_STYLE = {"font": "resetfont", "nowait": "endnowait", "indent": "endindent"}
_INLINE = frozenset({*_STYLE, *_STYLE.values(), "delay", "resetdelay", "wait", "wc"})
_BRANCH = frozenset({"if", "elsif", "else", "endif", "ignore", "endignore"})
_JUMP = frozenset({"jump", "call", "return", "link", "endlink", "macro", "endmacro", "current", "locate", "iscript"})
_STAGE = ("play", "stop", "chara_mod", "chara_move", "quake", "eval")
_SEPARATING = _BRANCH | _JUMP | {"html", "chara_ptext"}
_OPENING_QUOTES = ("「", "『", "（", "【", "・", "●")


@dataclass(frozen=True)
class Passage:
    pieces: Sequence[Piece]
    gap: Sequence[Piece]
    """All that lies between the passage before and this one."""

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end

    @property
    def text(self) -> str:
        """As one row. The engine shows no break where a row of the file ends."""
        parts: list[str] = []
        last, row_ended = "", False
        for piece in self.pieces:
            # Japanese indents the rows of a quotation, and editors leave spaces after a row's [r].
            is_indent = row_ended and not piece.text.strip("\u3000")
            if piece.kind is Kind.SPACE and (is_indent or parts[-1:] == ["[r]"]):
                continue
            if piece.kind is Kind.TEXT and row_ended:
                parts.append(joiner(last, piece.text))
            if piece.kind in (Kind.TEXT, Kind.SPACE) or piece.tag == "r":
                last, row_ended = " " if piece.tag else piece.text, False
            row_ended |= piece.kind is Kind.ROW_END
            parts.append(piece.text)
        return "".join(parts)

    @property
    def runs_on(self) -> bool:
        """Whether the player sees it straight after the passage before, with no break or space between."""
        return all(_is_unseen(piece) for piece in self.gap)

    @property
    def heading(self) -> str:
        """A speaker's name before it in its row, which plain KAG prints there."""
        row = takewhile(lambda piece: piece.kind is not Kind.ROW_END, reversed(self.gap))
        return "".join(piece.text for piece in row if piece.kind in (Kind.SPEAKER, Kind.MARK))

    @property
    def shares_page(self) -> bool:
        """Whether the passage before is surely still on the screen. A game's own macro may well turn the page."""
        return all(_is_unseen(piece) or piece.tag in ("r", "lr") or piece.kind is Kind.SPACE for piece in self.gap)


def passages(game: Game, pieces: Sequence[Piece]) -> Iterator[Passage]:
    reached = 0
    for first, last in _extents(game, pieces):
        if any(piece.kind is Kind.TEXT for piece in pieces[first : last + 1]):
            first, last = _with_styles(pieces, first, last, reached)
            yield Passage(pieces[first : last + 1], pieces[reached:first])
            reached = last + 1


def _extents(game: Game, pieces: Sequence[Piece]) -> Iterator[tuple[int, int]]:
    """Each runs from one thing that is printed to another, so tags at its ends stay outside."""
    first = last = None
    for index, piece in enumerate(pieces):
        prints = piece.kind is Kind.TAG and (piece.tag == "ruby" or piece.tag in game.printing_tags)
        if piece.kind is not Kind.TEXT and not (prints and not _separates(game, piece)):
            continue
        if first is not None and last is not None and not _continues(game, pieces[last : index + 1]):
            yield first, last
            first = None
        first, last = index if first is None else first, index
    if first is not None and last is not None:
        yield first, last


def _continues(game: Game, stretch: Sequence[Piece]) -> bool:
    before, *between, after = stretch
    if any(_separates(game, piece) for piece in between):
        return False
    if not any(piece.kind is Kind.ROW_END for piece in between):
        return True
    tags = {piece.tag for piece in between if piece.tag}
    if not tags <= _INLINE | {"r"}:
        return False
    starts_anew = after.text.startswith(_OPENING_QUOTES)
    if "r" in tags:
        return not starts_anew
    # Many KAG games show each row of the file as a line, or as a whole page.
    return isinstance(game.flavour, Tyrano) or not (starts_anew or ends_sentence(before.text))


def _separates(game: Game, piece: Piece) -> bool:
    if piece.kind is Kind.TAG:
        is_boundary = piece.tag in _SEPARATING or piece.tag in game.page_ends
        return is_boundary or piece.speaker is not None or any(game.shown_attributes(piece))
    return piece.kind not in (Kind.SPACE, Kind.ROW_END)


def _with_styles(pieces: Sequence[Piece], first: int, last: int, reached: int) -> tuple[int, int]:
    """Takes in the other half of a style that starts or ends inside, so that a translation can move both."""
    for opener, closer in _STYLE.items():
        inside = [piece.tag for piece in pieces[first : last + 1] if piece.tag in (opener, closer)]
        if inside[:1] == [closer] and first > reached and _is_tag(pieces[first - 1], opener):
            first -= 1
        if inside[-1:] == [opener] and last + 1 < len(pieces) and _is_tag(pieces[last + 1], closer):
            last += 1
    return first, last


def _is_tag(piece: Piece, name: str) -> bool:
    return piece.kind is Kind.TAG and piece.tag == name


def _is_unseen(piece: Piece) -> bool:
    if piece.kind in (Kind.TAG, Kind.COMMAND):
        return piece.tag == "l" or piece.tag in _INLINE or piece.tag in _BRANCH or piece.tag.startswith(_STAGE)
    return piece.kind in (Kind.ROW_END, Kind.COMMENT)
