"""The lines that the page asks for, and the scenes and names that it can filter by."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from rentl_core.outcomes import LineOutcome
from rentl_web.lines import Lines, folded
from rentl_web.messages import PAGE_ROWS, Filters, Overview, Page, Run, Show, Window

_RUNS_LISTED = 15
_SHOWN: dict[Show, Callable[[LineOutcome], bool]] = {
    "unreviewed": lambda outcome: outcome.state in ("machine", "needs_review"),
    "needs_review": lambda outcome: outcome.state == "needs_review",
    "findings": lambda outcome: bool(outcome.findings),
    "set_aside": lambda outcome: outcome.origin == "set_aside",
    "untranslated": lambda outcome: outcome.text is None,
    "reviewed": lambda outcome: outcome.state in ("approved", "corrected"),
}


def overview(lines: Lines, revision: int) -> Overview:
    runs = lines.state.store.runs(_RUNS_LISTED) if lines.state.store else []
    return Overview(
        revision=revision,
        lines=len(lines.outcomes),
        to_do=sum(outcome.origin == "to_do" for outcome in lines.outcomes),
        checks=[spec.id for spec in lines.state.setup.checks.checks],
        whole=lines.whole,
        scenes=list(lines.scenes.values()),
        speakers=sorted({speaker for outcome in lines.outcomes if (speaker := outcome.line.speaker)}),
        runs=[Run(run_id=run.run_id, started_at=run.started_at.isoformat()) for run in runs],
        warnings=[*lines.survey.warnings, *lines.survey.people.warnings([lines.language])],
    )


def matching(lines: Lines, filters: Filters) -> Sequence[int]:
    outcomes, places = lines.outcomes, range(len(lines.outcomes))
    if query := folded(filters.q):
        places = [place for place, searched in enumerate(lines.searched) if query in searched]
    if (scene := filters.scene) is not None:
        places = [place for place in places if (outcomes[place].line.scene_id or "") == scene]
    if (speaker := filters.speaker) is not None:
        places = [place for place in places if outcomes[place].line.speaker == speaker]
    if since := filters.since:  # Run ids sort by time.
        places = [place for place in places if (outcomes[place].run_id or "") >= since]
    if is_shown := _SHOWN.get(filters.show):
        places = [place for place in places if is_shown(outcomes[place])]
    return places


def page(lines: Lines, window: Window) -> Page:
    places = matching(lines, window)
    first = bisect_left(places, lines.places.get(window.line or "", 0) if window.start is None else window.start)
    if window.start is None or first == len(places):
        first = max(0, min(first, len(places) - 1)) // PAGE_ROWS * PAGE_ROWS
    end = first + PAGE_ROWS
    return Page(
        rows=[lines.row(place) for place in places[first:end]],
        total=len(places),
        before=first,
        previous=places[max(0, first - PAGE_ROWS)] if first else None,
        next=places[end] if end < len(places) else None,
    )
