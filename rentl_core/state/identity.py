"""Which of today's lines are which of yesterday's. Ids are not enough: many files have none, and others renumber."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from rentl_core.store.rows import KnownLine
from rentl_schemas.lines import Line
from rentl_schemas.plan import ScriptChanges

_SIMILAR = 0.6
_LOOSELY_SIMILAR = 0.5
_CANDIDATES_COMPARED = 5
_CHARACTERS_COMPARED = 400
_TELLING_LENGTH = 12
"""A shorter line, such as "Yes.", turns up in another scene by chance."""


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
_content: Callable[[Line | KnownLine], tuple[str, str | None, str | None, str]] = attrgetter(
    "line_id", "scene_id", "speaker", "text"
)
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
    keys: Sequence[int]
    """A key for each line given: the one that it had, or a new one."""
    changes: ScriptChanges
    donors: dict[int, int] = field(default_factory=dict[int, int])
    """For a line that has come back beside the one that overwrote it: from its key, to the key that it once had."""


def identify(
    lines: Sequence[Line],
    order: Sequence[int],
    known: Mapping[int, KnownLine],
    versions: Sequence[KnownLine],
    whole_order: Callable[[], Sequence[int]] = list,
) -> Identified:
    """`order` lists the keys of the last ingest; the rest of `known` is retired. `versions` are earlier texts.

    `whole_order` gives `order` with each retired line where it last stood.
    """
    if not known:
        return Identified(list(range(1, len(lines) + 1)), ScriptChanges(total=len(lines), new=len(lines)))
    untouched = _untouched(lines, map(known.__getitem__, order))
    if len(untouched) == len(lines) == len(order):
        return Identified(list(untouched.values()), ScriptChanges(total=len(lines)))
    matcher = _Matcher(_in_place(range(len(lines)), lines.__getitem__, untouched), untouched)
    touched, left = matcher.unmatched(), _in_place(order, known.__getitem__, matcher.taken)
    live = set(order)
    past = [_Seen(*row) for row in (*(row for key, row in known.items() if key not in live), *reversed(versions))]

    matcher.by_traits(left, _SAME_TEXT)
    matcher.by_traits(past, _RETURNED)
    for candidates in (left, past):
        matcher.by_unique_text(candidates)
    matcher.by_id(left, lambda old, new: is_similar(old.text, new.text))
    matcher.by_similarity_between_neighbours(left, order)
    matcher.by_id(left, lambda old, new: old.scene == new.scene)
    # A line that was missing from a run or two, and is back with a change.
    unmatched = {new.place for new in matcher.unmatched()}
    if unmatched and (retired := past[: len(known) - len(live)]):
        matcher.by_similarity_between_neighbours([*left, *retired], whole_order(), same_mouth=True)
    reworded = unmatched & matcher.keys.keys()

    fresh = iter(range(max(known) + 1, 2**62))
    keys = [matcher.keys.get(index) or next(fresh) for index in range(len(lines))]
    donors = _donors(touched, lines, keys, known, past) if past else {}
    live |= {keys[place] for place in reworded}
    counts = Counter(_change(seen, known.get(keys[seen.place]), live, keys[seen.place] in donors) for seen in touched)
    del counts["same"]
    return Identified(keys, ScriptChanges(total=len(lines), retired=len(live - matcher.taken), **counts), donors)


def _donors(
    touched: Sequence[_Seen],
    lines: Sequence[Line],
    keys: Sequence[int],
    known: Mapping[int, KnownLine],
    past: Sequence[_Seen],
) -> dict[int, int]:
    once_said: defaultdict[tuple[str, str | None], list[_Seen]] = defaultdict(list)
    for old in past:
        once_said[old.text, old.speaker].append(old)
    earlier_keys = {old.place for old in past}
    script = {key: place for place, key in enumerate(keys) if key in earlier_keys}
    donors: dict[int, int] = {}
    for new in touched:
        key, earlier = keys[new.place], once_said.get((new.text, new.speaker), ())
        if (key in known and known[key].text == new.text) or any(old.place == key for old in earlier):
            continue  # It has results of its own.
        for old in earlier:
            is_overwritten = old.place in script and lines[script[old.place]].text != old.text
            if is_overwritten and (old.scene == new.scene or len(new.text) >= _TELLING_LENGTH):
                donors.setdefault(key, old.place)
    return donors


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
                if seen in first and self._take(new, first.pop(seen)):
                    continue
                while (waiting := later.get(seen)) and not self._take(new, waiting.popleft()):
                    pass

    def by_unique_text(self, candidates: list[_Seen]) -> None:
        """A line that moved to another scene. With several of a kind, none can be told from the others."""
        counts = Counter((new.text, new.speaker) for new in self.unmatched())
        found: defaultdict[tuple[str, str | None], set[int]] = defaultdict(set)
        for old in self.free(candidates):
            found[old.text, old.speaker].add(old.place)
        for new in self._open:
            if counts[new.text, new.speaker] == 1 and len(keys := found.get((new.text, new.speaker), ())) == 1:
                self._take(new, *keys)

    def by_id(self, candidates: list[_Seen], fits: Callable[[_Seen, _Seen], bool]) -> None:
        by_id = {old.line_id: old for old in self.free(candidates)}
        for new in self.unmatched():
            if (old := by_id.get(new.line_id)) and fits(old, new):
                self._take(new, old.place)

    def by_similarity_between_neighbours(
        self, candidates: list[_Seen], order: Sequence[int], *, same_mouth: bool = False
    ) -> None:
        if not self.unmatched():
            return
        free = {old.place: old for old in self.free(candidates)}
        gaps: defaultdict[int, deque[_Seen]] = defaultdict(deque)
        anchor = 0
        for key in order:
            if key in free:
                gaps[anchor].append(free[key])
            elif key in self.taken:
                anchor = key
        anchor, last = 0, -1
        for new in self._open:
            if new.place > last + 1:
                anchor = self.keys[new.place - 1]
            gap, last = gaps[anchor], new.place
            for skipped, old in enumerate(islice(gap, _CANDIDATES_COMPARED)):
                fits = not same_mouth or (old.scene, old.speaker) == (new.scene, new.speaker)
                if fits and is_similar(old.text, new.text):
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


def _untouched(lines: Iterable[Line], stored: Iterable[KnownLine]) -> dict[int, int]:
    """Keys by position, for lines that are as they were and follow the same text. On most nights that is nearly all."""
    by_id: dict[str, KnownLine] = {}
    texts_before: dict[str, str | None] = {}
    before = None
    for old in stored:
        by_id[old.line_id], texts_before[old.line_id], before = old, before, old.text
    keys: dict[int, int] = {}
    before = None
    for place, line in enumerate(lines):
        if (old := by_id.get(line.line_id)) and old[1:] == _content(line) and texts_before[old.line_id] == before:
            keys[place] = by_id.pop(old.line_id).key
        before = line.text
    return keys


def _in_place(
    places: Sequence[int], line_at: Callable[[int], Line | KnownLine], without: Container[int]
) -> list[_Seen]:
    wanted = [number for number, place in enumerate(places) if place not in without]
    near = sorted({number + step for number in wanted for step in (-1, 0, 1)} - {-1, len(places)})
    contents = {number: _content(line_at(places[number])) for number in near}
    texts = {number: content[-1] for number, content in contents.items()}
    return [_as_seen((places[at], *contents[at], texts.get(at - 1), texts.get(at + 1))) for at in wanted]


def is_similar(old: str, new: str, *, loosely: bool = False) -> bool:
    least = _LOOSELY_SIMILAR if loosely else _SIMILAR
    comparison = SequenceMatcher(None, old[:_CHARACTERS_COMPARED], new[:_CHARACTERS_COMPARED], autojunk=False)
    return comparison.quick_ratio() >= least and comparison.ratio() >= least


def _change(new: _Seen, old: KnownLine | None, live: set[int], has_donor: bool) -> str:
    if old is None:
        return "returned" if has_donor else "new"
    if old.key not in live:
        return "returned"
    if old.text != new.text or old.speaker != new.speaker:
        return "changed"
    return "same" if old.line_id == new.line_id and old.scene_id == new.scene else "moved"
