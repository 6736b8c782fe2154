"""Which of today's lines are which of yesterday's. Ids are not enough: many files have none, and others renumber."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from itertools import islice, repeat
from operator import attrgetter
from typing import Any, NamedTuple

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
_Columns = list[list[str | None]]
_as_seen: Callable[[tuple[Any, ...]], _Seen] = partial(tuple[Any, ...].__new__, _Seen)

# Surest first. Neighbours outrank a bare id, since ids that count positions shift with every insert.
_SAME_TEXT: tuple[_Trait, ...] = (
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
    donors: dict[int, int] = field(default_factory=dict[int, int])
    """From the new key of a line that has come back beside the one that overwrote it, to the key that they shared."""


def identify(
    lines: Sequence[Line], order: Sequence[int], known: Mapping[int, KnownLine], versions: Sequence[KnownLine]
) -> Identified:
    """`order` lists the keys of the last ingest; the rest of `known` is retired. `versions` are earlier texts."""
    if not known:
        return Identified(list(range(1, len(lines) + 1)), ScriptChanges(total=len(lines), new=len(lines)))
    stored = [known[key] for key in order]
    columns, old_columns = _columns(lines), _columns(stored)
    if columns == old_columns:
        return Identified(list(order), ScriptChanges(total=len(lines)))
    untouched = _untouched(columns, order, old_columns)
    matcher = _Matcher(_in_place(range(len(lines)), columns, untouched), untouched)
    touched, left = matcher.unmatched(), _in_place(order, old_columns, matcher.taken)
    live = set(order)
    past = [_Seen(*row) for row in (*(row for key, row in known.items() if key not in live), *reversed(versions))]

    matcher.by_traits(left, _SAME_TEXT)
    matcher.by_traits(past, _RETURNED)
    for candidates in (left, past):
        matcher.by_unique_text(candidates)
    heirs = matcher.take_out_heirs(past, lines)
    matcher.by_id(left, lambda old, new: is_similar(old.text, new.text))
    matcher.by_similarity_between_neighbours(left, order)
    matcher.by_id(left, lambda old, new: old.scene == new.scene)

    counts = Counter(
        "returned" if seen.place in heirs else _change(seen, known.get(matcher.keys.get(seen.place, 0)), live)
        for seen in touched
    )
    del counts["same"]
    fresh = iter(range(max(known, default=0) + 1, 2**62))
    keys = [matcher.keys.get(index) or next(fresh) for index in range(len(lines))]
    changes = ScriptChanges(total=len(lines), retired=len(live - matcher.taken), **counts)
    return Identified(keys, changes, {keys[place]: donor for place, donor in heirs.items()})


class _Matcher:
    def __init__(self, touched: list[_Seen], keys: dict[int, int]) -> None:
        self._open, self.keys, self.taken = touched, keys, set(keys.values())

    def by_traits(self, candidates: list[_Seen], traits: Iterable[_Trait]) -> None:
        for trait in traits:
            if not self.unmatched():
                return
            candidates = self.free(candidates)
            first: dict[Hashable, int] = {}
            later: defaultdict[Hashable, deque[int]] = defaultdict(deque)  # Few, so most lines need no queue.
            for old, seen in zip(candidates, map(trait, candidates), strict=True):
                if first.setdefault(seen, old.place) != old.place:
                    later[seen].append(old.place)
            for new, seen in zip(self._open, map(trait, self._open), strict=True):
                key = first.pop(seen, None)
                while not (key and self._take(new, key)) and later and later.get(seen):
                    key = later[seen].popleft()

    def by_unique_text(self, candidates: list[_Seen]) -> None:
        """A line that moved to another scene. With several of a kind, none can be told from the others."""
        counts = Counter((new.text, new.speaker) for new in self.unmatched())
        found: defaultdict[tuple[str, str | None], set[int]] = defaultdict(set)
        for old in self.free(candidates):
            found[old.text, old.speaker].add(old.place)
        for new in self._open:
            if counts[new.text, new.speaker] == 1 and len(keys := found.get((new.text, new.speaker), ())) == 1:
                self._take(new, *keys)

    def take_out_heirs(self, past: list[_Seen], lines: Sequence[Line]) -> dict[int, int]:
        """Lines that a key once stood for, which now stands for another. Gives that key by their position."""
        if not (past and self.unmatched()):
            return {}
        places = {key: place for place, key in self.keys.items()}
        overwritten = (old for old in past if old.place in places and lines[places[old.place]].text != old.text)
        distinct = list({(old.place, old.text, old.speaker): old for old in overwritten}.values())
        numbered = [old._replace(place=number) for number, old in enumerate(distinct, 1)]
        among_them = _Matcher(self._open, {})
        among_them.by_traits(numbered, _RETURNED)
        among_them.by_unique_text(numbered)
        self._open = among_them.unmatched()
        return {place: distinct[number - 1].place for place, number in among_them.keys.items()}

    def by_id(self, candidates: list[_Seen], fits: Callable[[_Seen, _Seen], bool]) -> None:
        by_id = {old.line_id: old for old in self.free(candidates)}
        for new in self.unmatched():
            if (old := by_id.get(new.line_id)) and fits(old, new):
                self._take(new, old.place)

    def by_similarity_between_neighbours(self, candidates: list[_Seen], order: Sequence[int]) -> None:
        if not self.unmatched():
            return
        free = {old.place: old for old in self.free(candidates)}
        gaps: defaultdict[int, deque[_Seen]] = defaultdict(deque)
        anchor = 0
        for key in order:
            if key in free:
                gaps[anchor].append(free[key])
            else:
                anchor = key
        anchor, last = 0, -1
        for new in self._open:
            anchor = next(filter(None, map(self.keys.get, range(new.place - 1, last, -1))), anchor)
            gap, last = gaps[anchor], new.place
            for skipped, old in enumerate(islice(gap, _CANDIDATES_COMPARED)):
                if is_similar(old.text, new.text):
                    self._take(new, old.place)
                    for _ in range(skipped + 1):
                        gap.popleft()
                    break

    def unmatched(self) -> list[_Seen]:
        self._open = [new for new in self._open if new.place not in self.keys]
        return self._open

    def free(self, candidates: list[_Seen]) -> list[_Seen]:
        return [old for old in candidates if old.place not in self.taken]

    def _take(self, new: _Seen, key: int) -> bool:
        if key in self.taken:
            return False
        self.keys[new.place] = key
        self.taken.add(key)
        return True


def _columns(lines: Sequence[Line] | Sequence[KnownLine]) -> _Columns:
    return [list(map(attrgetter(name), lines)) for name in ("line_id", "scene_id", "speaker", "text")]


def _untouched(columns: _Columns, order: Sequence[int], old_columns: _Columns) -> dict[int, int]:
    """Keys by position, for lines that are as they were and follow the same text. On most nights that is nearly all."""
    keys = dict(zip(zip(*old_columns, [None, *old_columns[-1]], strict=False), order, strict=False))
    found = map(keys.pop, zip(*columns, [None, *columns[-1]], strict=False), repeat(None))
    return {place: key for place, key in enumerate(found) if key}


def _in_place(places: Sequence[int], columns: _Columns, without: Container[int]) -> list[_Seen]:
    texts = [None, *columns[-1], None]
    rows = zip(places, *columns, texts, texts[2:], strict=False)
    return [_as_seen(row) for row in rows if row[0] not in without]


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
