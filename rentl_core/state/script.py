"""A script, its teams and its stored results, in memory."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cached_property, partial
from typing import ParamSpec, TypeVar

from rentl_core.agents.base import Turn
from rentl_core.agents.drafts import Draft, Unit
from rentl_core.agents.setup import Setup
from rentl_core.agents.teams import Teams
from rentl_core.formats.base import FORMATS
from rentl_core.knowledge.matching import CastIndex, TermIndex
from rentl_core.markup.base import Markup, markup_for
from rentl_core.state.first_drafts import start_drafts
from rentl_core.state.language import LanguageState
from rentl_core.store.result_index import ResultIndex
from rentl_core.store.rows import Outcome, Result
from rentl_core.store.store import Store
from rentl_schemas.knowledge import Knowledge
from rentl_schemas.lines import Line
from rentl_schemas.options import Redo, RunOptions
from rentl_schemas.phases import Phase

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")


class ScriptState:
    """Its methods block, so async code goes through `in_turn`."""

    def __init__(
        self,
        setup: Setup,
        script: Sequence[tuple[int, Line]],
        store: Store | None,
        options: RunOptions,
        run_id: str = "",
        donors: Mapping[int, int] | None = None,
    ) -> None:
        self.donors = donors or {}
        self.setup, self.store, self.options, self.run_id = setup, store, options, run_id
        self.teams = Teams(setup)
        self.languages = list(dict.fromkeys(options.languages or setup.config.target_languages))
        self._thread = ThreadPoolExecutor(1)
        self._patterns = tuple(setup.config.project.formats.markup_patterns)
        patterns = self._patterns
        self.units = [
            Unit(index, key, line, markup_for(line.markup, patterns)) for index, (key, line) in enumerate(script)
        ]
        config = setup.config
        formats = config.project.formats
        reader = FORMATS.load(formats.input_format)(formats, config.source_language, config.target_languages)
        self.shares_repeats = reader.shares_repeats
        self.views: dict[str, list[Unit]] = {}
        """Set by a plan before it takes any lines: for each language, the only lines that need to be walked."""
        self.may_sample = False
        """Set by a plan that may judge a large script by a part of it."""
        self.pulled: Mapping[tuple[str, str], Sequence[Result]] = {}
        """By kind and language: teammates' results, until the store has them."""
        self._results: dict[tuple[str, str], ResultIndex] = {}
        self._languages: dict[str, LanguageState] = {}
        self.learn(setup.knowledge)

    async def in_thread(
        self, job: Callable[_Arguments, _Value], *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> _Value:
        """Runs a job that walks the lines in a thread, once no other is, not even a cancelled one."""
        in_context = partial(copy_context().run, job, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._thread, in_context)

    def save_script(self) -> None:
        assert self.store is not None
        self.store.lines.save([(unit.key, unit.line) for unit in self.units], self.run_id, self.donors)

    def markup_of(self, line: Line) -> Markup:
        return markup_for(line.markup, self._patterns)

    def learn(self, knowledge: Knowledge) -> None:
        """Takes in new proposals. Only before translation starts, since it puts every language back to its start."""
        self.setup = self.setup.model_copy(update={"knowledge": knowledge})
        self.cast = CastIndex(knowledge)
        self._terms: dict[str, TermIndex] = {}
        self._languages = {language: lines for language, lines in self._languages.items() if not language}

    def terms(self, language: str) -> TermIndex:
        if language not in self._terms:
            self._terms[language] = TermIndex(self.setup.knowledge, language)
        return self._terms[language]

    def lines(self, language: str) -> LanguageState:
        if language not in self._languages:
            turns, view = self.teams.turns_in(language), self.views.get(language)
            self._languages[language] = LanguageState(self, language, turns, lambda: self._first_drafts(language), view)
        return self._languages[language]

    def lines_for(self, turn: Turn, language: str) -> list[LanguageState]:
        """Those that the agent works on in a phase of this language."""
        if turn.agent.works_on_script:
            return [self.lines(language)]
        own = turn.agent.own_drafts(self)
        return [LanguageState(self, each, [turn], drafts.copy) for each, drafts in own.items()]

    def finished(self, language: str) -> list[Draft]:
        return self.lines(language).finish()

    def turns(self, phase: Phase) -> list[Turn]:
        return self.teams.turns(phase)

    def results(self, kind: str, language: str, *, of_script: bool = True) -> ResultIndex:
        if (kind, language) not in self._results:
            view = self.views.get(language) if of_script and not self.shares_repeats else None
            keys = None if view is None else [*(unit.key for unit in view), *self.donors.values()]
            # A summary is stored with the first line of its passage, which may since have left the scene.
            stored = self.store.results.of_kind(kind, language, keys, and_texts=not language) if self.store else ()
            self._results[kind, language] = ResultIndex(stored)
            self._results[kind, language].inherit(self.donors)
            self._results[kind, language].add(self.pulled.get((kind, language), ()))
        return self._results[kind, language]

    def redo_for(self, phase: Phase) -> Redo:
        return self.options.redo if phase in (self.options.redo_phases or Phase) else "nothing"

    def texts_made(self, unit: Unit, language: str) -> Iterator[Result]:
        """Every translation and edit that the line has had. Each agent's newest comes first."""
        for name in self._text_kinds:
            for result in self.results(name, language).by_key.get(unit.key, ()):
                if result.outcome == Outcome.DONE and result.text is not None:
                    yield result

    def is_machine_made(self, language: str, key: int, text: str) -> bool:
        made = (result for name in self._text_kinds for result in self.results(name, language).by_key.get(key, ()))
        return any(result.text == text and result.outcome == Outcome.DONE for result in made)

    def keep_edits(self, draft: Draft, language: str, translation: Result) -> None:
        """Gives a line that waits to be redone with new terms the text that its earlier translation ended as."""
        key, terms = translation.key, translation.terms_fingerprint

        def made_on(name: str) -> list[Result]:
            stored = self.results(name, language).by_key.get(key, ())
            return [each for each in stored if each.terms_fingerprint == terms and each.outcome == Outcome.DONE]

        # A later run's edit of a line that has had several sources may be for another of them.
        has_one_source = len({each.input_fingerprint for each in made_on(Phase.TRANSLATE.value)}) == 1
        turns = [*self.teams.turns(Phase.TRANSLATE), *self.teams.turns(Phase.EDIT)]
        later = [
            (each, turn.phase)
            for turn in reversed(turns)
            if turn.agent.writes_text
            for each in made_on(turn.agent.result_kind)
            if each.text is not None
            and (each.run_id == translation.run_id or (has_one_source and each.run_id > translation.run_id))
        ]
        if later:
            last, phase = max(later, key=lambda pair: pair[0].run_id)
            draft.rewrite(last.text, "edited" if phase is Phase.EDIT else "model", last.run_id)

    @cached_property
    def _text_kinds(self) -> list[str]:
        """Editors' first, those that are no longer in the config included."""
        stored = sorted({*(self.store.results.kinds() if self.store else ()), *(name for name, _ in self.pulled)})
        in_team = [turn.agent.result_kind for turn in reversed(self.teams.turns(Phase.EDIT))]
        editors = [name for name in dict.fromkeys([*in_team, *stored]) if name.startswith(f"{Phase.EDIT}/")]
        return [*editors, *(name for name in stored if name.startswith(f"{Phase.TRANSLATE}/")), Phase.TRANSLATE.value]

    def _first_drafts(self, language: str) -> list[Draft]:
        drafts, view = list(map(Draft, self.units)), self.views.get(language, self.units)
        if language:
            corrections = self.setup.corrections.get(language, {})
            is_machine_made = partial(self.is_machine_made, language)
            start_drafts(
                [drafts[unit.index] for unit in view], language, self.terms(language), corrections, is_machine_made
            )
        else:
            for unit in view:
                unit.summary, unit.notes, unit.memory = None, (), None
        return drafts
