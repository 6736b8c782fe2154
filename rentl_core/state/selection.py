"""Which lines a run is about."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice

from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.state.script import ScriptState
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.phases import Phase


def select_by_name(state: ScriptState) -> None:
    options, script = state.options, state.script
    filters: list[tuple[str, list[str], Callable[[], Iterable[Collection[str | None]]]]] = [
        ("route", options.routes, lambda: ((each.route_id, each.route_label) for each in script.line_traits)),
        ("scene", options.scenes, lambda: ((each.scene_id,) for each in script.line_traits)),
        ("line", options.lines, lambda: ((line.line_id,) for line in script.lines)),
    ]
    chosen: set[int] | None = None
    for noun, wanted, names_by_place in filters:
        if names := set(wanted):
            found = {place: own for place, own in enumerate(names_by_place()) if not names.isdisjoint(own)}
            known = {name for own in found.values() for name in own}
            if (unknown := next((name for name in wanted if name not in known), None)) is not None:
                raise _no_such(noun, unknown, (name for own in names_by_place() for name in own if name))
            chosen = set(found) if chosen is None else chosen.intersection(found)
    if chosen is not None:
        state.units.selected = state.units.marking(script.unit_of[place] for place in chosen)


def select_by_work(state: ScriptState) -> None:
    """Applies the run's limit, and finds the lines that are `needed`. It follows `select_by_name`."""
    options, units = state.options, state.units
    if options.limit:
        later = [phase for phase in (Phase.QA, Phase.EDIT) if phase.position <= options.last_phase.position]
        units.selected = units.marking(sorted(set(_due(state, [Phase.TRANSLATE, *later])))[: options.limit])
    if state.teams.turns(Phase.TRANSLATE):
        units.needed = units.marking(_due(state, (Phase.TRANSLATE,)))


def _no_such(noun: str, name: str, known: Iterable[str]) -> InvalidInput:
    advice = did_you_mean(name, islice(dict.fromkeys(known), 5_000)) or f"The script has no {noun}s."
    return InvalidInput(f"The script has no {noun} {name!r}.", advice, details=ErrorDetails(field=noun, provided=name))


def _due(state: ScriptState, phases: Sequence[Phase]) -> Iterator[int]:
    turns = [turn for phase in phases for turn in state.teams.turns(phase) if turn.agent.costs]
    for language in state.languages:
        for indexes in state.windows(language, turns):
            lines = state.window(language, indexes)
            for turn in turns:
                yield from (item.unit.index for item in lines.open(turn).items)
            lines.close()
