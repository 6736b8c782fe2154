"""`rentl serve`: a project's deployments, and a worker for them in this process."""

import asyncio
import socket
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, datetime
from uuid import UUID

import httpx
from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.states import Cancelling
from prefect.workers.process import ProcessWorker

from flows.crashes import UNDER_WAY, close_ended_runs
from flows.deployments import Deployed, deploy
from flows.local_server import Server, prefect_home
from flows.server_watch import ServerGone, exit_at_once
from rentl_core.errors import RunError
from rentl_core.project import Project
from rentl_core.runs.records import note_killed_runs
from rentl_core.store.lock import ProjectBusy, holding, is_held
from rentl_core.store.store import Store
from tasks.names import name_of

_WIND_UP_SECONDS = 30


async def serve_project(
    project: Project, server: Server, ready: Callable[[Deployed, int], None], report: Callable[[RunError], int]
) -> None:
    """Runs until it is cancelled. `ready` also hears how many scheduled runs were missed.

    If its own server dies, it has `report` say so, and exits with the code that this gives.
    """
    pool = name_of(project.config, "serve")
    deployed = await deploy(project, pool)
    missed = await _drop_missed_runs(deployed.ids.values())
    await asyncio.to_thread(_close_killed_runs, project)
    ready(deployed, missed)
    working = asyncio.create_task(ProcessWorker(pool, name=socket.gethostname()).start())
    try:
        while not working.done():
            if server.process and server.process.poll() is not None:
                await asyncio.to_thread(_wait_for_run, project)
                advice = f"Finished work is kept. Start `rentl serve` again. The server's log is in {prefect_home()}."
                exit_at_once(report(RunError("The Prefect server is gone.", advice, code=ServerGone.code)))
            await asyncio.wait([working], timeout=1)
    finally:
        with suppress(httpx.HTTPError, TimeoutError):
            await asyncio.wait_for(_cancel_runs(deployed.ids.values()), _WIND_UP_SECONDS)
        working.cancel()
        await asyncio.gather(working, return_exceptions=True)
    raise RunError("The Prefect server or the worker has stopped.", "Start `rentl serve` again.")


def _wait_for_run(project: Project) -> None:
    """It notices by itself that the server is gone, and writes its report."""
    deadline = time.monotonic() + _WIND_UP_SECONDS
    if Store.exists(project):
        with Store.open(project) as store:
            while is_held(store) and time.monotonic() < deadline:
                time.sleep(0.5)


async def _cancel_runs(deployments: Collection[UUID]) -> None:
    """A worker that stops kills its runs, which could then neither write their reports nor set their states."""
    under_way = FlowRunFilter.model_validate({"deployment_id": {"any_": list(deployments)}, "state": UNDER_WAY})
    async with get_client() as client:
        while flow_runs := await client.read_flow_runs(flow_run_filter=under_way):
            for flow_run in flow_runs:
                if flow_run.state and not flow_run.state.is_cancelling():
                    await client.set_flow_run_state(flow_run.id, Cancelling(message="`rentl serve` was stopped."))
            await asyncio.sleep(0.5)


async def _drop_missed_runs(deployments: Collection[UUID]) -> int:
    """The next night does their work, and nobody expects a bill for switching a machine on."""
    overdue = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": list(deployments)},
            "tags": {"all_": ["auto-scheduled"]},
            "state": {"name": {"any_": ["Scheduled", "Late"]}},
            "expected_start_time": {"before_": datetime.now(UTC)},
        }
    )
    async with get_client() as client:
        missed = await client.read_flow_runs(flow_run_filter=overdue)
        for flow_run in missed:
            await client.delete_flow_run(flow_run.id)
    return len(missed)


def _close_killed_runs(project: Project) -> None:
    if not Store.exists(project):
        return
    with suppress(ProjectBusy), Store.open(project) as store, holding(store):
        note_killed_runs(store)
        asyncio.run(close_ended_runs(store))
