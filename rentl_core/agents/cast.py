"""`cast_and_terms`: who speaks, and which words keep coming back."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rentl_core.agents.local import FreeAgent
from rentl_core.fingerprints import fingerprint
from rentl_core.knowledge.recurring import recurring_terms
from rentl_core.ledger.drafts import Draft, Item, Made, Unit
from rentl_core.project import Project
from rentl_core.store.rows import Result
from rentl_schemas.base import Record
from rentl_schemas.phases import Phase

if TYPE_CHECKING:
    from rentl_core.ledger.board import Board
    from rentl_core.ledger.ledger import Ledger

_NOTE = "cast_and_terms"
_MOST_SPEAKERS = 300
_MOST_TERMS = 400
_LINES_PER_TERM = 10
_MOST_SEARCHED_IN_A_PLAN = 10_000


class Cast(Record):
    """Each with the number of times that it occurs, most frequent first."""

    script_fingerprint: int
    speakers: list[tuple[str, int]]
    terms: list[tuple[str, int]]


class CastAndTerms(FreeAgent):
    """Lists the speakers and the recurring terms of the whole script, for the run's artifacts and the curator."""

    phase = Phase.CONTEXT
    works_on_script = False

    def boards(self, ledger: "Ledger", language: str) -> list["Board"]:
        return []

    def conclude(self, ledger: "Ledger", project: Project) -> int:
        if ledger.store is None or (cast := current_cast(ledger)) == stored_cast(ledger):
            return 0
        ledger.store.remember(_NOTE, cast.model_dump_json())
        return len(ledger.units)

    def recipe(self, language: str) -> int:
        return 1

    def stamp(self, draft: Draft) -> int | None:
        return None

    def make(self, items: Sequence[Item], board: "Board") -> list[Made]:
        return []

    def apply(self, draft: Draft, result: Result, board: "Board") -> None:
        """It has no results per line."""


def stored_cast(ledger: "Ledger") -> Cast | None:
    stored = ledger.store.recall(_NOTE) if ledger.store else None
    return Cast.model_validate_json(stored) if stored else None


def current_cast(ledger: "Ledger") -> Cast:
    stored = stored_cast(ledger)
    script_fingerprint = _script_fingerprint(ledger)
    if stored and stored.script_fingerprint == script_fingerprint:
        return stored
    speakers = Counter(unit.line.speaker for unit in ledger.units if unit.line.speaker)
    terms = _likely_terms(ledger, stored) if is_estimated(ledger) else _terms(ledger, ledger.units)
    return Cast(
        script_fingerprint=script_fingerprint,
        speakers=[(name, count) for name, count in speakers.most_common(_MOST_SPEAKERS) if name],
        terms=[(term, count) for term, count in terms if term not in speakers],
    )


def is_estimated(ledger: "Ledger") -> bool:
    """Whether a plan may spare itself the search of a changed script."""
    return ledger.may_sample and len(ledger.units) > _MOST_SEARCHED_IN_A_PLAN


def _terms(ledger: "Ledger", units: Sequence[Unit]) -> list[tuple[str, int]]:
    texts = [unit.plain for unit in units if unit.has_words]
    most = min(_MOST_TERMS, 20 + len(texts) // _LINES_PER_TERM)
    return recurring_terms(texts, ledger.setup.config.source_language, most)


def _likely_terms(ledger: "Ledger", stored: Cast | None) -> list[tuple[str, int]]:
    """The commonest of those found before and those in a sample of the lines to translate."""
    needed = [unit for unit in ledger.units if unit.needed]
    step = len(needed) // _MOST_SEARCHED_IN_A_PLAN + 1
    counts = Counter({term: count * step for term, count in _terms(ledger, needed[::step])})
    return (counts | Counter(dict(stored.terms if stored else ()))).most_common(_MOST_TERMS)


def _script_fingerprint(ledger: "Ledger") -> int:
    return fingerprint(*(unit.fingerprint for unit in ledger.units))
