"""The engine never wraps text, so writers break rows by hand. This undoes their breaks and makes new ones."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from wcwidth import wcwidth

from rentl_core.formats.prose import CJK, ends_sentence, joiner
from rentl_core.markup.base import Markup, Role, Token
from rentl_core.markup.tokens import pieces

# Fixed, not the window's width: changing that option must not change what is translated.
_FULL_ROW_CELLS = 24
_OWN_ROW = re.compile(r"[\s]*(?:[-*•・●○■□◆◇★☆※→▶「『【]|[0-9０-９]{1,2}[.)．）:：](?![0-9])|[^\s:：]{1,16}[:：])")
_RUNS_ON = re.compile(r"[,、，はがをにへとでものてやし]$")
_NEWLINE = re.compile(r"\r\n?|\n")
_NEVER_FIRST = frozenset("、。，．,.!?！？:;：；)]}）」』】〉》»”’…‥ー～〜・々ぁぃぅぇぉっゃゅょァィゥェォッャュョ")
_NEVER_LAST = frozenset("([{（「『【〈《«“‘¿¡")
_BREAKS_ANYWHERE = re.compile(f"[{CJK}]")
_LETTERS_OR_CHARACTER = re.compile(r"[A-Za-z]+|.", re.DOTALL)
# What the game will put in is unknown, so these are typical sizes. An icon is 32 pixels and a margin.
_FILLED_IN_CELLS = {"V": 4, "N": 8, "P": 8, "G": 2, "I": 3}
_FILLED_IN = re.compile(r"\\(G|[VNPI](?=\[))(?:\[([0-9]{1,5})\])?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Glyph:
    """A code, a character, or for speed a run of ASCII letters."""

    spelling: str
    shown: str
    cells: int


@dataclass(frozen=True)
class Ruler:
    markup: Markup
    actor_names: Mapping[int, str]

    def cells(self, text: str) -> int:
        return sum(glyph.cells for glyph in self._glyphs(text))

    def unwrap(self, rows: Sequence[str]) -> str:
        """Joins rows that were broken only to fit. A break that seems meant stays, as a newline."""
        text = rows[0]
        for row, following in pairwise(rows):
            before, after = self.markup.plain(row), self.markup.plain(following)
            if _is_meant(before, after):
                text += "\n" + following
            else:
                # Japanese indents the rows of a quotation.
                text += joiner(before, after.lstrip("\u3000")) + following.lstrip("\u3000")
        return text

    def wrap(self, text: str, width: int | None, page_rows: int | None = None) -> list[str]:
        """Breaks between words. Single newlines give way where that saves a page."""
        paragraphs = _NEWLINE.split(text)
        if width is None:
            return paragraphs
        rows = [row for paragraph in paragraphs for row in self._rows(paragraph, width)]
        if page_rows and len(rows) > page_rows and len(paragraphs) > 1:
            run_on = paragraphs[0] + "".join(joiner(before, after) + after for before, after in pairwise(paragraphs))
            tight = list(self._rows(run_on, width))
            if all(paragraphs) and (len(tight) - 1) // page_rows < (len(rows) - 1) // page_rows:
                return tight
        return rows

    def _rows(self, paragraph: str, width: int) -> Iterator[str]:
        row, used = "", 0
        for word in self._words(paragraph):
            cells = _ink(word)
            # A word wider than the window has to be cut; so does Thai, which has no spaces to break at.
            for part, ink in [(word, cells)] if cells <= width else ((part, _ink(part)) for part in _cut(word)):
                if ink and used + ink > width and row.strip():
                    yield row.rstrip(" ")
                    row, used = "", 0
                for glyph in part:
                    row += glyph.spelling
                    used = 0 if glyph.shown == "\n" else used + glyph.cells
        yield row

    def _words(self, text: str) -> Iterator[list[_Glyph]]:
        """Each with the spaces after it. A code that shows nothing stays with the text that it touches."""
        word: list[_Glyph] = []
        last = ink = ""
        for glyph in self._glyphs(text):
            if glyph.cells and last and _may_break(ink, last, glyph.shown[0]):
                cut = len(word)
                while last == " " and not word[cut - 1].shown:
                    cut -= 1
                yield word[:cut]
                word = word[cut:]
            word.append(glyph)
            last = glyph.shown[:1] or last
            ink = ink if last == " " else last
        yield word

    def _glyphs(self, text: str) -> Iterator[_Glyph]:
        for piece in pieces(text, self.markup.scan(text)):
            if isinstance(piece, str):
                yield from map(_plain, _LETTERS_OR_CHARACTER.findall(piece))
            else:
                yield self._code(piece)

    def _code(self, token: Token) -> _Glyph:
        if token.role is Role.LITERAL:
            return _Glyph(token.text, "\\", 1)
        if token.role is Role.BREAK:
            return _Glyph(token.text, "\n", 0)
        if code := _FILLED_IN.match(token.text):
            name = self.actor_names.get(int(code[2])) if code[2] and code[1] in "Nn" else None
            return _Glyph(token.text, "x", _cells(name) if name else _FILLED_IN_CELLS[code[1].upper()])
        return _Glyph(token.text, "", 0)


@lru_cache(maxsize=20_000)
def _plain(text: str) -> _Glyph:
    return _Glyph(text, text, _cells(text))


def _cut(word: Sequence[_Glyph]) -> Iterator[list[_Glyph]]:
    for glyph in word:
        yield from ([_plain(letter)] for letter in glyph.shown) if glyph.spelling.isalpha() else [[glyph]]


def _cells(text: str) -> int:
    return len(text) if text.isascii() else sum(max(wcwidth(character), 0) for character in text)


def _ink(word: Sequence[_Glyph]) -> int:
    """Its width without the spaces at its end, which may hang over the edge."""
    total = inked = 0
    for glyph in word:
        total += glyph.cells
        if glyph.shown not in ("", " "):
            inked = total
    return inked


def _may_break(ink: str, last: str, following: str) -> bool:
    """`last` is the character before the break, and `ink` the last one that is not a space."""
    if following == " " or ink in _NEVER_LAST:
        return False
    if last == " ":
        return following in ".…" or following not in _NEVER_FIRST
    return last == "\n" or (following not in _NEVER_FIRST and _BREAKS_ANYWHERE.search(last + following) is not None)


def _is_meant(before: str, after: str) -> bool:
    before = before.strip()
    if not before or not after.strip() or before[-1] in ":：" or _OWN_ROW.match(after) or after.startswith("  "):
        return True
    if _RUNS_ON.search(before) or (after.lstrip()[0].islower() and not ends_sentence(before)):
        return False
    return _cells(before) < _FULL_ROW_CELLS
