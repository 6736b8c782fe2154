"""How the prose of a translation is spelt: as the source spells it, and escaped only where the answer adds to it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product, takewhile
from typing import NamedTuple

_CONTEXT = 16
_MOST_PAIRS_COMPARED = 2_500


class Prose(NamedTuple):
    shown: str
    spelt: Sequence[str]
    """How the game's file spells each character that is shown."""

    def cut(self, start: int, end: int | None = None) -> "Prose":
        return Prose(self.shown[start:end], self.spelt[start:end])


def respelt(answer: Sequence[str], source: Sequence[Prose], escapes: Mapping[str, str]) -> list[str]:
    """Each run of the answer's prose, as the game's file must spell it."""
    shown, said = "\0".join(run.shown for run in source), "\0".join(answer)
    spelt = [spelling for run in source for spelling in (*run.spelt, "\0")]
    written = [escapes.get(character, character) for character in said]
    usual = (escapes.get(character, character) for character in shown)
    for character in {
        each for each, spelling, default in zip(shown, spelt, usual, strict=False) if spelling != default
    }:
        for was, now in _same_occurrences(character, shown, said):
            written[now] = spelt[was]
    runs: list[str] = []
    start = 0
    for run in answer:
        runs.append("".join(written[start : start + len(run)]))
        start += len(run) + 1
    return runs


def _same_occurrences(character: str, source: str, answer: str) -> Iterator[tuple[int, int]]:
    """Pairs of places. Where the answer has more or fewer, the surrounding text tells which are the source's."""
    before, after = ([place for place, each in enumerate(text) if each == character] for text in (source, answer))
    if len(before) == len(after) or len(before) * len(after) > _MOST_PAIRS_COMPARED:
        yield from zip(before, after, strict=False)
        return

    def likeness(pair: tuple[int, int]) -> int:
        was, now = pair
        ahead = _shared(source[was : was + _CONTEXT], answer[now : now + _CONTEXT])
        return ahead + _shared(source[max(was - _CONTEXT, 0) : was][::-1], answer[max(now - _CONTEXT, 0) : now][::-1])

    free_before, free_after = set(before), set(after)
    for was, now in sorted(product(before, after), key=likeness, reverse=True):
        if was in free_before and now in free_after:
            free_before.remove(was)
            free_after.remove(now)
            yield was, now


def _shared(one: str, other: str) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))
