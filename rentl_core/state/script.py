"""A script, and the state of its lines in each language."""

import asyncio
import math
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property, partial
from itertools import compress, count, product
from operator import attrgetter
from typing import ParamSpec, TypeVar

from rentl_core.agents.base import Turn
from rentl_core.agents.drafts import Draft, Unit
from rentl_core.agents.setup import Setup
from rentl_core.agents.teams import Teams
from rentl_core.batching import batches
from rentl_core.errors import StoreError
from rentl_core.formats.base import FORMATS
from rentl_core.indexed_script import IndexedScript
from rentl_core.knowledge.matching import CastIndex, TermIndex
from rentl_core.markup.base import Markup, markup_for
from rentl_core.state import basis, nearby
from rentl_core.state.due import held_back, is_due
from rentl_core.state.first_drafts import start_drafts
from rentl_core.state.line_states import Drafts, LineStates, details_in, replayed, waiting_in
from rentl_core.state.results import LineResults, Unsaved
from rentl_core.state.units import Units
from rentl_core.state.window import Window, Work
from rentl_core.store.queries import ROWS_AT_ONCE
from rentl_core.store.rows import LineState
from rentl_core.store.store import Store
from rentl_schemas.knowledge import Knowledge
from rentl_schemas.lines import Line
from rentl_schemas.options import Redo, RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

WINDOW_LINES = 10_000
_BLOCKS_KEPT = 8
_UNKNOWN = LineState(0, 0, "{}", None, "to_do", None, 0, None)
_waiting = attrgetter("waiting")


