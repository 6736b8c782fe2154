"""The script as it is now, held against the store. Making a survey writes nothing, so it needs no lock."""

import asyncio
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import filterfalse

from rentl_core.agents.drafts import Unit
from rentl_core.agents.setup import Setup
from rentl_core.corrections.filing import Author, Change, file_changes
from rentl_core.corrections.reading import read_corrections
from rentl_core.indexed_script import IndexedScript
from rentl_core.memory import collect_garbage_less_often
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.script import Ingested, read_script
from rentl_core.state.corrected import place_corrections, save_pins, stored_pins
from rentl_core.state.existing import follow, save_existing, stored_existing, with_teammates
from rentl_core.state.identity import Identified, identify
from rentl_core.state.outcomes import Outcomes
from rentl_core.state.people import People, hear
from rentl_core.state.results import Unsaved
from rentl_core.state.script import ScriptState
from rentl_core.state.units import LinesByKey
from rentl_core.store.rows import KnownLine
from rentl_core.store.store import Store
from rentl_core.translations.edits import place_edits
from rentl_core.translations.folder import Folder
from rentl_core.translations.reading import Pulled, pull
from rentl_schemas.lines import Line
from rentl_schemas.options import RunOptions
from rentl_schemas.plan import ScriptChanges


@dataclass(frozen=True)
class Survey:
    state: ScriptState
    is_stored: bool
    """The script is the one that the store has."""
    changes: ScriptChanges
    lines_before: int
    people: People
    unseen: Sequence[int]
    """The indexes of the units whose text the store has never seen."""
    pulled: Pulled
    unfiled: dict[str, list[Change]]
    """By language: texts changed by hand in `translations/`. They count as corrections already."""

    @property
    def warnings(self) -> list[str]:
        """From reading the script."""
        return [*self.state.script.warnings, *self.state.script.attention]

    @property
    def lines(self) -> Sequence[Line]:
        return self.state.script.lines

    @cached_property
    def occurrences(self) -> list[tuple[Line, Unit]]:
        """Every line of the script, with the unit that translates it. They are all held in memory."""
        script = self.state.script
        units = enumerate(map(list(self.state.units).__getitem__, script.unit_of))
        return [(unit.line if script.place_of[unit.index] == at else script.lines[at], unit) for at, unit in units]

    def outcomes(self, language: str) -> list[LineOutcome]:
        return list(self.outcomes_on_demand(language))

    def outcomes_on_demand(self, language: str) -> Outcomes:
        return Outcomes(self.state, language, self.people.said.get(language, {}))

    def save(self, project: Project, store: Store) -> None:
        """Blocks. Makes this the script that the store knows. Call it while holding the project."""
        self.file_hand_edits(project)
        script, keys = self.state.script, self.state.units.keys
        with store.database.writing():  # A kill must not leave lines without their ties to corrections.
            if not self.is_stored:
                store.lines.save(
                    zip(keys, script.unit_lines, strict=True), self.state.run_id, self.state.unsaved.donors
                )
                store.parsed_script.save(script, keys)
            save_existing(store, self.people.existing)
            save_pins(store, self.people.placed.pins)
            self.pulled.save(store)
        self.state.start_saving()

    def file_hand_edits(self, project: Project) -> None:
        """Blocks."""
        for language, changes in self.unfiled.items():
            file_changes(project, language, changes)


def survey(project: Project, options: RunOptions | None = None, ingested: Ingested | None = None) -> Survey:
    """Blocks. For commands that only look; the store is read on as long as the survey is used."""
    collect_garbage_less_often()
    store = Store.open(project) if Store.exists(project) else None
    try:
        ingested = ingested or asyncio.run(read_script(project, store))
        return survey_of(project, Setup.read(project), ingested.script, store, options or RunOptions())
    except BaseException:
        if store:
            store.close()
        raise


def survey_of(
    project: Project, setup: Setup, script: IndexedScript, store: Store | None, options: RunOptions, run_id: str = ""
) -> Survey:
    @cache
    def known() -> dict[int, KnownLine]:
        return store.lines.known() if store else {}

    @cache
    def versions() -> list[KnownLine]:
        return store.lines.versions() if store else []

    def past() -> list[KnownLine]:
        return [*versions(), *known().values()]

    if store and (stored_keys := store.parsed_script.keys(script)) is not None:
        order, is_stored, identified = stored_keys, True, Identified(stored_keys, ScriptChanges(total=0))
    else:
        order, is_stored = store.lines.order() if store else [], False
        identified = identify(script.unit_lines, order, known(), versions(), store.lines.whole_order if store else list)
    keys = array("q", identified.keys)
    by_key = LinesByKey(script, keys)
    state = ScriptState(setup, script, keys, store, options, run_id)
    pulled = pull(Folder.of(project, ["", *state.languages]), store, state.units, past)
    state.unsaved = Unsaved(pulled.results, identified.donors)
    pins = pulled.pins | stored_pins(store)
    placed = place_corrections(read_corrections(project), by_key, past, pins, identified.donors)
    unfiled = place_edits(pulled.edits, by_key, placed, Author.of(project)) if pulled.edits else {}
    before = stored_existing(store)
    before |= {language: with_teammates(before.get(language, []), each) for language, each in pulled.existing.items()}
    has_translations = any(before.values()) or any(traits.has_translations for traits in script.all_traits)
    keyed = list(zip(map(keys.__getitem__, script.unit_of), script.lines, strict=True)) if has_translations else []
    now = {language: follow(before.get(language, []), keyed, language) for language in setup.config.target_languages}
    people = hear(by_key, placed, before, now, state.is_machine_made)
    state.setup = state.setup.model_copy(update={"corrections": people.corrected()})
    changes = identified.changes.model_copy(update={"total": len(script.lines)})
    seen = set(script.saying(row.text for row in past())) if changes.any else range(len(keys))
    unseen = array("i", filterfalse(seen.__contains__, range(len(keys))))
    return Survey(state, is_stored, changes, len(order) or pulled.line_count, people, unseen, pulled, unfiled)
