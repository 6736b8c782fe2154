"""A run inside the flow: from taking hold of the project to its report and artifacts."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any

import httpx
from prefect import get_client
from prefect.exceptions import ObjectNotFound
from prefect.runtime import deployment, flow_run
from prefect.utilities.urls import url_for
from prefect.variables import Variable

from flows.artifacts import leave_artifacts
from flows.crashes import close_killed_runs
from flows.graph import run_graph
from flows.keys import with_keys
from flows.launch import Launch
from flows.shard import run_here
from rentl_core.running.ending import end_interrupted_run, end_run
from rentl_core.running.run import Origin, Run, ShardRunner, open_run
from rentl_schemas.reports import RunReport
from tasks.current import CURRENT, Current
from tasks.logs import PrefectLog
from tasks.names import key_of

_ASK_SERVER_SECONDS = 3


async def run_project(launch: Launch) -> RunReport:
    project = launch.project = await with_keys(launch.project)
    # Kept by Prefect, since a wiped disk takes every sign of earlier runs from the project's folder.
    marker = key_of(project.config, "has-store")
    had_store = bool(deployment.id and await Variable.aget(marker))
    origin = Origin(flow_run_id=flow_run.id, flow_run_url=url_for("flow-run", obj_id=flow_run.id), had_store=had_store)
    async with open_run(project, launch.options, origin, [PrefectLog(), *launch.watchers]) as run:
        try:
            await close_killed_runs(run.store, retried=flow_run.id if flow_run.run_count > 1 else None)
            finished = await _unless_stopped(_work(run), launch.stop)
        except BaseException:
            launch.report = await end_interrupted_run(run)
            raise
        launch.report = await (end_run(run) if finished else end_interrupted_run(run))
        if finished:
            await leave_artifacts(run, launch.report)
        if run.script and deployment.id and not had_store:
            await Variable.aset(marker, True, overwrite=True)
        return launch.report


async def _work(run: Run) -> None:
    async with _shard_runner(run) as run_shard:
        CURRENT.set(Current(run, run_shard))
        await run_graph(run)


def _shard_runner(run: Run) -> AbstractAsyncContextManager[ShardRunner]:
    if not run.project.config.prefect.shard_pool:
        return nullcontext(run_here)
    from flows.pool import shard_runner

    return shard_runner(run)


async def _unless_stopped(work: Coroutine[Any, Any, None], stop: threading.Event) -> bool:
    """Whether the work got to its end. Either way it has wound up when this returns."""
    working = asyncio.create_task(work)
    watching = [asyncio.create_task(_until_set(stop)), asyncio.create_task(_until_cancelled_in_prefect())]
    try:
        await asyncio.wait([working, *watching], return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in (working, *watching):
            if not task.cancelling():
                task.cancel()
        await asyncio.wait([working, *watching])
    if working.cancelled():
        return False
    working.result()
    return True


async def _until_set(stop: threading.Event) -> None:
    while not stop.is_set():  # noqa: ASYNC110 (set from another thread)
        await asyncio.sleep(0.1)


async def _until_cancelled_in_prefect() -> None:
    """No worker stands behind a run of the command line to stop it when someone clicks Cancel."""
    async with get_client() as client:
        while True:
            await asyncio.sleep(_ASK_SERVER_SECONDS)
            with suppress(httpx.HTTPError, ObjectNotFound):
                state = (await client.read_flow_run(flow_run.id)).state
                if state and (state.is_cancelling() or state.is_cancelled()):
                    return
