"""Breaks text into rows for engines that would cut it off, or cut its words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from icu4py.breakers import LineBreaker
from wcwidth import wcwidth

from rentl_core.formats.prose import is_unspaced, joiner
from rentl_core.markup.base import Markup, Role, Token
from rentl_core.markup.tokens import pieces

_NEWLINE = re.compile(r"\r\n?|\n")
_LETTERS_OR_CHARACTER = re.compile(r"[A-Za-z]+|.", re.DOTALL)
# Strict rules also keep small kana and the long-vowel mark from starting a row.
_BREAKING_RULES = "en@lb=strict"


@dataclass(frozen=True, slots=True)
class _Glyph:
    """A code, a character, or for speed a run of ASCII letters."""

    spelling: str
    shown: str
    cells: int


@dataclass(frozen=True)
class Wrapper:
    """Widths are in half-width cells."""

    markup: Markup

    def filled_in(self, code: str) -> int:
        """The width of what the game prints for a code."""
        return 0

    def cells(self, text: str) -> int:
        return sum(glyph.cells for glyph in self._glyphs(text))

    def column_after(self, text: str, column: int) -> int:
        for glyph in self._glyphs(text):
            column = 0 if glyph.shown == "\n" else column + glyph.cells
        return column

    def wrap(self, text: str, width: int | None, page_rows: int | None = None) -> list[str]:
        """Breaks between words. Single newlines give way where that saves a page."""
        paragraphs = _NEWLINE.split(text)
        if width is None:
            return paragraphs
        rows = [row for paragraph in paragraphs for row in self.rows(paragraph, width)]
        if page_rows and len(rows) > page_rows and len(paragraphs) > 1:
            run_on = paragraphs[0] + "".join(joiner(before, after) + after for before, after in pairwise(paragraphs))
            tight = list(self.rows(run_on, width))
            if all(paragraphs) and (len(tight) - 1) // page_rows < (len(rows) - 1) // page_rows:
                return tight
        return rows

    def rows(self, paragraph: str, width: int, column: int = 0) -> Iterator[str]:
        """`column` is where the first row starts, after other text."""
        row, follows_text = "", column > 0
        for word in self._words(paragraph):
            cells = _ink(word)
            # A word wider than the window has to be cut.
            for part, ink in [(word, cells)] if cells <= width else ((part, _ink(part)) for part in _cut(word)):
                if ink and column + ink > width and (follows_text or row.strip()):
                    yield row.rstrip(" ")
                    row, column, follows_text = "", 0, False
                for glyph in part:
                    row += glyph.spelling
                    column = 0 if glyph.shown == "\n" else column + glyph.cells
        yield row

    def _words(self, text: str) -> Iterator[list[_Glyph]]:
        """Each with the spaces after it. A code that shows nothing stays with the text that it touches."""
        glyphs = list(self._glyphs(text))
        shown = "".join(glyph.shown for glyph in glyphs)
        breaks = _breaks(shown)
        word: list[_Glyph] = []
        position = 0
        for glyph in glyphs:
            if glyph.cells and position in breaks:
                cut = len(word)
                while shown[position - 1] == " " and not word[cut - 1].shown:
                    cut -= 1
                yield word[:cut]
                word = word[cut:]
            word.append(glyph)
            position += len(glyph.shown)
        yield word

    def _glyphs(self, text: str) -> Iterator[_Glyph]:
        for piece in pieces(text, self.markup.scan(text)):
            if isinstance(piece, str):
                yield from map(_plain, _LETTERS_OR_CHARACTER.findall(piece))
            else:
                yield self._code(piece)

    def _code(self, token: Token) -> _Glyph:
        if token.role in (Role.LITERAL, Role.BREAK):
            shown = self.markup.plain(token.text)
            return _Glyph(token.text, shown, cells_of(shown.strip("\n")))
        cells = self.filled_in(token.text)
        return _Glyph(token.text, "x" if cells else "", cells)


@dataclass(frozen=True, slots=True)
class TextBox:
    """The window that a line is shown in."""

    wrapper: Wrapper
    width: int
    rows: int | None = None


def cells_of(text: str) -> int:
    return len(text) if text.isascii() else sum(max(wcwidth(character), 0) for character in text)


def _breaks(shown: str) -> set[int]:
    """Unicode also allows a break after a hyphen and inside a Korean word, where players take it for a cut."""
    ends = accumulate(map(len, LineBreaker(shown, _BREAKING_RULES)))
    return {end for end in ends if shown[end - 1] in " \n\u200b" or is_unspaced(shown[end - 1 : end + 1])}


@lru_cache(maxsize=20_000)
def _plain(text: str) -> _Glyph:
    return _Glyph(text, text, cells_of(text))


def _cut(word: Sequence[_Glyph]) -> Iterator[list[_Glyph]]:
    for glyph in word:
        yield from ([_plain(letter)] for letter in glyph.shown) if glyph.spelling.isalpha() else [[glyph]]


def _ink(word: Sequence[_Glyph]) -> int:
    """Its width without the spaces at its end, which may hang over the edge."""
    total = inked = 0
    for glyph in word:
        total += glyph.cells
        if glyph.shown not in ("", " "):
            inked = total
    return inked
