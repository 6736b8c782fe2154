"""The end of a run brings `translations/` up to date."""

from collections import Counter
from collections.abc import Callable

from rentl_core.agents.teams import FREE_AGENT
from rentl_core.errors import RentlError, some_of
from rentl_core.runs.run import Run
from rentl_core.state.corrected import name_of
from rentl_core.survey import Survey
from rentl_core.translations.folder import Folder
from rentl_core.translations.writing import Layout, RowState, Writer
from rentl_schemas.phases import Phase


async def write_translations(run: Run) -> None:
    """A run on another input leaves them alone, since they are about the project's script."""
    folder = run.project.config.store.translations
    if run.script is None or run.options.input_path or not folder:
        return
    run.journal.log("info", "translations_started", f"Bringing {folder}/ up to date.")
    try:
        if left := await run.survey.state.in_thread(_write, run):
            run.journal.warn(f"Changed during the run, and left for the next to take in: {some_of(left, 3)}.")
    except (OSError, RentlError) as error:
        run.attention.append(f"translations/ is behind, since it cannot be written: {error}. The store has the work.")


def _write(run: Run) -> list[str]:
    state = run.survey.state
    layout = Layout(state.units)
    # A teammate's run makes these again.
    free = {f"{phase}/{name}" for phase, name in FREE_AGENT.items()}
    free |= {turn.agent.result_kind for phase in Phase for turn in state.teams.turns(phase) if not turn.agent.costs}
    left: list[str] = []
    for folder in Folder.of(run.project, ["", *state.languages]):
        writer = Writer(folder, run.store, state.units, _row_state(run.survey, folder.language), free)
        left += (f"{folder.name}/{name}" for name in writer.write(layout))
    return left


def _row_state(survey: Survey, language: str) -> Callable[[int], RowState | None]:
    state, script, keys = survey.state, survey.state.script, survey.state.units.keys
    if not language:
        return lambda index: RowState() if script.traits[index].has_words else None
    entries = survey.people.placed.by_language.get(language, {})
    existing = {each.key: each for each in reversed(survey.people.existing.get(language, []))}
    repeats = Counter[int]()
    for key, said in zip(keys, script.fingerprints, strict=True) if state.shares_repeats else ():
        repeats[said] += key
    rows = state.line_states(language)

    def row_state(index: int) -> RowState | None:
        if (status := rows.statuses[index]).origin == "copied":
            return None
        key, own = keys[index], (rows.text(index), status.terms_fingerprint, repeats.get(script.fingerprints[index]))
        if key not in entries and key not in existing:
            return RowState(*own)
        names, held = tuple(sorted(set(map(name_of, entries.get(key, ()))))), existing.get(key)
        if held and held.is_plain and status.origin != "existing" and state.is_machine_made(language, key, held.text):
            return RowState(*own, names, copied_into_game=held.text)
        return RowState(*own, names, held)

    return row_state
