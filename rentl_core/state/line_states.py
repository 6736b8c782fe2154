"""From a line's results to its row of `line_states`, and from the row back to what agents and people see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from rentl_core.agents.drafts import Draft, Unit
from rentl_core.fingerprints import fingerprint
from rentl_core.knowledge.matching import TermIndex
from rentl_core.outcomes import Origin
from rentl_core.sequences import OnDemand, packed_texts
from rentl_core.state.due import Reasons
from rentl_core.state.window import Window
from rentl_core.store.rows import LineState
from rentl_schemas.base import Record
from rentl_schemas.findings import Finding
from rentl_schemas.phases import Phase

_WAITING = TypeAdapter(dict[int, Reasons])


class Details(Record):
    """Most lines have none of these."""

    reason: str | None = None
    """Why the line was set aside."""
    was_refused: bool = False
    findings: tuple[Finding, ...] = ()
    notices: tuple[Finding, ...] = ()
    issue_count: int = 0
    """The findings that it had before it was edited."""
    was_flagged: bool = False
    edit_rejected: bool = False
    earlier_text: str | None = None
    """The translation that it had before the run that made its text."""
    awaited: bool = False
    """Its text stands in until it is translated again."""
    is_unchecked_correction: bool = False
    twins: tuple[str, ...] = ()
    summary: int = 0
    """In the source, a fingerprint of the line's summary."""
    note_count: int = 0
    has_memory: bool = False


@lru_cache(maxsize=16_384)
def details_in(stored: str | None) -> Details:
    return Details.model_validate_json(stored or "{}")


@cache
def waiting_in(stored: str) -> dict[int, Reasons]:
    """By the place of the turn among the language's."""
    return _WAITING.validate_json(stored)


def replayed(lines: Window, bases: Sequence[int]) -> Iterator[LineState]:
    """The row of each line of a window that no agent has seen yet. Nothing else makes one."""
    if lines.language:
        lines.pass_turns(len(lines.state.turns(Phase.TRANSLATE)) + len(lines.state.turns(Phase.QA)))
    issue_counts = [len(draft.findings) for draft in lines.in_window]
    lines.finish()
    for draft, basis, issue_count in zip(lines.in_window, bases, issue_counts, strict=True):
        details = _of_translation(draft, lines, issue_count) if lines.language else _of_source(draft)
        waiting, terms = _waiting_json(draft.waiting), draft.terms_fingerprint
        yield LineState(draft.unit.key, basis, waiting, draft.text, draft.origin, draft.run_id, terms, details)


def _of_source(draft: Draft) -> str:
    unit = draft.unit
    return _source_json(unit.summary, len(unit.notes), bool(unit.memory), draft.was_refused)


def _of_translation(draft: Draft, lines: Window, issue_count: int) -> str | None:
    unit, earlier_text = draft.unit, None
    if draft.run_id is not None and draft.text is not None:
        # It was whole when it was stored, but the user may have declared further markup since.
        if faults := unit.markup.faults(unit.line.text, draft.text):
            draft.text, draft.origin, draft.run_id = None, "set_aside", None
            draft.reason = f"Its stored translation is unsafe. {' '.join(faults)}"
        elif earlier := [result for result in lines.stored.texts_made(unit.key) if result.run_id != draft.run_id]:
            earlier_text = max(earlier, key=lambda result: result.run_id).text
    details: dict[str, Any] = {
        "reason": draft.reason,
        "was_refused": draft.was_refused,
        "findings": draft.findings,
        "notices": draft.notices,
        "issue_count": issue_count,
        "was_flagged": draft.was_flagged,
        "edit_rejected": draft.edit_rejected,
        "earlier_text": earlier_text,
        "awaited": draft.awaited and draft.text is not None,
        "is_unchecked_correction": draft.origin == "correction" and draft.checked != draft.text,
        "twins": draft.twins,
    }
    is_plain = earlier_text is None and not any(details.values())
    return None if is_plain else Details(**details).model_dump_json(exclude_defaults=True)


@lru_cache
def _source_json(summary: str | None, note_count: int, has_memory: bool, was_refused: bool) -> str:
    digest = fingerprint(summary) if summary else 0
    details = Details(summary=digest, note_count=note_count, has_memory=has_memory, was_refused=was_refused)
    return details.model_dump_json(exclude_defaults=True)


@cache
def _waiting_json(waiting: tuple[tuple[int, Reasons], ...]) -> str:
    return _WAITING.dump_json(dict(waiting)).decode()


class Status(NamedTuple):
    """The part of a row that many lines have in common."""

    waiting: str
    origin: Origin
    run_id: str | None
    terms_fingerprint: int
    details: str | None
    has_text: bool


class LineStates(OnDemand[LineState]):
    """A language's rows, by their units' indexes."""

    def __init__(self, keys: Sequence[int], bases: Sequence[int]) -> None:
        self.keys, self.bases, self.statuses, self._texts = keys, bases, list[Status](), packed_texts()

    def __len__(self) -> int:
        return len(self.statuses)

    def _make(self, index: int) -> LineState:
        waiting, origin, run_id, terms, details, _ = self.statuses[index]
        return LineState(self.keys[index], self.bases[index], waiting, self.text(index), origin, run_id, terms, details)

    def text(self, index: int) -> str | None:
        return self._texts[index] if self.statuses[index].has_text else None

    def extend(self, rows: Sequence[LineState]) -> None:
        self.statuses += _statuses(rows)
        self._texts.extend([row.text or "" for row in rows])

    def update(self, rows: Mapping[int, LineState]) -> None:
        for index, status in zip(rows, _statuses(rows.values()), strict=True):
            self.statuses[index] = status
        self._texts.update({index: row.text or "" for index, row in rows.items()})


def _statuses(rows: Iterable[LineState]) -> list[Status]:
    """Equal ones are one object."""
    make = cache(Status)
    return [
        make(waiting, origin, run, terms, more, text is not None)
        for _, _, waiting, text, origin, run, terms, more in rows
    ]


class Drafts(OnDemand[Draft]):
    """Every line of the script. One that is outside the window is as its row has it."""

    def __init__(
        self, units: Sequence[Unit], states: Sequence[LineState], terms: TermIndex, in_window: Sequence[Draft] = ()
    ) -> None:
        self._units, self._states, self._terms = units, states, terms
        self._made = {draft.unit.index: draft for draft in in_window}

    def __len__(self) -> int:
        return len(self._units)

    def _make(self, index: int) -> Draft:
        if draft := self._made.get(index):
            return draft
        unit, state = self._units[index], self._states[index]
        details = details_in(state.details)
        draft = self._made[unit.index] = Draft(
            unit,
            glossary=self._terms if not self._terms.is_empty and unit.has_words else None,
            text=state.text,
            origin=state.origin,
            reason=details.reason,
            run_id=state.run_id,
            awaited=details.awaited,
            checked=None if details.is_unchecked_correction else state.text,
            other_findings=details.findings,
            notices=details.notices,
            twins=details.twins,
        )
        return draft
