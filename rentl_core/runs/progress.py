"""How far a run is, worked out from its report."""

from collections.abc import Sequence

from rentl_schemas.events import Metric, PhaseProgress, PhaseStatus, RunProgress, Summary
from rentl_schemas.phases import Phase
from rentl_schemas.primitives import now
from rentl_schemas.reports import RunReport, StepReport

# Roughly the share of a first run's time.
_WEIGHTS = dict(zip(Phase, (1, 8, 12, 55, 16, 7, 1), strict=True))
_METRICS = {
    Phase.CONTEXT: ("lines_summarized", "lines"),
    Phase.PRETRANSLATION: ("lines_annotated", "lines"),
    Phase.TRANSLATE: ("lines_translated", "lines"),
    Phase.QA: ("lines_checked", "lines"),
    Phase.EDIT: ("lines_edited", "edits"),
}
_FINISHED = ("completed", "up_to_date")


def share_done(step: StepReport) -> float:
    if step.status in _FINISHED:
        return 1
    return step.lines_done / step.lines_total if step.lines_total else 0


def seconds_left(step: StepReport) -> float | None:
    if step.status != "running" or not step.lines_done or step.started_at is None:
        return None
    return (now() - step.started_at).total_seconds() * (step.lines_total - step.lines_done) / step.lines_done


def run_progress(report: RunReport) -> RunProgress:
    by_phase: dict[Phase, list[StepReport]] = {}
    for step in sorted(report.steps, key=lambda step: step.phase.position):
        by_phase.setdefault(step.phase, []).append(step)
    total = sum(_WEIGHTS[step.phase] for step in report.steps) or 1
    done = sum(_WEIGHTS[step.phase] * share_done(step) for step in report.steps) / total
    is_running = report.status == "running"
    elapsed = (now() - report.started_at).total_seconds()
    summary = Summary(
        percent_complete=round(100 * done, 1),
        percent_mode="estimated" if is_running else "final",
        eta_seconds=round(elapsed * (1 - done) / done, 1) if is_running and done > 0.05 else None,
    )
    return RunProgress(
        phases=[_phase_progress(phase, steps) for phase, steps in by_phase.items()],
        summary=summary,
        phase_weights={phase: _WEIGHTS[phase] * len(steps) / total for phase, steps in by_phase.items()},
    )


def _phase_progress(phase: Phase, steps: Sequence[StepReport]) -> PhaseProgress:
    status = _status(steps)
    waits = [wait for step in steps if (wait := seconds_left(step)) is not None]
    summary = Summary(
        percent_complete=round(100 * sum(map(share_done, steps)) / len(steps), 1),
        percent_mode="estimated" if status in ("pending", "running") else "final",
        eta_seconds=round(max(waits), 1) if waits else None,
    )
    metrics = None
    if phase in _METRICS and status != "pending":
        metric = Metric(
            **summary.model_dump(),
            metric_key=_METRICS[phase][0],
            unit=_METRICS[phase][1],
            completed_units=sum(step.lines_done for step in steps),
            total_units=sum(step.lines_total for step in steps),
            total_status="discovering" if status == "running" else "locked",
        )
        metrics = [metric]
    ends = [step.completed_at for step in steps if step.completed_at]
    return PhaseProgress(
        phase=phase,
        status=status,
        summary=summary,
        metrics=metrics,
        started_at=min((step.started_at for step in steps if step.started_at), default=None),
        completed_at=max(ends) if len(ends) == len(steps) else None,
    )


def _status(steps: Sequence[StepReport]) -> PhaseStatus:
    statuses = {step.status for step in steps}
    if statuses == {"pending"}:
        return "pending"
    if statuses & {"pending", "running"}:
        return "running"
    if "failed" in statuses:
        return "failed"
    return "skipped" if statuses == {"blocked"} else "completed"
