"""Finds the line that each correction was written for. In doubt it finds none."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from rentl_core.indexed_script import shared_key
from rentl_schemas.knowledge import Correction
from rentl_schemas.lines import Line
from rentl_schemas.review import FiledCorrection

NAMING = {"language", "scene", "speaker", "source", "line_id", "occurrence"}
"""The fields by which an entry names its line."""

EarlierTexts = Callable[[int], Collection[str]]
_Key = tuple[str, str, str]

_SIMILAR = 0.6
_COMPARED_CHARACTERS = 1000
# A shorter line, such as "Yes.", turns up in another scene by chance.
_TELLING_LENGTH = 8


@dataclass(frozen=True, slots=True)
class Match:
    correction: Correction
    source_changed: bool = False


@dataclass(frozen=True)
class Matches:
    by_index: dict[int, Match]
    orphans: list[Correction]
    rivals: list[tuple[Correction, int]] = field(default_factory=list[tuple[Correction, int]])
    """The orphans that name a line which a later correction has, each with that line."""


class EqualLines:
    """The lines of one language, grouped by scene, speaker and source text.

    Of strings that are translated once, only the first is in `groups` and `indexes`.
    """

    def __init__(self, lines: Sequence[Line], language: str) -> None:
        self.groups: dict[_Key, list[int]] = {}
        self.stand_ins: dict[int, int] = {}
        """For every line, the one that is translated for it: mostly itself."""
        self._place: dict[int, tuple[int, list[int]]] = {}
        firsts: dict[Hashable, int] = {}
        for index, line in enumerate(lines):
            if line.only_languages is not None and language not in line.only_languages:
                continue
            self.stand_ins[index] = firsts.setdefault(key, index) if (key := shared_key(line)) else index
            if self.stand_ins[index] == index:
                group = self.groups.setdefault((line.scene_id or "", line.speaker or "", line.text), [])
                group.append(index)
                self._place[index] = len(group), group

    @property
    def indexes(self) -> Collection[int]:
        return self._place.keys()

    def place(self, index: int) -> tuple[int, int]:
        """Which of its group the line is, counted from 1, and the size of the group."""
        number, group = self._place[index]
        return number, len(group)


def holds(ascending: Sequence[int], index: int | None) -> bool:
    """Like `in`, for groups that may have thousands of lines."""
    return index is not None and (at := bisect_left(ascending, index)) < len(ascending) and ascending[at] == index


def match_corrections(
    lines: Sequence[Line], corrections: Sequence[Correction], language: str, earlier_texts: EarlierTexts
) -> Matches:
    """`earlier_texts(index)` gives the source texts that the line had in earlier versions of the script.

    Of two corrections for one line the later wins, and the earlier is an orphan.
    """
    own = [correction for correction in corrections if correction.language == language]
    if not own:
        return Matches({}, [])
    matcher = _Matcher(lines, language, earlier_texts)
    # Those that name one line go before those that speak for all equal lines.
    left = sorted(own, key=lambda correction: correction.line_id is not None or bool(_occurrence(correction)))[::-1]
    for step in (matcher.in_place, matcher.in_renamed_scene, matcher.reworded, matcher.moved, matcher.look_alike):
        left = step(left) if left else left
    found = {index: matcher.found[at] for index, at in matcher.equal.stand_ins.items() if at in matcher.found}
    unplaced = {id(correction) for correction in left}
    rivals = [(correction, index) for correction in left for index in matcher.among_equals(correction)]
    return Matches(found, [correction for correction in own if id(correction) in unplaced], rivals)


def _occurrence(correction: Correction) -> tuple[int, int] | None:
    if not isinstance(correction, FiledCorrection) or correction.occurrence is None:
        return None
    number, count = correction.occurrence.split(" of ")
    return int(number), int(count)


class _Matcher:
    """Each step places what it can, and returns the rest."""

    def __init__(self, lines: Sequence[Line], language: str, earlier_texts: EarlierTexts) -> None:
        self.lines = lines
        self.earlier_texts = earlier_texts
        self.equal = EqualLines(lines, language)
        self.by_id = {lines[index].line_id: at for index, at in self.equal.stand_ins.items()}
        self.scenes = {scene for scene, _, _ in self.equal.groups}
        self.renamed: dict[str, str] = {}
        self.found: dict[int, Match] = {}

    def in_place(self, corrections: list[Correction]) -> list[Correction]:
        return [each for each in corrections if not self._give(each, self.among_equals(each))]

    def in_renamed_scene(self, corrections: list[Correction]) -> list[Correction]:
        """A scene that is gone was renamed if all its lines that can be traced are now in one other scene."""
        spoken = self._by_speech()
        heirs: dict[str, set[str]] = defaultdict(set)
        for correction in corrections:
            if (scene := correction.scene or "") not in self.scenes:
                group = spoken.get((correction.speaker or "", correction.source), [])
                traced = group if len(group) == 1 else self._with_its_id(correction, group)
                heirs[scene].update(self.lines[index].scene_id or "" for index in traced)
        self.renamed = {scene: found.pop() for scene, found in heirs.items() if len(found) == 1}
        return self.in_place(corrections)

    def reworded(self, corrections: list[Correction]) -> list[Correction]:
        once_said: dict[tuple[str, str], dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        for index in self.equal.indexes:
            if index not in self.found:
                line = self.lines[index]
                for text in set(self.earlier_texts(index)) - {line.text}:
                    for scene in (line.scene_id or "", None):
                        once_said[line.speaker or "", text][scene].append(index)

        def place(correction: Correction) -> bool:
            scene = self._scene_of(correction)
            by_scene = once_said.get((correction.speaker or "", correction.source), {})
            group = by_scene.get(scene if scene in self.scenes else None, [])
            alone = len(group) == 1 and not _occurrence(correction)
            return self._give(correction, group if alone else self._with_its_id(correction, group), changed=True)

        return [each for each in corrections if not place(each)]

    def moved(self, corrections: list[Correction]) -> list[Correction]:
        spoken = self._by_speech()
        rivals: dict[tuple[str, str], int] = defaultdict(int)
        for correction in corrections:
            rivals[correction.speaker or "", correction.source] += 1

        def place(correction: Correction) -> bool:
            speech = correction.speaker or "", correction.source
            group = spoken.get(speech, [])
            if len(group) == 1 and shared_key(self.lines[group[0]]) and not _occurrence(correction):
                return self._give(correction, group)
            telling = len(correction.source) >= _TELLING_LENGTH or (correction.scene or "") not in self.scenes
            certain = telling and len(group) == 1 and rivals[speech] == 1 and not _occurrence(correction)
            return self._give(correction, group if certain else self._with_its_id(correction, group))

        return [each for each in corrections if not place(each)]

    def look_alike(self, corrections: list[Correction]) -> list[Correction]:
        """For a line whose history is unknown, as after the loss of the store."""

        def place(correction: Correction) -> bool:
            index = self.by_id.get(correction.line_id or "")
            if index is None or index in self.found:
                return False
            line = self.lines[index]
            if (line.scene_id or "", line.speaker or "") != (self._scene_of(correction), correction.speaker or ""):
                return False
            if line.text == correction.source or set(self.earlier_texts(index)) - {line.text}:
                return False
            before, after = correction.source[:_COMPARED_CHARACTERS], line.text[:_COMPARED_CHARACTERS]
            similar = SequenceMatcher(None, before, after, autojunk=False).ratio() >= _SIMILAR
            return similar and self._give(correction, [index], changed=True)

        return [each for each in corrections if not place(each)]

    def _scene_of(self, correction: Correction) -> str:
        return self.renamed.get(correction.scene or "", correction.scene or "")

    def among_equals(self, correction: Correction) -> list[int]:
        group = self.equal.groups.get((self._scene_of(correction), correction.speaker or "", correction.source), [])
        if occurrence := _occurrence(correction):
            number, count = occurrence
            return group[number - 1 : number] if count == len(group) else self._with_its_id(correction, group)
        return group if correction.line_id is None or len(group) == 1 else self._with_its_id(correction, group)

    def _with_its_id(self, correction: Correction, group: list[int]) -> list[int]:
        index = self.by_id.get(correction.line_id or "")
        return [index] if index is not None and holds(group, index) else []

    def _by_speech(self) -> dict[tuple[str, str], list[int]]:
        spoken: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index in self.equal.indexes:
            spoken[self.lines[index].speaker or "", self.lines[index].text].append(index)
        return spoken

    def _give(self, correction: Correction, indexes: list[int], *, changed: bool = False) -> bool:
        free = [index for index in indexes if index not in self.found]
        for index in free:
            self.found[index] = Match(correction, changed)
        return bool(free)
