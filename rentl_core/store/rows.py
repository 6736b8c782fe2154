"""Rows as the store hands them out. They are tuples, since a large game has half a million."""

from enum import StrEnum
from typing import NamedTuple

from rentl_core.outcomes import Origin
from rentl_schemas.base import Record
from rentl_schemas.phases import Phase
from rentl_schemas.usage import Usage


class Outcome(StrEnum):
    DONE = "done"
    REJECTED = "rejected"
    """An edit that was not taken."""
    SET_ASIDE = "set_aside"
    REFUSED = "refused"
    """Set aside because of its content, so it must not travel with other lines."""


_SET_ASIDE = frozenset((Outcome.SET_ASIDE, Outcome.REFUSED))


class KnownLine(NamedTuple):
    """As much of a stored line as identity needs."""

    key: int
    line_id: str
    scene_id: str | None
    speaker: str | None
    text: str


class Result(NamedTuple):
    """What one agent made of one line. Where the outcome is not `done`, `text` holds the reason."""

    key: int
    input_fingerprint: int
    terms_fingerprint: int
    recipe_fingerprint: int
    outcome: str
    text: str | None
    data: str | None
    """JSON, in a shape that the agent knows."""
    run_id: str

    @property
    def is_set_aside(self) -> bool:
        return self.outcome in _SET_ASIDE


class StoredResult(NamedTuple):
    """A result with its place in the store."""

    row: int
    kind: str
    result: Result

    @property
    def question(self) -> tuple[str, int, int]:
        """Equal for the results of a line that stand in for each other."""
        return self.kind, self.result.input_fingerprint, self.result.terms_fingerprint


class LineState(NamedTuple):
    """A line in one language, with all its stored results applied."""

    key: int
    basis: int
    """A fingerprint of all but the results that the row follows from. Once that differs, the row no longer holds."""
    waiting: str
    """JSON: for each agent that has no current result for the line, its turn and the reasons."""
    text: str | None
    origin: Origin
    run_id: str | None
    """The run that made `text`."""
    terms_fingerprint: int
    details: str | None
    """JSON: its findings, and whatever else few lines have."""


class Spending(Record):
    """The requests of a run that have these things in common."""

    phase: Phase
    language: str
    model: str
    failed: bool
    is_retry: bool
    usage: Usage


class FailedRequests(Record):
    phase: Phase
    language: str
    model: str
    error: str
    count: int


class HistoryEntry(Record):
    run_id: str
    language: str
    agent: str
    outcome: str
    text: str | None
    data: str | None
    model: str | None
    tokens: float | None
    """This line's even share of its request."""
    cost_usd: float | None
