"""Which lines a run is about."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice

from rentl_core.agents.drafts import Unit
from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.state.script import ScriptState
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.lines import Line
from rentl_schemas.phases import Phase


def select_by_name(state: ScriptState, occurrences: Sequence[tuple[Line, Unit]]) -> None:
    """`occurrences` is the script, repeated interface strings included."""
    options = state.options
    filters: list[tuple[str, list[str], Callable[[Line], Collection[str | None]]]] = [
        ("route", options.routes, lambda line: (line.route_id, line.route_label)),
        ("scene", options.scenes, lambda line: (line.scene_id,)),
        ("line", options.lines, lambda line: (line.line_id,)),
    ]
    chosen = occurrences
    for noun, wanted, names_of in filters:
        if wanted:
            _require_known(noun, wanted, {name for line, _ in occurrences for name in names_of(line) if name})
            names = set(wanted)
            chosen = [pair for pair in chosen if not names.isdisjoint(names_of(pair[0]))]
    if chosen is not occurrences:
        _keep_only(state, {unit for _, unit in chosen})


def select_by_work(state: ScriptState) -> None:
    """Applies the run's limit, and finds the lines that are `needed`. It follows `select_by_name`."""
    options = state.options
    if options.limit:
        later = [phase for phase in (Phase.QA, Phase.EDIT) if phase.position <= options.last_phase.position]
        busy = _due(state, [Phase.TRANSLATE, *later])
        _keep_only(state, set(islice((unit for unit in state.units if unit in busy), options.limit)))
    if state.teams.turns(Phase.TRANSLATE):
        needed = _due(state, (Phase.TRANSLATE,))
        for unit in state.units:
            unit.needed = unit in needed


def _require_known(noun: str, wanted: Sequence[str], known: Collection[str]) -> None:
    for name in wanted:
        if name not in known:
            advice = did_you_mean(name, islice(known, 5_000)) or f"The script has no {noun}s."
            details = ErrorDetails(field=noun, provided=name)
            raise InvalidInput(f"The script has no {noun} {name!r}.", advice, details=details)


def _keep_only(state: ScriptState, units: Collection[Unit]) -> None:
    for unit in state.units:
        unit.selected = unit in units


def _due(state: ScriptState, phases: Sequence[Phase]) -> set[Unit]:
    due: set[Unit] = set()
    turns = [turn for phase in phases for turn in state.teams.turns(phase) if turn.agent.costs]
    for language in state.languages:
        lines = state.due_window(language, turns)
        for turn in turns:
            due.update(item.unit for item in lines.open(turn).items)
        lines.close()
    return due
