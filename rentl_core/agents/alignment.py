"""Whether each row of a reply belongs to the line whose number it carries.

A model that merges or skips a line goes on numbering without a gap. What gives it away is that the rows then fit their
neighbours' sources better than their own: by length, numbers, names and punctuation.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rentl_core.checks.plausibility import weighed_length

_NUMBER = re.compile(r"\d+")
_NAME = re.compile(r"[A-Za-z][A-Za-z_]{3,}")
_MARKS = (re.compile(r"[?¿؟]"), re.compile("!"), re.compile(r"\.\.\.|・・"), re.compile(r"[(\[]"))
_LENGTH_SLACK = 12
_LENGTH_SPREAD = 0.25
_MOST_FOR_LENGTH = 4.0
_FOR_A_NUMBER, _FOR_A_NAME, _FOR_A_MARK = 3.0, 2.0, 1.0
_ENOUGH_FOR_A_SHIFT, _ENOUGH_FOR_A_SWAP = 6.0, 4.0


class _Traits(NamedTuple):
    length: float
    numbers: frozenset[str]
    names: frozenset[str]
    marks: int


def misplaced_rows(sources: Sequence[str], texts: Sequence[str], source_language: str, language: str) -> set[int]:
    """The places of the rows in doubt. Give text without markup."""
    if len(sources) < 2:
        return set()
    asked, given = [_traits(text, source_language) for text in sources], [_traits(text, language) for text in texts]
    carried_over = frozenset[str]().union(*(row.names for row in asked)) & frozenset[str]().union(
        *(row.names for row in given)
    )
    growth = sum(row.length for row in given) / len(given) - sum(row.length for row in asked) / len(asked)

    def misfit(line: int, row: int) -> float:
        source, text = asked[line], given[row]
        return (
            min(_MOST_FOR_LENGTH, ((text.length - source.length - growth) / _LENGTH_SPREAD) ** 2 / 2)
            + _FOR_A_NUMBER * (source.numbers != text.numbers)
            + _FOR_A_NAME * bool((source.names ^ text.names) & carried_over)
            + _FOR_A_MARK * (source.marks ^ text.marks).bit_count()
        )

    own = [misfit(place, place) for place in range(len(asked))]
    doubted: set[int] = set()
    for first, second in combinations(range(len(own)), 2):
        at_stake = own[first] + own[second] - _ENOUGH_FOR_A_SWAP
        if at_stake >= 0 and misfit(first, second) + misfit(second, first) <= at_stake:
            doubted |= {first, second}
    for step in (-1, 1):
        gains = [own[row] - misfit(row + step, row) if 0 <= row + step < len(own) else 0 for row in range(len(own))]
        doubted.update(_shifted(gains))
    return doubted


def _shifted(gains: Sequence[float]) -> Iterator[int]:
    """Every row that may lie in a stretch which fits clearly better one line further on."""
    up_to, from_here = _best_sums(gains), _best_sums(gains[::-1])[::-1]
    through = [before + after - gain for before, after, gain in zip(up_to, from_here, gains, strict=True)]
    if (best := max(through)) >= _ENOUGH_FOR_A_SHIFT:
        yield from (row for row, total in enumerate(through) if total >= best - _ENOUGH_FOR_A_SHIFT / 2)


def _best_sums(gains: Sequence[float]) -> list[float]:
    sums: list[float] = []
    for gain in gains:
        sums.append(gain + max(sums[-1] if sums else 0, 0))
    return sums


def _traits(text: str, language: str) -> _Traits:
    length = math.log(weighed_length(text, language) + _LENGTH_SLACK)
    text = text if text.isascii() else unicodedata.normalize("NFKC", text)
    marks = sum(bool(mark.search(text)) << place for place, mark in enumerate(_MARKS))
    return _Traits(length, frozenset(_NUMBER.findall(text)), frozenset(_NAME.findall(text.lower())), marks)
