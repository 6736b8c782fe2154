"""A shard as a subflow in the run's own process."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx
from prefect import State, flow
from prefect.states import Completed, Failed

from flows.connection import server_failed
from rentl_core.errors import RentlError, RunError
from rentl_core.running.runner import run_shard
from rentl_core.running.workbench import Shard, Workbench
from rentl_schemas.errors import ErrorInfo
from tasks.current import CURRENT
from tasks.logs import log


@dataclass
class _Handover:
    shard: Shard
    error: ErrorInfo | None = None


_HANDOVER: ContextVar[_Handover] = ContextVar("rentl_shard")


@flow(name="rentl-shard", persist_result=False, validate_parameters=False)
async def shard_flow(agent: str, lines: int) -> State[Any]:
    """One agent's work on a part of the script. Running it again asks only for what is missing."""
    handover = _HANDOVER.get()
    state, handover.error = await work_on(CURRENT.get().run.bench, handover.shard)
    return state


async def work_on(bench: Workbench, shard: Shard) -> tuple[State[Any], ErrorInfo | None]:
    try:
        await run_shard(bench, shard)
    except RentlError as error:
        message = f"{shard.name}: {len(shard.undone):,} of {len(shard.items):,} lines are left. {error.info}"
        log("error", message)
        return Failed(message=message), error.info
    done = len(shard.items) - len(shard.undone)
    message = f"{shard.name}: {done:,} of {len(shard.items):,} lines done."
    return Completed(name="Stopped" if shard.undone else "Completed", message=message), None


async def run_here(shard: Shard) -> ErrorInfo | None:
    retry = CURRENT.get().run.project.config.retry_for(shard.step.phase)
    subflow = shard_flow.with_options(
        # Prefect would read braces in a name as a template.
        flow_run_name=lambda: shard.name,
        retries=retry.shard_retries,
        retry_delay_seconds=retry.backoff_s,
    )
    handover = _Handover(shard)
    _HANDOVER.set(handover)
    try:
        state = await subflow(shard.agent.name, len(shard.items), return_state=True)
    except httpx.HTTPError as error:
        return server_failed(error).info if shard.undone else None
    if state.is_completed():
        return None
    if handover.error is None and isinstance(fault := await state.aresult(raise_on_failure=False), Exception):
        raise fault
    return handover.error or RunError(f"The shard ended {state.name}: {state.message}", "Run again.").info
