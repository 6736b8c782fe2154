"""Finds the lines for people's translations that a file still holds under a wording that the game has dropped."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from rentl_schemas.knowledge import Correction
from rentl_schemas.lines import EarlierTranslation, Line, LineKind

# Stricter than between two runs, where a line's place among its neighbours is known too.
_SIMILAR = 0.75
_SIMILAR_INTERFACE = 0.9
"""Many strings of one menu differ only by a word."""
_MOST_COMPARISONS = 200_000


def with_earlier(lines: Sequence[Line], left_behind: Sequence[Correction]) -> list[Line]:
    """Each goes to the most similar line of its scene and speaker that has no translation, if there is one."""
    lines = list(lines)
    groups: defaultdict[tuple[str, str | None, str | None], list[Correction]] = defaultdict(list)
    for each in left_behind:
        groups[each.language, each.scene, each.speaker].append(each)
    open_lines: dict[tuple[str, str | None, str | None], dict[str, int]] = {group: {} for group in groups}
    for language in dict.fromkeys(each.language for each in left_behind):
        for at, line in enumerate(lines):
            candidates = open_lines.get((language, line.scene_id, line.speaker))
            if (
                candidates is not None
                and language not in (line.existing or ())
                and language not in (line.earlier or ())
            ):
                candidates.setdefault(line.text, at)
    for group, left in groups.items():
        candidates = open_lines[group]
        for each in left if len(left) * len(candidates) <= _MOST_COMPARISONS else ():
            for text in get_close_matches(each.source, candidates, n=1, cutoff=_SIMILAR):
                is_interface = lines[candidates[text]].kind is LineKind.INTERFACE
                if is_interface and not get_close_matches(each.source, [text], cutoff=_SIMILAR_INTERFACE):
                    continue
                at = candidates.pop(text)
                earlier = {each.language: EarlierTranslation(source=each.source, text=each.text)}
                lines[at] = lines[at].model_copy(update={"earlier": (lines[at].earlier or {}) | earlier})
    return lines
