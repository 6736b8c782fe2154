"""Which lines have to be in memory together."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence

from rentl_core.agents.briefing import FARTHEST_SUMMARY
from rentl_core.agents.drafts import Unit
from rentl_schemas.lines import LineKind


def twins_in(script: Sequence[Unit]) -> dict[int, list[Unit]]:
    """By index: interface strings that are checked against each other."""
    strings = (unit for unit in script if not unit.is_spoken and unit.line.kind is LineKind.INTERFACE)
    return _groups(((unit.line.text, unit.line.note), unit) for unit in strings)


def repeats_in(script: Sequence[Unit]) -> dict[int, list[Unit]]:
    """By index: lines that say the same in the same mouth."""
    return _groups((unit.fingerprint, unit) for unit in script)


def _groups(labelled: Iterator[tuple[Hashable, Unit]]) -> dict[int, list[Unit]]:
    groups: defaultdict[Hashable, list[Unit]] = defaultdict(list)
    for label, unit in labelled:
        groups[label].append(unit)
    return {unit.index: group for group in groups.values() if len(group) > 1 for unit in group}


def scenes_of(script: Sequence[Unit], units: Collection[Unit]) -> list[Unit]:
    scenes = {unit.line.scene_id for unit in units}
    return [unit for unit in script if unit.line.scene_id in scenes] if scenes else []


def around(script: Sequence[Unit], units: Collection[Unit]) -> list[Unit]:
    """The lines of their scenes that a prompt about them may draw on, in story order."""
    scenes, found, end = {unit.line.scene_id for unit in units}, list[Unit](), 0
    for index in sorted(unit.index for unit in units):
        start, end = max(end, index - FARTHEST_SUMMARY), index + FARTHEST_SUMMARY
        found += (unit for unit in script[start:end] if unit.line.scene_id in scenes)
    return found


def cut_between_scenes(units: Sequence[Unit], size: int, *, cuts_sceneless: bool) -> Iterator[Sequence[Unit]]:
    """Pieces of `size` lines, and then as many as it takes to end the scene."""
    start, scene = 0, None
    for place, unit in enumerate(units if len(units) > size else ()):
        if unit.is_spoken and unit.has_words:  # Another scene's "……" does not end this one.
            before, scene = scene, unit.line.scene_id
            if place - start >= size and (scene != before or (cuts_sceneless and scene is None)):
                yield units[start:place]
                start = place
    if units:
        yield units[start:]
