"""A script, and the state of its lines in each language."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import ParamSpec, TypeVar

from rentl_core.agents.base import Turn
from rentl_core.agents.drafts import Draft, Unit
from rentl_core.agents.setup import Setup
from rentl_core.agents.teams import Teams
from rentl_core.errors import StoreError
from rentl_core.formats.base import FORMATS
from rentl_core.knowledge.matching import CastIndex, TermIndex
from rentl_core.markup.base import Markup, markup_for
from rentl_core.state import basis, nearby
from rentl_core.state.due import held_back, is_due
from rentl_core.state.first_drafts import start_drafts
from rentl_core.state.line_states import Drafts, details_in, replayed, waiting_in
from rentl_core.state.results import LineResults, Unsaved
from rentl_core.state.window import Window
from rentl_core.store.rows import LineState
from rentl_core.store.store import Store
from rentl_schemas.knowledge import Knowledge
from rentl_schemas.lines import Line
from rentl_schemas.options import Redo, RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

WINDOW_LINES = 20_000


class ScriptState:
    """A language is empty for the source. Its methods block, so async code goes through `in_thread`."""

    def __init__(
        self,
        setup: Setup,
        script: Iterable[tuple[int, Line]],
        store: Store | None,
        options: RunOptions,
        run_id: str = "",
        *,
        is_part: bool = False,
    ) -> None:
        self.setup, self.store, self.options, self.run_id, self._is_part = setup, store, options, run_id, is_part
        self.teams = Teams(setup)
        config, formats = setup.config, setup.config.project.formats
        self.languages = list(dict.fromkeys(options.languages or config.target_languages))
        self._patterns = patterns = tuple(formats.markup_patterns)
        self.units = [
            Unit(index, key, line, markup_for(line.markup, patterns)) for index, (key, line) in enumerate(script)
        ]
        reader = FORMATS.load(formats.input_format)(formats, config.source_language, config.target_languages)
        self.shares_repeats = reader.shares_repeats
        self.unsaved = Unsaved()
        self.trusts_stored_states = True
        self._saves_states = False
        self._thread = ThreadPoolExecutor(1)
        self._states: dict[str, list[LineState]] = {}
        self._expired: defaultdict[str, set[Unit]] = defaultdict(set)
        self._with_context: set[Unit] = set()
        self._all_results: dict[str, LineResults] = {}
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

    def terms(self, language: str) -> TermIndex:
        if language not in self._terms:
            self._terms[language] = TermIndex(self.setup.knowledge, language)
        return self._terms[language]

    def turns(self, phase: Phase) -> list[Turn]:
        return self.teams.turns(phase)

    def redo_for(self, phase: Phase) -> Redo:
        return self.options.redo if phase in (self.options.redo_phases or Phase) else "nothing"

    def line_states(self, language: str) -> list[LineState]:
        """One for each unit: its stored row if that still holds, or else one made from its results."""
        if language not in self._states:
            self._read_states(language)
        expired = sorted(self._expired[language], key=attrgetter("index"))
        for units in self._pieces(language, expired, WINDOW_LINES):
            self._replay(language, units)
        self._expired[language].clear()
        return self._states[language]

    def expire(self, language: str, units: Collection[Unit]) -> None:
        """Call it for the lines of a window that has been worked on. It does not block."""
        self._expired[language].update(units)
        if not language:
            self._with_context.difference_update(units)

    def finished(self, language: str) -> Sequence[Draft]:
        return Drafts(self.units, self.line_states(language), self.terms(language))

    def due_lines(self, language: str, turns: Collection[Turn]) -> list[Unit]:
        """Those that their rows show to be due to one of these agents."""
        places = [(place, turn) for place, turn in enumerate(self.teams.turns_in(language)) if turn in turns]

        @cache
        def may_be_due(waiting: str, selected: bool, needed: bool) -> bool:
            for place, turn in places:
                redo, reasons = self.redo_for(turn.phase), waiting_in(waiting).get(place, ())
                if redo == "failed":  # Only the agent can tell whether it would reject a stored answer today.
                    reasons += (Reason.SET_ASIDE,)
                if is_due(turn.agent, reasons, redo, selected=selected, needed=needed):
                    return True
            return False

        pairs = zip(self.units, self.line_states(language), strict=True) if places else ()
        return [unit for unit, state in pairs if may_be_due(state.waiting, unit.selected, unit.needed)]

    def held_back_outside(self, lines: Window, turn: Turn) -> Counter[Reason]:
        """Selected lines that only a `--redo` would pay this agent for, apart from those in the window."""
        place, inside = self.teams.turns_in(lines.language).index(turn), {draft.unit for draft in lines.in_window}
        pairs = zip(self.units, self.line_states(lines.language), strict=True)
        outside = Counter(row.waiting for unit, row in pairs if unit.selected and unit not in inside)
        counts = Counter[Reason]()
        for waiting, count in outside.items():
            if why := held_back(waiting_in(waiting).get(place, ())):
                counts[why] += count
        return counts

    def windows(self, language: str, turns: Collection[Turn], most: int) -> list[list[Unit]]:
        """The lines that these agents' work takes, in at most so many parts. A summary takes its whole scene."""
        units = self.due_lines(language, turns)
        units = units if language else nearby.scenes_of(self.units, units)
        return self._pieces(language, units, max(WINDOW_LINES, -(-len(units) // most)))

    def window(self, language: str, units: Iterable[Unit]) -> Window:
        """No agent has seen it yet. Agents see the other lines as their rows have them."""
        self.line_states(language)
        return self._window(language, self._with_related(units) if language else sorted(units, key=attrgetter("index")))

    def due_window(self, language: str, turns: Collection[Turn]) -> Window:
        return self.window(language, [unit for units in self.windows(language, turns, 1) for unit in units])

    def own_windows(self, turn: Turn) -> list[Window]:
        """For an agent that works on something other than the script's lines."""
        return [
            Window(self, [turn], drafts, drafts, self.results(language, [draft.unit for draft in drafts]))
            for language, drafts in turn.agent.own_drafts(self).items()
        ]

    def read_context(self, units: Collection[Unit]) -> None:
        """Gives these lines and their neighbours their summaries and notes, which prompts show."""
        if unread := [unit for unit in nearby.around(self.units, units) if unit not in self._with_context]:
            self._window("", unread).finish()

    def read_with(self, units: Collection[Unit]) -> list[Unit]:
        """All of the script that a worker needs for these lines."""
        return self._with_related(nearby.around(self.units, units))

    def results(self, language: str, units: Iterable[Unit]) -> LineResults:
        return LineResults(self.store, self.unsaved, self.teams, language, {unit.key for unit in units})

    def is_machine_made(self, language: str, key: int, text: str) -> bool:
        """Whether a model wrote this text for the line before this run."""
        if language not in self._all_results:
            self._all_results[language] = self.results(language, self.units)
        return self._all_results[language].is_machine_made(key, text)

    def _read_states(self, language: str) -> None:
        turns, terms = self.teams.turns_in(language), self.terms(language)
        bases = basis.in_language(self.units, self._shared_bases, self.setup, language, turns, terms)
        stored: dict[int, LineState] = {}
        if self.store and self.trusts_stored_states:
            stored = self.store.line_states.of(language, [unit.key for unit in self.units] if self._is_part else None)
        for key in self.unsaved.keys(language):
            stored.pop(key, None)
        states = self._states[language] = list[LineState]()
        for unit, own in zip(self.units, bases, strict=True):
            if (state := stored.get(unit.key)) is None or state.basis != own:
                state = LineState(unit.key, own, "{}", None, "to_do", None, 0, None)
                self._expired[language].add(unit)
            elif state.details and details_in(state.details).was_refused:
                unit.kept_apart = True
            states.append(state)

    def _replay(self, language: str, units: Sequence[Unit]) -> None:
        store, states = self.store if self._saves_states else None, self._states[language]
        last_result = store.results.last_row() if store else 0
        lines = self._window(language, units)
        lasting: list[LineState] = []
        bases = [states[unit.index].basis for unit in units]
        for draft, state in zip(lines.in_window, replayed(lines, bases), strict=True):
            states[draft.unit.index] = state
            # Another line's result could change such a row unnoticed, so it is made anew by each command.
            if not (draft.depends_on_repeats or draft.unit.index in self._twins):
                lasting.append(state)
        if store:
            with suppress(StoreError):  # A full disk must not hold up the export. The next command makes them again.
                store.line_states.save(language, lasting, last_result)

    def _window(self, language: str, units: Sequence[Unit]) -> Window:
        in_window, stored, terms = list(map(Draft, units)), self.results(language, units), self.terms(language)
        if language:
            start_drafts(in_window, language, terms, self.setup.corrections.get(language, {}), stored.is_machine_made)
        else:
            self._with_context.update(units)
            for unit in units:
                unit.summary, unit.notes, unit.memory = None, (), None
        drafts = Drafts(self.units, self._states.get(language, ()), terms, in_window)
        return Window(self, self.teams.turns_in(language), in_window, drafts, stored)

    def _pieces(self, language: str, units: Sequence[Unit], size: int) -> list[list[Unit]]:
        """In a language, a line goes with the first of its twins and repeats. In the source it stays in its scene."""
        if not language:
            return list(map(list, nearby.cut_between_scenes(units, size, cuts_sceneless=False)))
        pieces: list[list[Unit]] = []
        taken: set[Unit] = set()
        for piece in nearby.cut_between_scenes(units, size, cuts_sceneless=True):
            if whole := self._with_related(unit for unit in piece if unit not in taken):
                pieces.append(whole)
                taken.update(whole)
        return pieces

    def _with_related(self, units: Iterable[Unit]) -> list[Unit]:
        """With their twins and repeats, in story order."""
        found = set(units)
        for groups in (self._repeats, self._twins):
            firsts = {groups[unit.index][0].index for unit in found if unit.index in groups} if groups else ()
            found.update(unit for first in firsts for unit in groups[first])
        return sorted(found, key=attrgetter("index"))

    @cached_property
    def _twins(self) -> dict[int, list[Unit]]:
        return nearby.twins_in(self.units)

    @cached_property
    def _repeats(self) -> dict[int, list[Unit]]:
        return nearby.repeats_in(self.units) if self.shares_repeats else {}

    @cached_property
    def _shared_bases(self) -> list[int]:
        return basis.of_lines(self.units, self._twins)
