"""From a line's results to its row of `line_states`, and from the row back to what agents and people see."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, overload

from pydantic import TypeAdapter

from rentl_core.agents.drafts import Draft, Unit
from rentl_core.fingerprints import fingerprint
from rentl_core.knowledge.matching import TermIndex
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


class Drafts(Sequence[Draft]):
    """Every line of the script. One that is outside the window is as its row has it."""

    def __init__(
        self, units: Sequence[Unit], states: Sequence[LineState], terms: TermIndex, in_window: Sequence[Draft] = ()
    ) -> None:
        self._units, self._states, self._terms = units, states, terms
        self._made = {draft.unit.index: draft for draft in in_window}

    def __len__(self) -> int:
        return len(self._units)

    @overload
    def __getitem__(self, index: int) -> Draft: ...

    @overload
    def __getitem__(self, index: slice) -> list[Draft]: ...

    def __getitem__(self, index: int | slice) -> Draft | list[Draft]:
        return list(map(self._of, self._units[index])) if isinstance(index, slice) else self._of(self._units[index])

    def _of(self, unit: Unit) -> Draft:
        if draft := self._made.get(unit.index):
            return draft
        state = self._states[unit.index]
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
