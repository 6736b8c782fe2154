"""A shard as a subflow, which Prefect retries: in the run's own process, or in that of a pool's worker."""

import asyncio
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from contextvars import ContextVar
from typing import Any, cast

import httpx
from prefect import State, flow, get_client
from prefect.client.schemas.objects import FlowRunPolicy
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed

from flows.connection import server_failed
from flows.states import passing_on_cancellation
from rentl_core.errors import RentlError, RunError
from rentl_core.execution.resources import Shard, ShardResources
from rentl_core.execution.runner import run_shard
from rentl_schemas.errors import ErrorInfo
from tasks.logs import log

_SHARD: ContextVar[tuple[ShardResources, Shard, AsyncExitStack]] = ContextVar("rentl_shard")
"""It holds keys and lines, so it is no parameter."""


@flow(name="rentl-shard", persist_result=False, validate_parameters=False)
async def shard_flow(agent: str, lines: int) -> State[Any]:
    """One agent's work on a part of the script. Running it again asks only for what is missing."""
    resources, shard, starting = _SHARD.get()
    await starting.aclose()
    try:
        await run_shard(resources, shard)
    except asyncio.CancelledError:
        return Cancelled(message=f"{shard.name}: the run was interrupted.")
    except RentlError as error:
        message = f"{shard.name}: {len(shard.undone):,} of {lines:,} lines are left. {error.info}"
        log("error", message)
        if resources.breaker(shard.step).tripped:
            # The phase has given up, so a retry would only repeat the error. Flows have no retry condition.
            async with get_client() as client:
                await client.update_flow_run(flow_run.id, empirical_policy=FlowRunPolicy(retries=0))
        return Failed(message=message, data=error)
    message = f"{shard.name}: {lines - len(shard.undone):,} of {lines:,} lines done."
    return Completed(name="Stopped" if shard.undone else "Completed", message=message)


async def run_subflow(resources: ShardResources, shard: Shard) -> ErrorInfo | None:
    """What the shard ended in. A fault of rentl's own is raised."""
    retry = resources.config.retry_for(shard.step.phase)
    subflow = shard_flow.with_options(
        # Prefect would read braces in a name as a template.
        flow_run_name=lambda: shard.name,
        retries=retry.shard_retries,
        retry_delay_seconds=retry.backoff_s,
    )
    _SHARD.set((resources, shard, starting := AsyncExitStack()))
    try:
        # Started together, subflows would share the server, and the first request would wait for them all.
        await starting.enter_async_context(resources.starting_a_shard)
        with passing_on_cancellation():
            state = await cast("Awaitable[State[Any]]", subflow(shard.agent.name, len(shard.items), return_state=True))
    except httpx.HTTPError as error:
        return server_failed(error).info if shard.undone else None
    finally:
        await starting.aclose()
    if state.is_completed():
        return None
    failure = await state.aresult(raise_on_failure=False)
    if isinstance(failure, RentlError):
        return failure.info
    if state.is_failed() and isinstance(failure, Exception):
        raise failure
    return RunError(f"The shard ended {state.name}: {state.message}", "Run again.").info
