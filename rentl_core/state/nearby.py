"""Which units have to be in memory together. They go by their indexes."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rentl_core.agents.briefing import FARTHEST_SUMMARY
from rentl_core.indexed_script import IndexedScript, repeated
from rentl_schemas.lines import LineKind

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
        start, end = max(end, index - FARTHEST_SUMMARY), min(len(traits), index + FARTHEST_SUMMARY)
        found += (near for near in range(start, end) if traits[near].scene_id in scenes)
    return found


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
        neighbours = min(index - indexes[place - 1] - 1, 2 * FARTHEST_SUMMARY) if place > start else 0
        weight += 1 + neighbours / _NEIGHBOURS_PER_LINE
    if indexes:
        yield indexes[start:]
