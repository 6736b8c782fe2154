"""Running the flow from the command line."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Awaitable, Coroutine
from concurrent.futures import Future, wait
from typing import Any, cast

import httpx
from prefect import State, get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.events.worker import EventsWorker
from prefect.exceptions import PrefectException
from prefect.logging.handlers import APILogWorker

from flows.caller import CALLER, Caller
from flows.connection import connected_to, server_failed
from flows.local_server import Server
from flows.pipeline import localize
from flows.server_watch import ServerGone
from rentl_core.errors import RunError
from rentl_core.project import Project
from rentl_schemas.options import RunOptions
from rentl_schemas.reports import RunReport

_DRAIN_SECONDS = 20


def run_flow(project: Project, options: RunOptions, caller: Caller, server: Server) -> None:
    """Blocks. How the run ended is left in `caller`."""
    with connected_to(server), caller.server.watching():
        ended: Future[None] = Future()
        # Off the main thread, Prefect leaves signals alone. Its handler would raise in the middle of any request.
        context = contextvars.copy_context()
        running = _localize(project, options, caller)
        threading.Thread(target=context.run, args=(_run_to_its_end, running, caller, ended), daemon=True).start()
        try:
            _wait_for(ended, caller)
        except KeyboardInterrupt:
            caller.stop.set()
            _wait_for(ended, caller)
        if caller.is_cut_off():
            caller.error = ServerGone(server.url).info if caller.server.is_gone else None
            return
        if server.process:
            _drain(caller)
        ended.result()


def _run_to_its_end(running: Coroutine[Any, Any, None], caller: Caller, ended: Future[None]) -> None:
    try:
        ended.set_result(asyncio.run(running))
    except (httpx.HTTPError, PrefectException) as error:
        caller.error = server_failed(error).info
        ended.set_result(None)
    except BaseException as error:
        ended.set_exception(error)


def _wait_for(ended: Future[None], caller: Caller) -> None:
    while not ended.done() and (caller.holds_project or not caller.is_cut_off()):
        wait([ended], timeout=0.2)  # On Windows, Ctrl-C does not interrupt an endless wait.


async def _localize(project: Project, options: RunOptions, caller: Caller) -> None:
    CALLER.set(caller)
    given = options.model_dump(exclude_none=True, exclude={"run_id", "limit"})
    running = localize(str(project.config_path), **given, line_limit=options.limit or 0, return_state=True)
    state = await cast("Awaitable[State[Any]]", running)  # Prefect's overloads do not know async flows.
    if caller.report is None and caller.error is None and not caller.stop.is_set():
        caller.error = RunError(f"The run ended {state.name}: {state.message}", "See its log in `rentl ui`.").info


def _drain(caller: Caller) -> None:
    """Task runs reach the server as events, and it must have written them before it goes."""
    EventsWorker.drain_all()
    APILogWorker.drain_all()
    deadline = time.monotonic() + _DRAIN_SECONDS
    with get_client(sync_client=True) as client:
        while caller.report and unrecorded_steps(client, caller.report) and time.monotonic() < deadline:
            time.sleep(0.1)


def unrecorded_steps(client: SyncPrefectClient, report: RunReport) -> set[str]:
    """The steps that the run has begun, and whose end the server has yet to record."""
    begun = {str(step.step) for step in report.steps if step.status != "pending"}
    if report.flow_run_id is None or not begun:
        return set()
    # By name, since each shard has a task run too, and the server gives no more than 200.
    task_runs = client.read_task_runs(
        flow_run_filter=FlowRunFilter.model_validate({"id": {"any_": [report.flow_run_id]}}),
        task_run_filter=TaskRunFilter.model_validate({"name": {"any_": sorted(begun)}}),
    )
    states = {run.name: run.state for run in task_runs if run.state}
    return begun - {name for name, state in states.items() if state.is_final() or state.name == "NotReady"}
