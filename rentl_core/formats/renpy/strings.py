"""Strings in a game's code that a player may get to read."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from rentl_core.formats.renpy.syntax import Statement


class Reach(Enum):
    MARKED = auto()
    """With `_()`, for translation."""
    SHOWN = auto()
    """Unmarked, but handed as it is to a screen, which looks it up."""
    STORED = auto()
    """It reads like text, but only the game's code knows whether it is ever shown whole."""
    BUILT = auto()
    """A piece of a text that the code puts together, which no lookup finds."""


_LOOKED_BACK = 60
_MARK = re.compile(r"\b(_{1,3}|_p)\s*\(\s*$")
_SHOWS = re.compile(
    r"(?:^(?:show\s+)?(?:text|textbutton|label)\s*\(?|\b(?:tooltip|alt)\s"
    r"|\b(?:Text|Notify|Confirm|renpy\.notify|renpy\.input|use\s+game_menu)\s*\()\s*$"
)
_NO_TEXT = re.compile(
    r"(?:\b(?:Preference|Exception|print|log|classify|documentation|font)\s*\(?|[=!]=|\bin|[\w)\]]\[)\s*$"
)
_JOINED_BEFORE = re.compile(r"(?:\+=?\s*|\bf)$")
_JOINED_AFTER = re.compile(r"\s*(?:[+%]|\.\s*format\b)")
_FILE_NAME = re.compile(r"\.[A-Za-z0-9]{2,5}$|://")
_MARKUP = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]")
_PROSE = re.compile(r"\W*[A-Z][a-z']+(?![\w])|.*[^\W\x00-\x7f]|.*[a-z] [a-z].*[.!?]$", re.DOTALL)
_LONGEST_JUDGED = 300


def strings_in(statement: Statement) -> Iterator[tuple[str, Reach]]:
    code = statement.code
    for start, end, text in _literals(statement):
        before, after = code[max(0, start - _LOOKED_BACK) : start], code[end : end + _LOOKED_BACK]
        is_joined = bool(_JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after))
        if (mark := _MARK.search(before)) and after.lstrip().startswith(")"):
            yield _paragraphs(text) if mark[1] == "_p" else text, Reach.MARKED
            continue
        words = _MARKUP.sub("", text)
        # A language's button keeps its name in that language, and a string on its own is a docstring.
        if not any(map(str.isalpha, words)) or "Language(" in code or not before + after:
            continue
        if _SHOWS.search(before) and not is_joined:
            yield text, Reach.SHOWN
        elif _PROSE.match(words[:_LONGEST_JUDGED]) and not _FILE_NAME.search(text) and not _is_a_name(text, before):
            yield text, Reach.BUILT if is_joined else Reach.STORED


def _is_a_name(text: str, before: str) -> bool:
    """A key, a value to compare with, or the one word that a variable is set to."""
    return bool(_NO_TEXT.search(before)) or (text.isascii() and text.isalpha() and before.rstrip().endswith(" ="))


def _literals(statement: Statement) -> list[tuple[int, int, str]]:
    """Python joins strings that stand side by side in brackets."""
    found: list[tuple[int, int, str]] = []
    for string in statement.strings:
        start, end = string.start - statement.start, string.end - statement.start
        text = string._replace(body=string.body.replace("\r", "")).as_python
        if found and string.depth and not statement.code[found[-1][1] : start].strip():
            start, _, earlier = found.pop()
            text = earlier + text
        found.append((start, end, text))
    return found


def _paragraphs(text: str) -> str:
    """What `_p()` makes of its string: rows are joined, and an empty one ends a paragraph."""
    rows = [row.strip() for row in text.split("\n")]
    rows = rows[not rows[0] : len(rows) - (not rows[-1])]
    joined = ""
    for before, row in zip(["", *rows], rows, strict=False):
        runs_on = before and row and not re.search(r"\{p[^}]*\}$", before)
        joined += " " + row if runs_on else row or "\n\n"
    return joined
