"""What every phase does around its own work: say that it starts, and how it ended."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from rentl_core.errors import RentlError, RunError
from rentl_core.runs.run import Run
from rentl_core.unexpected import as_rentl_error
from rentl_schemas.phases import Step
from rentl_schemas.primitives import now
from rentl_schemas.reports import StepReport, StepStatus


class Ending(NamedTuple):
    status: StepStatus
    message: str
    metrics: dict[str, float]


class ShardsFailed(RentlError):
    """Its shards have had their retries, so the phase is not tried again."""


async def perform(run: Run, step: Step, work: Callable[[], Awaitable[Ending]]) -> StepReport:
    """Raises `RentlError`, whatever went wrong."""
    journal = run.journal
    fresh: dict[str, object] = {"lines_total": 0, "lines_done": 0, "shard_count": 0, "error": None, "failed_shards": []}
    journal.amend_step(step, status="running", started_at=now(), completed_at=None, **fresh)
    journal.log("info", f"{step.phase}_started", "started.", step)
    journal.announce("phase_started", step)
    try:
        ending = await work()
    except Exception as raised:
        error = typed(raised)
        error.info = info = error.info.model_copy(update={"message": journal.redact(error.info.message)})
        journal.amend_step(step, status="failed", message=info.message, error=info, completed_at=now())
        details = {"error_code": info.code, "why": info.message, "next_action": info.next_action}
        journal.log("error", f"{step.phase}_failed", f"failed. {info}", step, **details)
        journal.announce("phase_failed", step, info.message)
        if error is raised:
            raise
        raise error from raised
    journal.amend_step(step, **ending._asdict(), completed_at=now())
    journal.log("info", f"{step.phase}_completed", ending.message, step, summary={**ending.metrics})
    journal.announce("phase_completed", step, ending.message)
    return journal.step(step)


def block(run: Run, step: Step, failed: Step) -> str:
    message = f"Not run, because {failed} failed."
    run.journal.amend_step(step, status="blocked", message=message)
    run.journal.log("warn", f"{step.phase}_blocked", message, step, blocked_by=str(failed))
    return message


def may_pass(error: RentlError) -> bool:
    """Whether trying the phase again could end differently."""
    return not isinstance(error, ShardsFailed) and error.info.code == "io_error"


def typed(raised: Exception) -> RentlError:
    if isinstance(raised, RentlError | OSError):
        return as_rentl_error(raised)
    return RunError(
        f"rentl met a fault of its own: {raised!r}.",
        "Please report it, with the traceback from the phase's log in Prefect. Finished work is kept.",
        code="phase_execution_failed",
    )
