"""A run's note of the lines that it left with nothing to do, so that a plan need not walk them again.

Only plans read it, and it is safe to lose. It vouches for a line only while all that the walk sees of it is the same.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import repeat

from pydantic import ValidationError

from rentl_core.agents.drafts import Trail
from rentl_core.fingerprints import fingerprint
from rentl_core.knowledge.matching import may_hold_any
from rentl_core.markup.base import Markup
from rentl_core.state.script import ScriptState
from rentl_schemas.base import Record
from rentl_schemas.lines import LineKind


class _Note(Record):
    signature: int
    last_row: int
    """Results after this one were stored later, perhaps by a run that was killed."""
    terms: dict[str, int]
    marks_by_trail: list[tuple[Trail, list[int]]]


def note_settled(state: ScriptState, languages: Sequence[str]) -> None:
    """Blocks. The source is noted too."""
    shared = _shared_marks(state)
    for language in (*languages, ""):
        _note(state, language, _marks(state, language, shared))


def settled_trails(state: ScriptState) -> dict[str, list[Trail | None]]:
    """Blocks. By language, for each unit: the trail that a walk would give it, or None where only a walk can tell."""
    notes = {language: _valid_note(state, language) for language in (*state.languages, "")}
    shared = _shared_marks(state) if any(notes.values()) else []
    return {
        language: _trails(state, language, note, _marks(state, language, shared)) if note else [None] * len(state.units)
        for language, note in notes.items()
    }


def _note(state: ScriptState, language: str, marks: Sequence[int | None]) -> None:
    assert state.store is not None
    marks_by_trail: defaultdict[Trail, list[int]] = defaultdict(list)
    for draft, mark in zip(state.lines(language).finish(), marks, strict=True):
        if mark is not None and not draft.unsettled:
            marks_by_trail[draft.trail].append(mark)
    note = _Note(
        signature=_signature(state, language),
        last_row=state.store.results.last_row(),
        terms=state.terms(language).fingerprints(),
        marks_by_trail=list(marks_by_trail.items()),
    )
    state.store.remember(_name(language), note.model_dump_json())


def _trails(state: ScriptState, language: str, note: _Note, marks: Sequence[int | None]) -> list[Trail | None]:
    assert state.store is not None
    by_mark: dict[int | None, Trail] = {}
    for trail, settled in note.marks_by_trail:
        by_mark.update(zip(settled, repeat(trail)))
    trails = list(map(by_mark.get, marks))
    pulled = {result.key for (_, own), results in state.pulled.items() if own == language for result in results}
    if stored_since := pulled | state.store.results.keys_since(note.last_row, language):
        trails = [None if unit.key in stored_since else trails[unit.index] for unit in state.units]
    if changed := {spelling for spelling, _ in note.terms.items() ^ state.terms(language).fingerprints().items()}:
        is_touched = may_hold_any(changed)
        trails = [None if is_touched(unit.plain) else trails[unit.index] for unit in state.units]
    return trails


def _name(language: str) -> str:
    return f"settled/{language}"


def _valid_note(state: ScriptState, language: str) -> _Note | None:
    try:
        note = _Note.model_validate_json((state.store and state.store.recall(_name(language))) or "")
    except ValidationError:
        return None
    return note if note.signature == _signature(state, language) else None


def _signature(state: ScriptState, language: str) -> int:
    """What bears on every line. Recipes are not here, but in the trails."""
    config = state.setup.config
    agents = (f"{turn.agent.name} {type(turn.agent)}" for turn in state.teams.turns_in(language))
    return fingerprint(
        version("rentl-flows"), *agents, config.quality.edit_from, *config.project.formats.markup_patterns
    )


def _shared_marks(state: ScriptState) -> list[int]:
    return [
        unit.fingerprint ^ unit.key ^ _shape(unit.markup, unit.line.kind, unit.line.encoding, unit.line.only_languages)
        for unit in state.units
    ]


def _marks(state: ScriptState, language: str, shared: Sequence[int]) -> list[int | None]:
    """For each unit, a fingerprint of it as it starts out in this language, apart from its terms."""
    marks: list[int | None] = [*shared]
    corrections = state.setup.corrections.get(language, {})
    for unit in state.units if language else ():
        if (existing := unit.line.existing) and language in existing:
            marks[unit.index] = fingerprint(marks[unit.index], existing[language])
        if corrected := corrections.get(unit.key):
            marks[unit.index] = fingerprint(marks[unit.index], corrected.text, corrected.source_replaced)
    for index in _twins(state) if language else ():
        marks[index] = None
    return marks


@cache
def _shape(markup: Markup, kind: LineKind, encoding: str | None, only_languages: tuple[str, ...] | None) -> int:
    return fingerprint(f"{type(markup)} {markup.rules} {markup.escapes} {only_languages}", kind, encoding)


def _twins(state: ScriptState) -> list[int]:
    """Interface strings that are checked against each other, so that none is settled by itself."""
    strings = [unit for unit in state.units if not unit.is_spoken and unit.line.kind is LineKind.INTERFACE]
    counts = Counter((unit.line.text, unit.line.note) for unit in strings)
    return [unit.index for unit in strings if counts[unit.line.text, unit.line.note] > 1]
