"""What the checks find decides what the editor is paid for. Where they have a whole game to see, a plan samples it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil
from typing import TypeVar

from rentl_core.agents.base import Agent
from rentl_core.agents.checker import Checker
from rentl_core.agents.drafts import Draft
from rentl_core.agents.repairer import Repairer
from rentl_core.state.language import Work

_Member = TypeVar("_Member")

_MOST_CHECKED_WHOLE = 5_000
_STRETCHES = 250
_STRETCH = 8
"""Lines in a row. Each place that is sampled has its scene read too, so single lines would cost more."""


def is_sampled(agent: Agent) -> bool:
    return isinstance(agent, Checker | Repairer)


def sample_of(members: Sequence[_Member]) -> tuple[list[_Member], list[_Member]]:
    """The sample, spread evenly, and the rest."""
    if len(members) <= _MOST_CHECKED_WHOLE:
        return list(members), []
    starts = [stretch * len(members) // _STRETCHES for stretch in range(_STRETCHES + 1)]
    sample: list[_Member] = []
    rest: list[_Member] = []
    for start, end in pairwise(starts):
        sample += members[start : start + _STRETCH]
        rest += members[start + _STRETCH : end]
    return sample, rest


@dataclass
class CheckSample:
    """That of one language."""

    unchecked: list[Draft] = field(default_factory=list[Draft])
    _checked: set[Draft] = field(default_factory=set[Draft])

    def thin(self, work: Work) -> None:
        """Leaves the checker only its sample, which is of the lines that the run may pay for."""
        selected = [item for item in work.items if item.draft.unit.selected]
        sample, rest = sample_of(selected)
        self._checked.update(item.draft for item in sample)
        self.unchecked += [item.draft for item in rest]
        if len(work.items) > _MOST_CHECKED_WHOLE:
            for item in work.items:
                item.draft.unchecked = True
            for item in sample:
                item.draft.unchecked = False
            work.items = sample

    def likely_edits(self, work: Work) -> list[Draft]:
        """As great a share of the unchecked lines as the editor has of the checked ones.

        Half a finding is added, since a sample without any does not show that the run is free.
        """
        unchecked = [draft for draft in self.unchecked if not draft.forecast]
        checked = {draft for draft in self._checked if not draft.forecast}
        share = (sum(item.draft in checked for item in work.items) + 0.5) / (len(checked) + 1)
        count = ceil(share * len(unchecked))
        return [unchecked[number * len(unchecked) // count] for number in range(count)]
