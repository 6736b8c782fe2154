"""Which units have to be in memory together. They go by their indexes."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from rentl_core.indexed_script import IndexedScript, repeated
from rentl_schemas.lines import LineKind

_FARTHEST = 32
"""A prompt draws on no line that is further away."""
_NEIGHBOURS_READ = 12
"""About so many are in memory beside a line that stands alone."""
_NEIGHBOURS_PER_LINE = 3
"""So many take about the memory of one line that is worked on."""


def twins_in(script: IndexedScript) -> dict[int, list[int]]:
    """Interface strings that are checked against each other."""
    groups: defaultdict[tuple[str, str | None], list[int]] = defaultdict(list)
    if any(traits.kind is LineKind.INTERFACE for traits in script.all_traits):
        for index in (index for group in script.same_text.values() for index in group):
            if script.traits[index].kind is LineKind.INTERFACE:
                groups[(line := script.line(index)).text, line.note].append(index)
    return _by_member(groups.values())


def repeats_in(script: IndexedScript) -> dict[int, list[int]]:
    """Lines that say the same in the same mouth."""
    return _by_member(repeated(script.fingerprints).values())


def _by_member(groups: Iterable[list[int]]) -> dict[int, list[int]]:
    return {index: group for group in groups if len(group) > 1 for index in group}


def scenes_of(script: IndexedScript, indexes: Iterable[int]) -> Sequence[int]:
    scenes = {script.traits[index].scene_id for index in indexes}
    return array("i", (index for index, each in enumerate(script.traits if scenes else ()) if each.scene_id in scenes))


def around(script: IndexedScript, indexes: Sequence[int]) -> list[int]:
    """The lines of their scenes that a prompt about them may draw on, in story order."""
    traits = script.traits
    scenes, found, end = {traits[index].scene_id for index in indexes}, list[int](), 0
    for index in sorted(indexes):
        start, end = max(end, index - _FARTHEST), min(len(traits), index + _FARTHEST)
        found += (near for near in range(start, end) if traits[near].scene_id in scenes)
    return found


def nearest_in_scene(script: IndexedScript, index: int, fits: Callable[[int], object]) -> int | None:
    traits = script.traits
    for distance in range(1, _FARTHEST):
        for near in (index - distance, index + distance):
            if 0 <= near < len(traits) and traits[near].scene_id == traits[index].scene_id and fits(near):
                return near
    return None


def cut_between_scenes(
    script: IndexedScript, indexes: Sequence[int], size: float, *, cuts_sceneless: bool
) -> Iterator[Sequence[int]]:
    """Pieces of `size` lines, and then as many as it takes to end the scene.

    Scattered lines bring their neighbours into memory, so those count too, though for less.
    """
    start, scene, weight = 0, None, 0.0
    for place, index in enumerate(indexes):
        traits = script.traits[index]
        if traits.is_spoken and traits.has_words:  # Another scene's "……" does not end this one.
            before, scene = scene, traits.scene_id
            if weight >= size and (scene != before or (cuts_sceneless and scene is None)):
                yield indexes[start:place]
                start, weight = place, 0
        neighbours = min(index - indexes[place - 1] - 1, _NEIGHBOURS_READ) if place > start else 0
        weight += 1 + neighbours / _NEIGHBOURS_PER_LINE
    if indexes:
        yield indexes[start:]
