"""The script as it is now, held against the store. Making a survey writes nothing, so it needs no lock."""

import asyncio
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from rentl_core.agents.drafts import Unit
from rentl_core.agents.setup import Setup
from rentl_core.corrections.filing import Author, Change, file_changes
from rentl_core.corrections.matching import shared_key
from rentl_core.corrections.reading import read_corrections
from rentl_core.memory import collect_garbage_less_often
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.script import Ingested, read_script
from rentl_core.state.corrected import place_corrections, save_pins, stored_pins
from rentl_core.state.existing import follow, save_existing, stored_existing, with_teammates
from rentl_core.state.identity import identify
from rentl_core.state.outcomes import outcomes_of
from rentl_core.state.people import People, hear
from rentl_core.state.results import Unsaved
from rentl_core.state.script import ScriptState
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
    occurrences: list[tuple[Line, Unit]]
    """Every line of the script, with the unit that translates it."""
    changes: ScriptChanges
    lines_before: int
    people: People
    unseen: list[Unit]
    """Those whose text the store has never seen."""
    pulled: Pulled
    unfiled: dict[str, list[Change]]
    """By language: texts changed by hand in `translations/`. They count as corrections already."""
    warnings: Sequence[str] = ()
    """From reading the script."""

    @property
    def lines(self) -> list[Line]:
        return [line for line, _ in self.occurrences]

    def outcomes(self, language: str) -> list[LineOutcome]:
        outcomes = outcomes_of(self.state, self.occurrences, language)
        if said := self.people.said.get(language):
            keys = {line.line_id: unit.key for line, unit in self.occurrences if unit.key in said}
            for at, outcome in enumerate(outcomes):
                if each := said.get(keys.get(outcome.line.line_id, 0)):
                    outcomes[at] = replace(outcome, findings=outcome.findings + each.findings, entries=each.entries)
        return outcomes

    def save(self, project: Project, store: Store) -> None:
        """Blocks. Makes this the script that the store knows. Call it while holding the project."""
        self.file_hand_edits(project)
        script = [(unit.key, unit.line) for unit in self.state.units]
        with store.database.writing():  # A kill must not leave lines without their ties to corrections.
            store.lines.save(script, self.state.run_id, self.state.unsaved.donors)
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
    ingested = ingested or asyncio.run(read_script(project))
    store = Store.open(project) if Store.exists(project) else None
    surveyed = survey_of(project, Setup.read(project), ingested.script.lines, store, options or RunOptions())
    return replace(surveyed, warnings=[*ingested.warnings, *ingested.script.attention])


def survey_of(
    project: Project, setup: Setup, lines: Sequence[Line], store: Store | None, options: RunOptions, run_id: str = ""
) -> Survey:
    distinct, places = _distinct(lines)
    order, known, versions = (
        (store.lines.order(), store.lines.known(), store.lines.versions()) if store else ([], {}, [])
    )
    identified = identify(distinct, order, known, versions, store.lines.whole_order if store else list)
    script = dict(zip(identified.keys, distinct, strict=True))
    past = [*versions, *known.values()]
    state = ScriptState(setup, script.items(), store, options, run_id)
    pulled = pull(Folder.of(project, ["", *state.languages]), store, state.units, past)
    state.unsaved = Unsaved(pulled.results, identified.donors)
    pins = pulled.pins | stored_pins(store)
    placed = place_corrections(read_corrections(project), script, past, pins, identified.donors)
    unfiled = place_edits(pulled.edits, script, placed, Author.of(project)) if pulled.edits else {}
    keyed = [(identified.keys[place], line) for line, place in zip(lines, places, strict=True)]
    before = stored_existing(store)
    before |= {language: with_teammates(before.get(language, []), each) for language, each in pulled.existing.items()}
    now = {language: follow(before.get(language, []), keyed, language) for language in setup.config.target_languages}
    people = hear(script, placed, before, now, state.is_machine_made)
    state.setup = state.setup.model_copy(update={"corrections": people.corrected()})
    occurrences = [(line, state.units[place]) for line, place in zip(lines, places, strict=True)]
    changes = identified.changes.model_copy(update={"total": len(lines)})
    seen = {row.text for row in past} if changes.any else None
    unseen = [] if seen is None else [unit for unit in state.units if unit.line.text not in seen]
    return Survey(state, occurrences, changes, len(order) or pulled.line_count, people, unseen, pulled, unfiled)


def _distinct(lines: Sequence[Line]) -> tuple[list[Line], list[int]]:
    """The lines with equal interface strings and names taken once, and where each line went."""
    distinct: list[Line] = []
    places: list[int] = []
    shared: dict[Hashable, int] = {}
    for line in lines:
        place = len(distinct)
        if (key := shared_key(line)) is not None:
            place = shared.setdefault(key, place)
        if place == len(distinct):
            distinct.append(line)
        places.append(place)
    return distinct, places
