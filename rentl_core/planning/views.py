"""Which lines a plan has to walk. For the rest, the last run's note says all that a walk would find."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from operator import attrgetter

from rentl_core.agents.base import Turn
from rentl_core.agents.drafts import UNREVIEWED, Trail, Unit
from rentl_core.planning.sampling import is_sampled, sample_of
from rentl_core.state.language import Work
from rentl_core.state.script import ScriptState
from rentl_core.state.selection import select_by_name, select_by_work
from rentl_core.state.settled import settled_trails
from rentl_schemas.lines import Line


class View:
    """That of one language, or of the source."""

    def __init__(self, state: ScriptState, language: str, trails: Sequence[Trail | None]) -> None:
        self._state, self._language, self._turns = state, language, state.teams.turns_in(language)
        self._trails = trails
        self._recipes = [turn.agent.recipe(language) for turn in self._turns]
        self._redoes_all = any(self._pays_for(turn, "all") for turn in self._turns)
        self.busy: list[Unit] = []
        """Lines that may have work."""
        self.unchecked: list[Unit] = []
        """Lines that only checks and critics have yet to see, and that are not in the sample."""
        self._sort()

    def show(self, busy: Sequence[Unit]) -> None:
        """Has a plan walk these lines, and those that agents read with them."""
        units = self._state.units
        shown = set(busy)
        for place, turn in enumerate(self._turns):
            if len(shown) < len(units):
                done = {trail for trail in self._kinds if self._keeps(trail, place)}
                shown.update(turn.agent.also_reads(units, busy, partial(self._has_one_of, done)))
        self._state.views[self._language] = sorted(shown, key=attrgetter("index"))
        self.unchecked = [unit for unit in self.unchecked if unit not in shown]

    def outdated(self, work: Work) -> int:
        """How many selected lines out of view have a result of this agent that another recipe made."""
        kinds = [trail for trail in self._kinds if work.turn in self._outdated_turns(trail)]
        return sum(self._selected_out_of_view[trail] for trail in kinds)

    def unreviewed(self, work: Work) -> list[Unit]:
        """The lines out of view that this agent has never seen."""
        kinds = {trail for trail in self._kinds if (work.place, UNREVIEWED) in trail}
        return [unit for unit in self.unchecked if self._trails[unit.index] in kinds] if kinds else []

    def _sort(self) -> None:
        redone = {trail for trail in self._kinds if self._is_redone(trail)}
        waiting = {trail: turns for trail in self._kinds if (turns := self._waiting_turns(trail))}
        only_to_check = {trail for trail, turns in waiting.items() if all(map(self._may_sample, turns))}
        pairs = zip(self._state.units, self._trails, strict=True)
        if not (redone or waiting):
            self.busy = [unit for unit, trail in pairs if trail is None]
            return
        to_check: list[Unit] = []
        for unit, trail in pairs:
            if trail is None or (unit.selected and trail in redone):
                self.busy.append(unit)
            elif unit.selected and trail in waiting:
                (to_check if trail in only_to_check else self.busy).append(unit)
        sample, self.unchecked = sample_of(to_check)
        self.busy += sample

    @cached_property
    def _kinds(self) -> set[Trail]:
        """There are few different trails, however long the script."""
        return {trail for trail in set(self._trails) if trail is not None}

    @cached_property
    def _selected_out_of_view(self) -> Counter[Trail | None]:
        shown = set(self._state.views[self._language])
        pairs = zip(self._state.units, self._trails, strict=True)
        return Counter(trail for unit, trail in pairs if unit.selected and unit not in shown)

    def _outdated_turns(self, trail: Trail) -> list[Turn]:
        return [self._turns[place] for place, recipe in trail if recipe not in (self._recipes[place], UNREVIEWED)]

    def _waiting_turns(self, trail: Trail) -> list[Turn]:
        """Those that a run takes the line to unasked."""
        free = [turn for turn in self._outdated_turns(trail) if not turn.agent.costs]
        return free + [self._turns[place] for place, recipe in trail if recipe == UNREVIEWED]

    def _may_sample(self, turn: Turn) -> bool:
        # A limit takes the first lines that a critic has yet to see, so it must find them all.
        return not self._state.options.limit if turn.agent.costs else is_sampled(turn.agent)

    def _is_redone(self, trail: Trail) -> bool:
        return self._redoes_all or any(self._pays_for(turn, "outdated") for turn in self._outdated_turns(trail))

    def _pays_for(self, turn: Turn, redo: str) -> bool:
        return turn.agent.costs and self._state.redo_for(turn.phase) == redo

    def _keeps(self, trail: Trail, place: int) -> bool:
        """Any redo may take a whole passage with it, so then no result is sure to be kept."""
        return self._state.redo_for(self._turns[place].phase) == "nothing" and place in dict(trail)

    def _has_one_of(self, trails: set[Trail], unit: Unit) -> bool:
        return self._trails[unit.index] in trails


def select_and_narrow(state: ScriptState, occurrences: Sequence[tuple[Line, Unit]]) -> dict[str, View]:
    """Blocks. Like `select`, but it also sets the views, so call it before any language's lines are taken."""
    select_by_name(state, occurrences)
    views = {language: View(state, language, trails) for language, trails in settled_trails(state).items()}
    for language in state.languages:
        views[language].show(views[language].busy)
    select_by_work(state)
    if state.options.redo == "all" or state.pulled or (state.store and state.store.results.has_any("")):
        views[""].show(list({unit for view in views.values() for unit in view.busy}))
    else:  # There is no context to read, as after an import; only some to buy.
        views[""].show([unit for unit in state.units if unit.needed])
    return views
