"""A run inside the flow: from taking hold of the project to its report and artifacts."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from typing import Any

import httpx
from prefect import get_client
from prefect.exceptions import ObjectNotFound
from prefect.runtime import flow_run
from prefect.utilities.urls import url_for
from prefect.variables import Variable

from flows.artifacts import leave_artifacts
from flows.caller import Caller
from flows.connection import server_failed
from flows.crashes import close_ended_runs
from flows.graph import run_graph
from flows.progress import showing_progress
from flows.server_watch import PATIENCE_SECONDS, ServerGone
from flows.shard import run_subflow
from rentl_core.errors import RentlError
from rentl_core.importing.earlier import require_nothing_to_import
from rentl_core.phases.ending import Interrupted, end_interrupted_run, end_run
from rentl_core.phases.phase import typed
from rentl_core.project import Project
from rentl_core.runs.run import Origin, Run, ShardRunner, open_run
from rentl_schemas.options import RunOptions
from rentl_schemas.reports import RunReport
from tasks.current import CURRENT, Current
from tasks.logs import PrefectLog, log_error
from tasks.names import key_of

_ASK_SERVER_SECONDS = 3
_SILENT = f"The Prefect server does not answer. The run waits up to {PATIENCE_SECONDS} s for it."
_BACK = "The Prefect server answers again."


async def run_project(project: Project, options: RunOptions, caller: Caller) -> RunReport:
    await asyncio.to_thread(require_nothing_to_import, project, options)
    # Kept by Prefect, since a wiped disk takes every sign of earlier runs from the project's folder.
    marker = key_of(project.config, "has-store")
    had_store = caller.is_deployed and bool(await Variable.aget(marker))
    origin = Origin(flow_run_id=flow_run.id, flow_run_url=url_for("flow-run", obj_id=flow_run.id), had_store=had_store)

    async def tell_prefect(run: Run, report: RunReport) -> None:
        await leave_artifacts(run, report)
        if run.script and caller.is_deployed and not had_store:
            await Variable.aset(marker, True, overwrite=True)

    with caller.holding_project():
        async with open_run(project, options, origin, [PrefectLog(), *caller.watchers]) as run:
            try:
                await _work_unless_stopped(run, caller)
                report = caller.report = await end_run(run)
            except Exception as raised:
                error = as_error(raised)
                log_error(error, run.journal.redact, raised)
                report = caller.report = await end_interrupted_run(run, error)
            except BaseException:  # A worker's cancel, or SIGTERM.
                caller.stop.set()
                caller.report = await end_interrupted_run(run, Interrupted())
                raise
            finally:
                if caller.report:
                    await _unless(caller.is_cut_off, tell_prefect(run, caller.report))
            return report


def as_error(raised: Exception) -> RentlError:
    return server_failed(raised) if isinstance(raised, httpx.HTTPError) else typed(raised)


async def _work_unless_stopped(run: Run, caller: Caller) -> None:
    """Raises if the work was cut short. No request to a model is under way afterwards."""
    working, watching = asyncio.create_task(_work(run)), asyncio.create_task(_stop_if_cancelled(caller))
    was_silent = False
    try:
        while not working.done():
            if caller.stop.is_set() or caller.server.is_gone:
                raise Interrupted() if caller.stop.is_set() else ServerGone(caller.server.url)
            if caller.server.is_silent != was_silent:
                was_silent = not was_silent
                run.journal.log("warn", "run_waiting", message := _SILENT if was_silent else _BACK)
                run.journal.announce("run_waiting", message=message)
            await asyncio.wait([working], timeout=0.1)
        working.result()
    finally:
        for task in (working, watching):
            if not task.cancelling():
                task.cancel()
        # Requests end at once. After that, the phases and shards only set their states, which takes a server.
        await asyncio.wait([working], timeout=1)
        await _wait_for(working, lambda: caller.server.is_silent)


async def _work(run: Run) -> None:
    await close_ended_runs(run.store, retried=flow_run.id if flow_run.run_count > 1 else None)
    async with _shard_runner(run) as run_shard, showing_progress(run):
        CURRENT.set(Current(run, run_shard))
        await run_graph(run)


def _shard_runner(run: Run) -> AbstractAsyncContextManager[ShardRunner]:
    if not run.project.config.prefect.shard_pool:
        return nullcontext(partial(run_subflow, run.resources))
    from flows.pool import PrefectPool
    from rentl_core.pool.dispatch import dispatching

    return dispatching(run, PrefectPool(run.project))


async def _wait_for(task: asyncio.Task[None], give_up: Callable[[], bool]) -> None:
    while not (task.done() or give_up()):
        await asyncio.wait([task], timeout=0.1)


async def _unless(give_up: Callable[[], bool], call: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(call)
    await _wait_for(task, give_up)
    if not task.cancel():
        task.result()


async def _stop_if_cancelled(caller: Caller) -> None:
    """No worker stands behind a run of the command line to stop it when someone clicks Cancel."""
    async with get_client() as client:
        while not caller.stop.is_set():
            await asyncio.sleep(_ASK_SERVER_SECONDS)
            with suppress(httpx.HTTPError, ObjectNotFound):
                state = (await client.read_flow_run(flow_run.id)).state
                if state and (state.is_cancelling() or state.is_cancelled()):
                    caller.stop.set()
