"""The flow that a work pool's worker runs for one shard."""

import asyncio
import os
import socket
from pathlib import Path
from typing import Any

from prefect import State, flow, tags
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed

from flows.keys import with_block_keys
from flows.shard import run_subflow
from rentl_core.config.environment import read_environment
from rentl_core.errors import RentlError
from rentl_core.pool.messages import ShardParameters
from rentl_core.pool.worker import Withdrawn, Worker, run_on_worker
from tasks.logs import log


@flow(name="rentl-shard", persist_result=False)
async def pooled_shard(project: str, store_variable: str, run_id: str, shard: int, attempt: str) -> State[Any]:
    """Holds a worker for one shard, which runs as its subflow. All else that it needs is in the store."""
    parameters = ShardParameters(
        project=project, store_variable=store_variable, run_id=run_id, shard=shard, attempt=attempt
    )
    # Prefect's own name for the worker, by which the run tells which of those online are failing.
    worker = os.environ.get("PREFECT__WORKER_NAME") or socket.gethostname()
    try:
        variables = await asyncio.to_thread(read_environment, Path(), [store_variable])
        for notice in variables.notices:
            log("warn", notice)
        with tags(*flow_run.tags):  # A subflow inherits none, and the automation for silent runs goes by them.
            await run_on_worker(parameters, Worker(worker, variables.values, log, with_block_keys, run_subflow))
    except Withdrawn as error:
        log("warn", str(error.info))
        return Cancelled(message=error.info.message)
    except RentlError as error:
        log("error", message := f"On the worker {worker}: {error.info}")
        return Failed(message=message)
    return Completed()
