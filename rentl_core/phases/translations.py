"""The end of a run brings `translations/` up to date."""

from collections import Counter
from collections.abc import Sequence

from rentl_core.agents.drafts import Unit
from rentl_core.agents.teams import FREE_AGENT
from rentl_core.errors import RentlError, some_of
from rentl_core.runs.run import Run
from rentl_core.state.corrected import name_of
from rentl_core.store.rows import LineState
from rentl_core.survey import Survey
from rentl_core.translations.folder import Folder
from rentl_core.translations.writing import Layout, RowState, Writer
from rentl_schemas.phases import Phase


async def write_translations(run: Run) -> None:
    """A run on another input leaves them alone, since they are about the project's script."""
    if run.script is None or run.options.input_path:
        return
    try:
        if left := await run.survey.state.in_thread(_write, run):
            run.journal.warn(f"Changed during the run, and left for the next to take in: {some_of(left, 3)}.")
    except (OSError, RentlError) as error:
        run.attention.append(f"translations/ is behind, since it cannot be written: {error}. The store has the work.")


def _write(run: Run) -> list[str]:
    state = run.survey.state
    folders = Folder.of(run.project, ["", *state.languages])
    layout = Layout(state.units if folders else ())
    # A teammate's run makes these again.
    free = {f"{phase}/{name}" for phase, name in FREE_AGENT.items()}
    free |= {turn.agent.result_kind for phase in Phase for turn in state.teams.turns(phase) if not turn.agent.costs}
    left: list[str] = []
    for folder in folders:
        writer = Writer(folder, run.store, state.units, _row_states(run.survey, folder.language), free)
        left += (f"{folder.name}/{name}" for name in writer.write(layout))
    return left


def _row_states(survey: Survey, language: str) -> Sequence[RowState | None]:
    state, nothing = survey.state, RowState()
    if not language:
        return [nothing if unit.has_words else None for unit in state.units]
    entries = survey.people.placed.by_language.get(language, {})
    existing = {each.key: each for each in reversed(survey.people.existing.get(language, []))}
    repeats = Counter[int]()
    for unit in state.units if state.shares_repeats else ():
        repeats[unit.fingerprint] += unit.key

    def row_state(unit: Unit, row: LineState) -> RowState:
        key, equals = unit.key, repeats.get(unit.fingerprint)
        if key not in entries and key not in existing:
            return RowState(row.text, row.terms_fingerprint, equals)
        names, held = tuple(sorted(set(map(name_of, entries.get(key, ()))))), existing.get(key)
        if held and held.is_plain and row.origin != "existing" and state.is_machine_made(language, key, held.text):
            return RowState(row.text, row.terms_fingerprint, equals, names, copied_into_game=held.text)
        return RowState(row.text, row.terms_fingerprint, equals, names, held)

    pairs = zip(state.units, state.line_states(language), strict=True)
    return [None if row.origin == "copied" else row_state(unit, row) for unit, row in pairs]
