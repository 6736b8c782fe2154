"""What the page shows beside a line."""

import re
import uuid
from datetime import UTC, datetime
from difflib import SequenceMatcher
from heapq import nlargest

from rentl_core.store.rows import Outcome
from rentl_web.lines import Lines
from rentl_web.messages import Details, Similar, Version

_SAMPLES, _COMPARED_LINES, _COMPARED_CHARACTERS = 5, 30, 300
_SIMILAR_SHOWN, _LEAST_PERCENT = 3, 60


def details(lines: Lines, line_id: str) -> Details:
    place = lines.place_of(line_id)
    outcome, draft, store = lines.outcomes[place], lines.drafts[place], lines.state.store
    history = store.results.history(draft.unit.key) if store else []
    return Details(
        note=outcome.line.note,
        context=outcome.line.context,
        terms=list(draft.terms),
        decisions=list(outcome.entries),
        versions=[
            Version(
                agent=entry.agent,
                model=entry.model,
                date=_date_of(entry.run_id),
                is_text=entry.outcome == Outcome.DONE,
                text=entry.text,
            )
            for entry in reversed(history)
            if entry.language == lines.language and entry.text
        ],
        similar=_similar(lines, place),
    )


def _date_of(run_id: str) -> str | None:
    """A run's id begins with its time, which also dates a teammate's run that the store has no report of."""
    try:
        return datetime.fromtimestamp((uuid.UUID(run_id).int >> 80) / 1000, UTC).isoformat()
    except (ValueError, OverflowError, OSError):
        return None


def _similar(lines: Lines, place: int) -> list[Similar]:
    """Comparing with every reviewed line would take seconds, so a few samples of the source pick some first."""
    own = lines.drafts[place]
    source = own.unit.line.text[:_COMPARED_CHARACTERS]
    size = max(2, len(source) // _SAMPLES)
    samples = {source[start : start + size] for start in range(0, max(1, len(source) - size + 1), size)}
    holds_any = re.compile("|".join(map(re.escape, samples))).search
    candidates = {
        (outcome.line.text, outcome.text): outcome
        for outcome, draft in zip(lines.outcomes, lines.drafts, strict=True)
        if outcome.origin in ("correction", "existing")
        and draft is not own
        and holds_any(outcome.line.text)
        and outcome.state != "needs_review"
    }
    candidates.pop((own.unit.line.text, own.text), None)  # Its own repeats tell nothing.

    def promise(text: str) -> tuple[int, int]:
        return sum(sample in text for sample in samples), -abs(len(text) - len(source))

    found: list[Similar] = []
    for outcome in nlargest(_COMPARED_LINES, candidates.values(), key=lambda outcome: promise(outcome.line.text)):
        line = outcome.line
        ratio = SequenceMatcher(None, source, line.text[:_COMPARED_CHARACTERS], autojunk=False).ratio()
        percent = 100 if line.text == own.unit.line.text else min(99, int(100 * ratio))
        if percent >= _LEAST_PERCENT:
            found.append(Similar(line_id=line.line_id, source=line.text, text=outcome.text or "", percent=percent))
    return nlargest(_SIMILAR_SHOWN, found, key=lambda each: each.percent)
