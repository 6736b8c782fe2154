"""Lines that repeat word for word in one mouth, which a person reviews once where a model translated them once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from rentl_core.findings import NEED_REVIEW
from rentl_core.outcomes import LineOutcome
from rentl_schemas.lines import Line


class Repeats:
    """Among the lines at `indexes`. It follows later changes to `outcomes`."""

    def __init__(self, outcomes: Sequence[LineOutcome], indexes: Iterable[int]) -> None:
        self._outcomes = outcomes
        self._groups: defaultdict[Hashable, list[int]] = defaultdict(list)
        for index in indexes:
            self._groups[_key(outcomes[index].line)].append(index)

    def of(self, index: int) -> list[int]:
        """The others that read the same. One with a question for a person must be seen by itself."""
        outcomes, own = self._outcomes, self._outcomes[index]
        return [
            other
            for other in self._groups.get(_key(own.line), ())
            if other != index and outcomes[other].text == own.text and not _has_question(outcomes[other])
        ]

    def once_each(self, indexes: Iterable[int]) -> Iterator[tuple[int, int]]:
        """The first of each set of repeats, with how many others it stands for."""
        covered = set[int]()
        for index in indexes:
            if index not in covered:
                others = [] if _has_question(self._outcomes[index]) else self.of(index)
                covered.update(others)
                yield index, len(others)

    def added_to(self, indexes: Sequence[int]) -> list[int]:
        one_of_each = {(_key(self._outcomes[each].line), self._outcomes[each].text): each for each in indexes}
        return sorted({*indexes, *(other for each in one_of_each.values() for other in self.of(each))})


def _has_question(outcome: LineOutcome) -> bool:
    return any(finding.check in NEED_REVIEW for finding in outcome.findings)


def _key(line: Line) -> Hashable:
    return line.kind, line.text, line.speaker, line.note, line.max_length, line.markup, line.encoding