class ScriptState:
    """A language is empty for the source. Its methods block, so async code goes through `in_thread`."""

    def __init__(
        self,
        setup: Setup,
        script: IndexedScript,
        keys: Sequence[int],
        store: Store | None,
        options: RunOptions,
        run_id: str = "",
    ) -> None:
        self.setup, self.store, self.options, self.run_id, self.script = setup, store, options, run_id, script
        self.teams = Teams(setup)
        config, formats = setup.config, setup.config.project.formats
        self.languages = list(dict.fromkeys(options.languages or config.target_languages))
        self._patterns = tuple(formats.markup_patterns)
        self.units = Units(script, keys, self._patterns)
        reader = FORMATS.load(formats.input_format)(formats, config.source_language, config.target_languages)
        self.shares_repeats = reader.shares_repeats
        self.unsaved = Unsaved()
        self.trusts_stored_states = True
        self._saves_states = False
        self._thread = ThreadPoolExecutor(1)
        self._states: dict[str, LineStates] = {}
        self._expired: dict[str, bytearray] = {}
        """By language and index: whether the row has to be worked out again."""
        self._asked_about: dict[tuple[str, int], LineResults] = {}
        self.learn(setup.knowledge)

    async def in_thread(
        self, job: Callable[_Arguments, _Value], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Value:
        """Runs a job in a thread, once no other is running, not even a cancelled one."""
        in_context = partial(copy_context().run, job, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._thread, in_context)

    def start_saving(self) -> None:
        """Call it while holding the project, once the store has the script and all that was `unsaved`."""
        self.unsaved, self._saves_states, self._states = Unsaved(), True, {}

    def learn(self, knowledge: Knowledge) -> None:
        """Takes in new proposals. Only before translation starts, since any line may have new terms."""
        self.setup = self.setup.model_copy(update={"knowledge": knowledge})
        self.cast = CastIndex(knowledge)
        self._terms: dict[str, TermIndex] = {}
        self._states = {language: states for language, states in self._states.items() if not language}

    def markup_of(self, line: Line) -> Markup:
        return markup_for(line.markup, self._patterns)

    def is_needed(self, index: int) -> bool:
        return bool(self.units.needed[index])

    def is_selected(self, index: int) -> bool:
        return bool(self.units.selected[index])

    def terms(self, language: str) -> TermIndex:
        if language not in self._terms:
            self._terms[language] = TermIndex(self.setup.knowledge, language)
        return self._terms[language]

    def turns(self, phase: Phase) -> list[Turn]:
        return self.teams.turns(phase)

    def redo_for(self, phase: Phase) -> Redo:
        return self.options.redo if phase in (self.options.redo_phases or Phase) else "nothing"

    def line_states(self, language: str) -> LineStates:
        """One for each unit: its stored row if that still holds, or else one made from its results."""
        if language not in self._states:
            self._read_states(language)
        if True in (expired := self._expired[language]):
            for indexes in self._pieces(language, array("i", compress(count(), expired)), WINDOW_LINES):
                self._replay(language, indexes)
        return self._states[language]

    def expire(self, work: Work) -> None:
        """Its lines' rows are worked out again when they are next asked for, which must be after the work."""
        if work.turn.agent.works_on_script:
            for index in self._with_related(item.unit.index for item in work.items):
                self._expired[work.lines.language][index] = True

    def finished(self, language: str) -> Sequence[Draft]:
        return Drafts(self.units, self.line_states(language), self.terms(language))

    def due_lines(self, language: str, turns: Collection[Turn]) -> Sequence[int]:
        """The indexes of those that their rows show to be due to one of these agents."""
        places = [(place, turn) for place, turn in enumerate(self.teams.turns_in(language)) if turn in turns]

        def may_be_due(waiting: str, selected: bool, needed: bool) -> bool:
            for place, turn in places:
                redo, reasons = self.redo_for(turn.phase), waiting_in(waiting).get(place, ())
                if redo == "failed":  # Only the agent can tell whether it would reject a stored answer today.
                    reasons += (Reason.SET_ASIDE,)
                if is_due(turn.agent, reasons, redo, selected=selected, needed=needed):
                    return True
            return False

        waiting = list(map(_waiting, self.line_states(language).statuses)) if places else []
        due = {case for case in product(set(waiting), (False, True), (False, True)) if may_be_due(*case)}
        cases = zip(waiting, self.units.selected, self.units.needed, strict=True) if due else ()
        return array("i", compress(count(), map(due.__contains__, cases)))

    def held_back_outside(self, language: str, turn: Turn, indexes: Iterable[int]) -> Counter[Reason]:
        """Selected lines that only a `--redo` would pay this agent for, apart from these."""
        place, outside = self.teams.turns_in(language).index(turn), self.units.selected.copy()
        for index in indexes:
            outside[index] = False
        counts = Counter[Reason]()
        for waiting, times in Counter(compress(map(_waiting, self.line_states(language).statuses), outside)).items():
            if why := held_back(waiting_in(waiting).get(place, ())):
                counts[why] += times
        return counts

    def windows(self, language: str, turns: Collection[Turn], *, as_one: bool = False) -> list[Sequence[int]]:
        """The indexes of the lines that these agents' work takes, in parts. A summary takes its whole scene."""
        indexes = self.due_lines(language, turns)
        if any(turn.phase is Phase.CONTEXT for turn in turns):
            indexes = nearby.scenes_of(self.script, indexes)
        return self._pieces(language, indexes, math.inf if as_one else WINDOW_LINES)

    def window(self, language: str, indexes: Iterable[int]) -> Window:
        """No agent has seen it yet. Agents see the other lines as their rows have them."""
        self.line_states(language)
        indexes = self._with_related(indexes) if language else sorted(indexes)
        return self._window(language, self.units.at(indexes))

    def own_windows(self, turn: Turn) -> list[Window]:
        """For an agent that works on something other than the script's lines."""
        return [
            Window(self, [turn], drafts, drafts, self.results(language, {each.unit.key for each in drafts}))
            for language, drafts in turn.agent.own_drafts(self).items()
        ]

    def read_context(self, units: Sequence[Unit]) -> None:
        """Gives these lines the summaries and notes that prompts show.

        A line that joined its scene after the summary was made borrows that of its nearest neighbour.
        """
        self._window("", [unit for unit in units if not unit.has_context]).finish()
        if not (lacking := [unit for unit in units if not unit.summary and self.turns(Phase.CONTEXT)]):
            return
        statuses = self.line_states("").statuses

        def has_summary(index: int) -> bool:
            return bool(details_in(statuses[index].details).summary)

        nearest = {unit: nearby.nearest_in_scene(self.script, unit.index, has_summary) for unit in lacking}
        lenders = {unit: self.units[index] for unit, index in nearest.items() if index is not None}
        self._window("", list(lenders.values())).finish()
        for unit, lender in lenders.items():
            unit.summary = lender.summary

    def read_with(self, units: Iterable[Unit]) -> list[int]:
        """The keys of all of the script that a worker needs for these lines."""
        near = nearby.around(self.script, [unit.index for unit in units])
        return [self.units.keys[index] for index in self._with_related(near)]

    def results(self, language: str, keys: Collection[int]) -> LineResults:
        return LineResults(self.store, self.unsaved, self.teams, language, keys)

    def is_machine_made(self, language: str, key: int, text: str) -> bool:
        """Whether a model wrote this text for the line before this run."""
        first = key - key % ROWS_AT_ONCE  # It is asked about many lines, mostly in the order of their keys.
        if (language, first) not in self._asked_about:
            block = {(language, first): self.results(language, range(first, first + ROWS_AT_ONCE))}
            self._asked_about = dict(list(self._asked_about.items())[-_BLOCKS_KEPT:]) | block
        return self._asked_about[language, first].is_machine_made(key, text)

    def _read_states(self, language: str) -> None:
        turns, terms = self.teams.turns_in(language), self.terms(language)
        bases = basis.in_language(self.units, self._shared_bases, self.setup, language, turns, terms)
        states, expired = LineStates(self.units.keys, bases), bytearray()
        store, unsaved = self.store if self.trusts_stored_states else None, self.unsaved.keys(language)
        for keys in batches(self.units.keys, ROWS_AT_ONCE):
            stored = store.line_states.of(language, set(keys) - unsaved) if store else {}
            pairs = zip(map(stored.get, keys), bases[len(states) : len(states) + len(keys)], strict=True)
            rows = [row if row and row.basis == own else _UNKNOWN for row, own in pairs]
            expired += bytes([row is _UNKNOWN for row in rows])
            states.extend(rows)
        if refused := {status for status in set(states.statuses) if details_in(status.details).was_refused}:
            self.units.kept_apart.update(compress(count(), map(refused.__contains__, states.statuses)))
        self._states[language], self._expired[language] = states, expired

    def _replay(self, language: str, indexes: Sequence[int]) -> None:
        store, states = self.store if self._saves_states else None, self._states[language]
        last_result = store.results.last_row() if store else 0
        lines = self._window(language, self.units.at(indexes))
        rows = dict(zip(indexes, replayed(lines, [states.bases[index] for index in indexes]), strict=True))
        states.update(rows)
        lasting: list[LineState] = []
        for index, draft in zip(indexes, lines.in_window, strict=True):
            self._expired[language][index] = False
            # Another line's result could change such a row unnoticed, so it is made anew by each command.
            if not (draft.depends_on_repeats or index in self._twins):
                lasting.append(rows[index])
        if store:
            with suppress(StoreError):  # A full disk must not hold up the export. The next command makes them again.
                store.line_states.save(language, lasting, last_result)

    def _window(self, language: str, units: Sequence[Unit]) -> Window:
        terms = self.terms(language)
        in_window, stored = list(map(Draft, units)), self.results(language, {unit.key for unit in units})
        if language:
            start_drafts(in_window, language, terms, self.setup.corrections.get(language, {}), stored.is_machine_made)
        else:
            for unit in units:
                unit.has_context = True
        drafts = Drafts(self.units, self._states.get(language, ()), terms, in_window)
        return Window(self, self.teams.turns_in(language), in_window, drafts, stored)

    def _pieces(self, language: str, indexes: Sequence[int], size: float) -> list[Sequence[int]]:
        """In a language, a line goes with the first of its twins and repeats. In the source it stays in its scene."""
        if not language:
            return list(nearby.cut_between_scenes(self.script, indexes, size, cuts_sceneless=False))
        pieces: list[Sequence[int]] = []
        taken: set[int] = set()
        for piece in nearby.cut_between_scenes(self.script, indexes, size, cuts_sceneless=True):
            if whole := self._with_related(index for index in piece if index not in taken):
                pieces.append(array("i", whole))
                taken.update(filter(self._is_related, whole))
        return pieces

    def _is_related(self, index: int) -> bool:
        return index in self._twins or index in self._repeats

    def _with_related(self, indexes: Iterable[int]) -> list[int]:
        """With their twins and repeats, in story order."""
        found = set(indexes)
        for groups in (self._repeats, self._twins):
            firsts = {groups[index][0] for index in found if index in groups} if groups else ()
            found.update(index for first in firsts for index in groups[first])
        return sorted(found)

    @cached_property
    def _twins(self) -> dict[int, list[int]]:
        return nearby.twins_in(self.script)

    @cached_property
    def _repeats(self) -> dict[int, list[int]]:
        return nearby.repeats_in(self.script) if self.shares_repeats else {}

    @cached_property
    def _shared_bases(self) -> Sequence[int]:
        return basis.of_lines(self.script, self._patterns, self._twins)
