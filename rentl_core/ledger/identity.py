"""Which of today's lines are which of yesterday's. Ids are not enough: many files have none, and others renumber."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from rentl_core.store.rows import KnownLine
from rentl_schemas.lines import Line
from rentl_schemas.plan import ScriptChanges

_SIMILAR = 0.6
_LOOSELY_SIMILAR = 0.5
_CANDIDATES_COMPARED = 5
_CHARACTERS_COMPARED = 400


class _Seen(NamedTuple):
    """A line where it stands. `place` is its position for today's lines, and its key for stored ones."""

    place: int
    line_id: str
    scene: str | None
    speaker: str | None
    text: str
    before: str | None = None
    after: str | None = None


_Trait = Callable[[_Seen], Hashable]

# Surest first. Neighbours outrank a bare id, since ids that count positions shift with every insert.
_SAME_TEXT: tuple[_Trait, ...] = (
    attrgetter("text", "scene", "speaker", "line_id", "before"),
    attrgetter("text", "scene", "speaker", "before", "after"),
    attrgetter("text", "scene", "speaker", "line_id"),
    attrgetter("text", "scene", "speaker", "before"),
    attrgetter("text", "scene", "speaker", "after"),
    attrgetter("text", "scene", "speaker"),
    attrgetter("text", "speaker", "before"),
    attrgetter("text", "speaker", "after"),
    attrgetter("text", "line_id"),
)
_RETURNED: tuple[_Trait, ...] = (
    attrgetter("text", "scene", "speaker", "line_id"),
    attrgetter("text", "scene", "speaker"),
    attrgetter("text", "speaker", "line_id"),
)


@dataclass(frozen=True)
class Identified:
    keys: list[int]
    """A key for each line given: the one that it had, or a new one."""
    changes: ScriptChanges


def identify(
    lines: Sequence[Line], order: Sequence[int], known: Mapping[int, KnownLine], versions: Sequence[KnownLine]
) -> Identified:
    """`order` lists the keys of the last ingest; the rest of `known` is retired. `versions` are earlier texts."""
    rows = [(index, line.line_id, line.scene_id, line.speaker, line.text) for index, line in enumerate(lines)]
    stored = [known[key] for key in order]
    if len(rows) == len(stored) and all(new[1:] == old[1:] for new, old in zip(rows, stored, strict=True)):
        return Identified(list(order), ScriptChanges(total=len(lines)))
    today, yesterday = _in_place(rows), _in_place(stored)
    live = set(order)
    past = [_Seen(*row) for row in (*(row for key, row in known.items() if key not in live), *reversed(versions))]

    matcher = _Matcher(today)
    matcher.by_traits(yesterday, _SAME_TEXT)
    matcher.by_traits(past, _RETURNED)
    for candidates in (yesterday, past):
        matcher.by_unique_text(candidates)
    matcher.by_id(yesterday, lambda old, new: is_similar(old.text, new.text))
    matcher.by_similarity_between_neighbours(yesterday)
    matcher.by_id(yesterday, lambda old, new: old.scene == new.scene)

    counts = Counter(_change(seen, known.get(matcher.keys.get(seen.place, 0)), live) for seen in today)
    del counts["same"]
    fresh = iter(range(max(known, default=0) + 1, 2**62))
    keys = [matcher.keys.get(index) or next(fresh) for index in range(len(lines))]
    return Identified(keys, ScriptChanges(total=len(lines), retired=len(live - matcher.taken), **counts))


class _Matcher:
    def __init__(self, today: list[_Seen]) -> None:
        self._today = today
        self._open = today
        self.keys: dict[int, int] = {}
        self.taken: set[int] = set()

    def by_traits(self, candidates: list[_Seen], traits: Iterable[_Trait]) -> None:
        for trait in traits:
            if not self._unmatched():
                return
            candidates = self._free(candidates)
            waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
            for old in reversed(candidates):
                waiting[trait(old)].append(old.place)
            for new, keys in zip(self._open, map(waiting.get, map(trait, self._open)), strict=True):
                while keys and not self._take(new, keys.pop()):
                    pass

    def by_unique_text(self, candidates: list[_Seen]) -> None:
        """A line that moved to another scene. With several of a kind, none can be told from the others."""
        counts = Counter((new.text, new.speaker) for new in self._unmatched())
        found: defaultdict[tuple[str, str | None], set[int]] = defaultdict(set)
        for old in self._free(candidates):
            found[old.text, old.speaker].add(old.place)
        for new in self._open:
            if counts[new.text, new.speaker] == 1 and len(keys := found.get((new.text, new.speaker), ())) == 1:
                self._take(new, *keys)

    def by_id(self, candidates: list[_Seen], fits: Callable[[_Seen, _Seen], bool]) -> None:
        by_id = {old.line_id: old for old in self._free(candidates)}
        for new in self._unmatched():
            if (old := by_id.get(new.line_id)) and fits(old, new):
                self._take(new, old.place)

    def by_similarity_between_neighbours(self, yesterday: list[_Seen]) -> None:
        if not self._unmatched():
            return
        gaps: defaultdict[int, deque[_Seen]] = defaultdict(deque)
        anchor = 0
        for old in yesterday:
            if old.place in self.taken:
                anchor = old.place
            else:
                gaps[anchor].append(old)
        anchor = 0
        for new in self._today:
            if new.place in self.keys:
                anchor = self.keys[new.place]
                continue
            gap = gaps[anchor]
            for skipped, old in enumerate(islice(gap, _CANDIDATES_COMPARED)):
                if is_similar(old.text, new.text):
                    self._take(new, old.place)
                    for _ in range(skipped + 1):
                        gap.popleft()
                    break

    def _unmatched(self) -> list[_Seen]:
        self._open = [new for new in self._open if new.place not in self.keys]
        return self._open

    def _free(self, candidates: list[_Seen]) -> list[_Seen]:
        return [old for old in candidates if old.place not in self.taken]

    def _take(self, new: _Seen, key: int) -> bool:
        if key in self.taken:
            return False
        self.keys[new.place] = key
        self.taken.add(key)
        return True


def _in_place(rows: Sequence[tuple[int, str, str | None, str | None, str]]) -> list[_Seen]:
    texts = [None, *(row[4] for row in rows), None]
    return [_Seen._make((*row, before, after)) for row, before, after in zip(rows, texts, texts[2:], strict=False)]


def is_similar(old: str, new: str, *, loosely: bool = False) -> bool:
    least = _LOOSELY_SIMILAR if loosely else _SIMILAR
    comparison = SequenceMatcher(None, old[:_CHARACTERS_COMPARED], new[:_CHARACTERS_COMPARED], autojunk=False)
    return comparison.quick_ratio() >= least and comparison.ratio() >= least


def _change(new: _Seen, old: KnownLine | None, live: set[int]) -> str:
    if old is None:
        return "new"
    if old.key not in live:
        return "returned"
    if old.text != new.text or old.speaker != new.speaker:
        return "changed"
    return "same" if old.line_id == new.line_id and old.scene_id == new.scene else "moved"
