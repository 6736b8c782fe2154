"""A phase's work as a Prefect task: its options, and its ending as a state."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from prefect import Task, runtime
from prefect.client.schemas.objects import State, TaskRun
from prefect.states import Cancelled, Completed, Failed

from rentl_core.errors import RentlError
from rentl_core.phases.phase import Ending, may_pass, perform
from rentl_core.phases.team import work_as_team
from rentl_schemas.phases import Step
from tasks.current import CURRENT
from tasks.failure import explain_failure
from tasks.logs import log, log_error

_STATE_NAMES = {"up_to_date": "UpToDate", "stopped": "Stopped"}


async def as_state(step: Step, work: Callable[[], Awaitable[Ending]]) -> State[Any]:
    """The message names phase and language, since Prefect's pages often show it alone."""
    run = CURRENT.get().run
    try:
        report = await perform(run, step, work)
    except asyncio.CancelledError:
        # Prefect would take it for a crash. The graph passes the cancellation on.
        return Cancelled(message=f"{step}: the run was interrupted.")
    except RentlError as error:
        log_error(error, run.journal.redact, error.__cause__)
        if may_pass(error) and runtime.task_run.run_count <= run.project.config.retry_for(step.phase).phase_retries:
            log("warn", f"{step}: this may pass, so the phase is tried again.")
        else:
            await explain_failure(run, step, error.info)
        return Failed(message=f"{step}: {error.info}", data=error)
    return Completed(name=_STATE_NAMES.get(report.status, "Completed"), message=f"{step}: {report.message}")


async def team_state(step: Step) -> State[Any]:
    current = CURRENT.get()
    return await as_state(step, partial(work_as_team, current.run, step, current.run_shard))


async def is_worth_retrying(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    failure: object = state.data
    return isinstance(failure, RentlError) and may_pass(failure)
