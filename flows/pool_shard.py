"""The flow that a work pool's worker runs for one shard."""

import asyncio
import os
import socket
from pathlib import Path
from typing import Any

from prefect import State, flow
from prefect.states import Cancelled, Completed, Failed

from flows.keys import with_block_keys
from flows.shard import error_in, work_on
from rentl_core.config.environment import read_environment
from rentl_core.errors import RentlError
from rentl_core.execution.resources import Shard, ShardResources
from rentl_core.pool.messages import ShardParameters
from rentl_core.pool.worker import Withdrawn, Worker, run_on_worker
from rentl_schemas.errors import ErrorInfo
from tasks.logs import log


@flow(name="rentl-shard", persist_result=False)
async def pooled_shard(project: str, store_variable: str, run_id: str, shard: int, attempt: str) -> State[Any]:
    """One agent's work on a part of the script. All else that it needs is in the store."""
    parameters = ShardParameters(
        project=project, store_variable=store_variable, run_id=run_id, shard=shard, attempt=attempt
    )
    # Prefect's own name for the worker, by which the run tells which of those online are failing.
    worker = os.environ.get("PREFECT__WORKER_NAME") or socket.gethostname()
    state: State[Any] = Completed()

    async def work(resources: ShardResources, shard: Shard) -> ErrorInfo | None:
        nonlocal state
        state = await work_on(resources, shard)
        return await error_in(state)

    try:
        variables = await asyncio.to_thread(read_environment, Path(), [store_variable])
        for notice in variables.notices:
            log("warn", notice)
        await run_on_worker(parameters, Worker(worker, variables.values, log, with_block_keys, work))
    except Withdrawn as error:
        log("warn", str(error.info))
        return Cancelled(message=error.info.message)
    except RentlError as error:
        if not state.is_failed():
            state = Failed(message=f"On the worker {worker}: {error.info}")
            log("error", state.message or "")
    return state
