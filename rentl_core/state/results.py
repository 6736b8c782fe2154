"""The results that some lines have in one language."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rentl_core.agents.teams import Teams
from rentl_core.store.result_index import ResultIndex
from rentl_core.store.rows import Outcome, Result
from rentl_core.store.store import Store
from rentl_schemas.phases import Phase

_DONE = Outcome.DONE.value


@dataclass(frozen=True)
class Unsaved:
    """Results that the store gets with the next ingest. A command that only looks counts them in."""

    pulled: Mapping[tuple[str, str], Sequence[Result]] = field(default_factory=dict[tuple[str, str], list[Result]])
    """Teammates' results, by kind and language."""
    donors: Mapping[int, int] = field(default_factory=dict[int, int])
    """From a line's key, to that of the line whose results it gets."""

    def keys(self, language: str) -> set[int]:
        pulled = (result.key for (_, own), results in self.pulled.items() if own == language for result in results)
        return {*self.donors, *pulled}


@dataclass(frozen=True, eq=False)
class LineResults:
    """They are read from the store when first asked for, which blocks."""

    store: Store | None
    unsaved: Unsaved
    teams: Teams
    language: str
    keys: Collection[int]

    def of(self, kind: str) -> ResultIndex:
        return self._by_kind.get(kind) or self._by_kind.setdefault(kind, ResultIndex())

    def share(self, kind: str, input_fingerprints: Collection[int]) -> None:
        """Lets the lines use what any other line has for the same input."""
        stored = self.store.results.for_inputs(kind, self.language, input_fingerprints) if self.store else []
        self.of(kind).share([*stored, *self.unsaved.pulled.get((kind, self.language), ())])

    def texts_of_all_lines(self, kind: str) -> list[Result]:
        stored = self.store.results.of_kind(kind, self.language, with_text=True) if self.store else ()
        return [*stored, *(each for each in self.unsaved.pulled.get((kind, self.language), ()) if each.text)]

    def texts_made(self, key: int) -> Iterator[Result]:
        """Every translation and edit that the line has had. Each agent's newest comes first."""
        own = self._holding(key)
        for kind in own._text_kinds:
            for result in own.of(kind).by_key.get(key, ()):
                if result.outcome == _DONE and result.text is not None:
                    yield result

    def is_machine_made(self, key: int, text: str) -> bool:
        return any(result.text == text for result in self.texts_made(key))

    def last_edit(self, translation: Result) -> tuple[Result, Phase] | None:
        """The text that a translation ended as, and the phase that made it."""
        key, terms, own = translation.key, translation.terms_fingerprint, self._holding(translation.key)

        def made_by(kind: str) -> list[Result]:
            stored = own.of(kind).by_key.get(key, ())
            return [each for each in stored if each.terms_fingerprint == terms and each.outcome == _DONE]

        # A later run's edit of a line that has had several sources may be for another of them.
        has_one_source = len({each.input_fingerprint for each in made_by(Phase.TRANSLATE.value)}) == 1
        later = [
            (each, turn.phase)
            for turn in reversed([*self.teams.turns(Phase.TRANSLATE), *self.teams.turns(Phase.EDIT)])
            if turn.agent.writes_text
            for each in made_by(turn.agent.result_kind)
            if each.text is not None
            and (each.run_id == translation.run_id or (has_one_source and each.run_id > translation.run_id))
        ]
        return max(later, key=lambda pair: pair[0].run_id, default=None)

    def _holding(self, key: int) -> "LineResults":
        """A repeat may use the translation of a line that is not among these."""
        return self if key in self.keys else replace(self, keys={key})

    @cached_property
    def _by_kind(self) -> dict[str, ResultIndex]:
        donors = {key: donor for key, donor in self.unsaved.donors.items() if key in self.keys}
        stored = self.store.results.by_kind(self.language, {*self.keys, *donors.values()}) if self.store else {}
        by_kind = {kind: ResultIndex(results) for kind, results in stored.items()}
        for index in by_kind.values():
            given = [each._replace(key=key) for key, donor in donors.items() for each in index.by_key.get(donor, ())]
            index.add(reversed(given))
        for (kind, language), results in self.unsaved.pulled.items():
            if language == self.language:
                by_kind.setdefault(kind, ResultIndex()).add(each for each in results if each.key in self.keys)
        return by_kind

    @cached_property
    def _text_kinds(self) -> list[str]:
        """Editors' first, those that are no longer in the config included."""
        stored = sorted(self._by_kind)
        in_team = [turn.agent.result_kind for turn in reversed(self.teams.turns(Phase.EDIT))]
        editors = [name for name in dict.fromkeys([*in_team, *stored]) if name.startswith(f"{Phase.EDIT}/")]
        return [*editors, *(name for name in stored if name.startswith(f"{Phase.TRANSLATE}/")), Phase.TRANSLATE.value]
