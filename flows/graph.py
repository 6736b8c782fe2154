"""The phases as a graph of Prefect tasks."""

import asyncio
from typing import Any

from prefect import State, Task, allow_failure, tags

from flows.states import passing_on_cancellation
from rentl_core.execution.together import together
from rentl_core.phases.phase import block
from rentl_core.planning.steps import earlier_steps
from rentl_core.runs.run import Run
from rentl_schemas.phases import Phase, Step
from tasks.context import context
from tasks.edit import edit
from tasks.export import export
from tasks.ingest import ingest
from tasks.logs import log, logging_to
from tasks.pretranslation import pretranslation
from tasks.qa import qa
from tasks.states import is_worth_retrying
from tasks.translate import translate

_TASKS: dict[Phase, Task[..., Any]] = {
    Phase.INGEST: ingest,
    Phase.CONTEXT: context,
    Phase.PRETRANSLATION: pretranslation,
    Phase.TRANSLATE: translate,
    Phase.QA: qa,
    Phase.EDIT: edit,
    Phase.EXPORT: export,
}


async def run_graph(run: Run) -> None:
    """Tasks are awaited on this one event loop, never submitted to threads, so that all share one request limiter."""
    states = {step: asyncio.Future[State[Any]]() for step in run.steps}
    blocked_by: dict[Step, Step] = {}

    async def state_of(step: Step) -> State[Any]:
        wait_for: list[Any] = []
        for earlier, blocks in earlier_steps(run.project.config, step).items():
            state = await states[earlier]
            is_hard = blocks or earlier in blocked_by
            wait_for.append(state if is_hard else allow_failure(state))
            if is_hard and not state.is_completed():
                blocked_by[step] = blocked_by.get(earlier, earlier)
        with passing_on_cancellation():
            state = await _call(run, step, wait_for)
        if step in blocked_by:
            cause = blocked_by[step]
            with logging_to(state.state_details.task_run_id):
                block(run, step, cause)
                log("warn", f"{cause}: {run.journal.step(cause).error}")
        return state

    async def node(step: Step) -> None:
        try:
            states[step].set_result(await state_of(step))
        finally:
            states[step].cancel()  # Unless it has a state. Later phases would wait for ever.

    await together([node(step) for step in run.steps])


async def _call(run: Run, step: Step, wait_for: list[Any]) -> State[Any]:
    retry = run.project.config.retry_for(step.phase)
    task = _TASKS[step.phase].with_options(
        retries=retry.phase_retries, retry_delay_seconds=retry.backoff_s, retry_condition_fn=is_worth_retrying
    )
    parameters = {"language": step.language} if step.language else {}
    with tags(f"phase:{step.phase}", *(f"language:{language}" for language in parameters.values())):
        return await task(**parameters, wait_for=wait_for, return_state=True)
