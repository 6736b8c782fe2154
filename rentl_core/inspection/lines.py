"""One line's history: what it said, what models were told about it, and each answer."""

import json
from contextlib import nullcontext
from itertools import islice

from pydantic import ValidationError

from rentl_core.agents.local import Contribution
from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.outcomes import Origin
from rentl_core.project import Project
from rentl_core.store.rows import HistoryEntry, Outcome
from rentl_core.store.store import Store
from rentl_core.survey import Survey, survey
from rentl_schemas.base import Record
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.findings import Finding
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Line
from rentl_schemas.review import FiledCorrection, ReviewState


class Answer(Record):
    """What one agent made of the line. Where the outcome is not `done`, `text` holds the reason."""

    run_id: str
    target_language: str | None
    agent: str
    outcome: str
    text: str | None
    notes: tuple[str, ...]
    findings: tuple[Finding, ...]
    model: str | None
    tokens: float | None
    """This line's even share of its request, as is the cost."""
    cost_usd: float | None


class CurrentTranslation(Record):
    """What an export would hold now."""

    target_language: str
    text: str | None
    origin: Origin
    reason: str | None
    findings: tuple[Finding, ...]
    terms: list[Term]
    correction: str | None
    state: ReviewState | None = None
    entries: tuple[FiledCorrection, ...] = ()
    """Its corrections, approvals and comments, with their authors."""


class LineStory(Record):
    """The data of `inspect --line --json`."""

    line: Line
    is_retired: bool = False
    earlier_sources: list[str]
    """Oldest first, as are the answers."""
    scene_summary: str | None = None
    notes: tuple[str, ...] = ()
    languages: list[CurrentTranslation] = []
    answers: list[Answer]


def line_story(project: Project, line_id: str) -> LineStory:
    """Blocks. The id is that of the script as it is now, or else the last id of a line that has left it."""
    surveyed = survey(project)
    store = surveyed.state.store
    with store or nullcontext():
        for place, line in enumerate(surveyed.lines):
            if line.line_id == line_id:
                return _current(surveyed, line, place)
        current = set(surveyed.state.units.keys)
        for row in store.lines.known().values() if store else ():
            if row.line_id == line_id and row.key not in current:
                line = Line(line_id=line_id, text=row.text, scene_id=row.scene_id, speaker=row.speaker)
                earlier = _earlier_sources(store, row.key, row.text)
                return LineStory(line=line, is_retired=True, earlier_sources=earlier, answers=_answers(store, row.key))
    advice = did_you_mean(line_id, islice((line.line_id for line in surveyed.lines), 5_000))
    details = ErrorDetails(field="line", provided=line_id)
    raise InvalidInput(f"The script has no line {line_id!r}.", advice, details=details)


def _current(surveyed: Survey, line: Line, place: int) -> LineStory:
    state = surveyed.state
    unit = state.units[state.script.unit_of[place]]
    state.read_context([unit])
    languages = [
        CurrentTranslation(
            target_language=language,
            text=outcome.text,
            origin=outcome.origin,
            reason=outcome.reason,
            findings=outcome.findings,
            terms=state.terms(language).matches(line.text, line.speaker),
            correction=(corrected := state.setup.corrections.get(language, {}).get(unit.key)) and corrected.text,
            state=outcome.state,
            entries=outcome.entries,
        )
        for language in state.languages
        if place in (outcomes := surveyed.outcomes_on_demand(language)).places
        for outcome in outcomes.at([outcomes.places.index(place)])
    ]
    return LineStory(
        line=line,
        earlier_sources=_earlier_sources(state.store, unit.key, line.text),
        scene_summary=unit.summary,
        notes=unit.notes,
        languages=languages,
        answers=_answers(state.store, unit.key),
    )


def _earlier_sources(store: Store | None, key: int, text: str) -> list[str]:
    # The stored line is itself an earlier version if the script has changed since the last run.
    rows = [*store.lines.versions(), *store.lines.known().values()] if store else []
    return list(dict.fromkeys(row.text for row in rows if row.key == key and row.text != text))


def _answers(store: Store | None, key: int) -> list[Answer]:
    """Without those of agents that needed no model and had nothing to say."""
    answers = map(_answer, store.results.history(key) if store else ())
    return [each for each in answers if each.model or each.text or each.notes or each.findings]


def _answer(entry: HistoryEntry) -> Answer:
    given = _contribution(entry.data) if entry.data and entry.outcome == Outcome.DONE else Contribution()
    details = {"target_language": entry.language or None, "notes": given.notes, "findings": given.findings}
    return Answer.model_validate({**dict(entry), **details})


def _contribution(data: str) -> Contribution:
    """Each agent stores its data in a shape of its own. Those that people can read are notes or findings."""
    stored = json.loads(data)
    for shape in (stored, {"notes": stored}, {"findings": stored}):
        try:
            return Contribution.model_validate(shape)
        except ValidationError:
            continue
    return Contribution()
