"""A phase's work as a Prefect task: its options, and its ending as a state."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from prefect import Task, get_run_logger
from prefect.client.schemas.objects import State, TaskRun
from prefect.states import Completed, Failed

from rentl_core.errors import RentlError
from rentl_core.running.phase import Ending, may_pass, perform
from rentl_core.running.team import work_as_team
from rentl_schemas.phases import Step
from tasks.current import CURRENT
from tasks.progress import showing_progress

_STATE_NAMES = {"up_to_date": "UpToDate", "stopped": "Stopped"}


async def as_state(step: Step, work: Callable[[], Awaitable[Ending]]) -> State[Any]:
    """The message names phase and language, since Prefect's pages often show it alone."""
    run = CURRENT.get().run
    try:
        async with showing_progress(run, step):
            report = await perform(run, step, work)
    except RentlError as error:
        if error.info.code == "phase_execution_failed" and error.__cause__:
            get_run_logger().error("The traceback:", exc_info=error.__cause__)
        return Failed(message=f"{step}: {error.info}", data=error)
    return Completed(name=_STATE_NAMES.get(report.status, "Completed"), message=f"{step}: {report.message}")


async def team_state(step: Step) -> State[Any]:
    current = CURRENT.get()
    return await as_state(step, partial(work_as_team, current.run, step, current.run_shard))


async def is_worth_retrying(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    failure: object = state.data
    while isinstance(failure, State):
        failure = failure.data  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]
    return isinstance(failure, RentlError) and may_pass(failure)
