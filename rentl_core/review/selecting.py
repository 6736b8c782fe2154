"""Which lines a sheet or a command is about."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.outcomes import LineOutcome
from rentl_schemas.findings import Severity

_NAMES_COMPARED = 5_000


@dataclass(frozen=True)
class Selection:
    """A line must pass every filter that is given."""

    min_severity: Severity | None = None
    routes: Sequence[str] = ()
    scenes: Sequence[str] = ()
    since: str | None = None
    lines: Sequence[str] = ()
    speakers: Sequence[str] = ()
    source: str | None = None
    """Text that the source must hold."""
    unreviewed: bool = False


def selected(outcomes: Sequence[LineOutcome], selection: Selection, runs: Collection[str] | None = None) -> list[int]:
    """Their places in `outcomes`. `runs` are those after `selection.since`."""
    lines = [outcome.line for outcome in outcomes]
    _require_known("route", selection.routes, {name for line in lines for name in (line.route, line.route_id)})
    _require_known("scene", selection.scenes, {line.scene_id for line in lines})
    _require_known("line", selection.lines, {line.line_id for line in lines})
    _require_known("speaker", selection.speakers, {line.speaker for line in lines})
    ids = set(selection.lines)

    def passes(outcome: LineOutcome) -> bool:
        line, least = outcome.line, selection.min_severity
        flagged = least is None or any(finding.severity.rank >= least.rank for finding in outcome.findings)
        return (
            (flagged or outcome.origin == "set_aside")
            and (not selection.routes or line.route in selection.routes or line.route_id in selection.routes)
            and (not selection.scenes or line.scene_id in selection.scenes)
            and (not ids or line.line_id in ids)
            and (not selection.speakers or line.speaker in selection.speakers)
            and (selection.source is None or selection.source in line.text)
            and (not selection.unreviewed or outcome.state in ("machine", "needs_review"))
            and (runs is None or outcome.run_id in runs)
        )

    return [index for index, outcome in enumerate(outcomes) if passes(outcome)]


def _require_known(what: str, given: Sequence[str], known: Collection[str | None]) -> None:
    for name in given:
        if name not in known:
            hint = did_you_mean(name, islice(filter(None, known), _NAMES_COMPARED))
            raise InvalidInput(f"The script has no {what} {name!r}.", hint or f"It has no {what}s; leave out --{what}.")
