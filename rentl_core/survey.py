"""The script as it is now, held against the store. Nothing here writes, so it needs no lock."""

import asyncio
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from rentl_core.ledger import standing
from rentl_core.ledger.corrected import Placed, place_corrections
from rentl_core.ledger.drafts import Unit
from rentl_core.ledger.identity import identify
from rentl_core.ledger.ledger import Ledger
from rentl_core.ledger.setup import Setup
from rentl_core.memory import collect_garbage_less_often
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.corrections import read_corrections
from rentl_core.review.matching import shared_key
from rentl_core.script import read_script
from rentl_core.store.store import Store
from rentl_schemas.lines import Line
from rentl_schemas.options import RunOptions
from rentl_schemas.plan import ScriptChanges


@dataclass(frozen=True)
class Survey:
    ledger: Ledger
    occurrences: list[tuple[Line, Unit]]
    """Every line of the script, with the unit that translates it."""
    changes: ScriptChanges
    lines_before: int
    corrections: Placed

    @property
    def lines(self) -> list[Line]:
        return [line for line, _ in self.occurrences]

    def outcomes(self, language: str) -> list[LineOutcome]:
        return standing.outcomes(self.ledger, self.occurrences, language)


def survey(project: Project, options: RunOptions | None = None) -> Survey:
    """Blocks. For commands that only look; the store is read on as long as the survey is used."""
    collect_garbage_less_often()
    lines = asyncio.run(read_script(project)).script.lines
    store = Store.open(project) if Store.exists(project) else None
    return survey_of(project, Setup.read(project), lines, store, options or RunOptions())


def survey_of(
    project: Project, setup: Setup, lines: Sequence[Line], store: Store | None, options: RunOptions, run_id: str = ""
) -> Survey:
    distinct, places = _distinct(lines)
    order, known, versions = (
        (store.lines.order(), store.lines.known(), store.lines.versions()) if store else ([], {}, [])
    )
    identified = identify(distinct, order, known, versions)
    script = dict(zip(identified.keys, distinct, strict=True))
    past = [*versions, *known.values()]
    corrections = place_corrections(read_corrections(project), script, past, store, identified.donors)
    setup = setup.model_copy(update={"corrections": corrections.by_language})
    ledger = Ledger(setup, list(script.items()), store, options, run_id, identified.donors)
    occurrences = [(line, ledger.units[place]) for line, place in zip(lines, places, strict=True)]
    changes = identified.changes.model_copy(update={"total": len(lines)})
    return Survey(ledger, occurrences, changes, len(order), corrections)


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
