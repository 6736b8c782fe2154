"""Which lines a run is about."""

from collections.abc import Callable, Collection, Sequence
from itertools import islice

from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.ledger.drafts import Unit
from rentl_core.ledger.ledger import Ledger
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.lines import Line
from rentl_schemas.phases import Phase


def select(ledger: Ledger, occurrences: Sequence[tuple[Line, Unit]]) -> None:
    """Sets `selected` and `needed` on every unit. `occurrences` is the script, repeated interface strings included."""
    select_by_name(ledger, occurrences)
    select_by_work(ledger)


def select_by_name(ledger: Ledger, occurrences: Sequence[tuple[Line, Unit]]) -> None:
    options = ledger.options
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
        _keep_only(ledger, {unit for _, unit in chosen})


def select_by_work(ledger: Ledger) -> None:
    """It walks the boards."""
    options = ledger.options
    if options.limit:
        later = [phase for phase in (Phase.QA, Phase.EDIT) if phase.position <= options.last_phase.position]
        busy = _due(ledger, [Phase.TRANSLATE, *later])
        _keep_only(ledger, set(islice((unit for unit in ledger.units if unit in busy), options.limit)))
        for language in ledger.languages:
            ledger.board(language).restart()  # Its open work was found before the limit.
    if ledger.teams.seats(Phase.TRANSLATE):
        needed = _due(ledger, (Phase.TRANSLATE,))
        for unit in ledger.units:
            unit.needed = unit in needed


def _require_known(noun: str, wanted: Sequence[str], known: Collection[str]) -> None:
    for name in wanted:
        if name not in known:
            advice = did_you_mean(name, islice(known, 5_000)) or f"The script has no {noun}s."
            details = ErrorDetails(field=noun, provided=name)
            raise InvalidInput(f"The script has no {noun} {name!r}.", advice, details=details)


def _keep_only(ledger: Ledger, units: Collection[Unit]) -> None:
    for unit in ledger.units:
        unit.selected = unit in units


def _due(ledger: Ledger, phases: Sequence[Phase]) -> set[Unit]:
    due: set[Unit] = set()
    for language in ledger.languages:
        board = ledger.board(language)
        for seat in (seat for phase in phases for seat in ledger.teams.seats(phase) if seat.agent.costs):
            due.update(item.unit for item in board.open(seat).items)
    return due
