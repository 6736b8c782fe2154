"""Running the flow from the command line."""

import asyncio
import contextvars
import threading
import time
from collections.abc import Awaitable
from concurrent.futures import Future, wait
from typing import Any, cast

import httpx
from prefect import State, get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.events.worker import EventsWorker
from prefect.exceptions import PrefectException
from prefect.logging.handlers import APILogWorker

from flows.connection import connected_to, server_failed
from flows.launch import LAUNCH, Launch
from flows.local_server import Server
from flows.pipeline import localize
from flows.server_watch import ServerGone
from rentl_core.errors import RunError

_DRAIN_SECONDS = 20


def run_flow(launch: Launch, server: Server) -> None:
    """Blocks. How the run ended is left in `launch`."""
    with connected_to(server), launch.server.watching():
        ended: Future[None] = Future()
        # Off the main thread, Prefect leaves signals alone. Its handler would raise in the middle of any request.
        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=(_run_to_its_end, launch, ended), daemon=True).start()
        try:
            _wait_for(ended, launch)
        except KeyboardInterrupt:
            launch.stop.set()
            _wait_for(ended, launch)
        if launch.is_cut_off():
            launch.error = ServerGone(server.url).info if launch.server.is_gone else None
            return
        if server.process:
            _drain(launch)
        ended.result()


def _run_to_its_end(launch: Launch, ended: Future[None]) -> None:
    try:
        ended.set_result(asyncio.run(_localize(launch)))
    except (httpx.HTTPError, PrefectException) as error:
        launch.error = server_failed(error).info
        ended.set_result(None)
    except BaseException as error:
        ended.set_exception(error)


def _wait_for(ended: Future[None], launch: Launch) -> None:
    while not ended.done() and (launch.holds_project or not launch.is_cut_off()):
        wait([ended], timeout=0.2)  # On Windows, Ctrl-C does not interrupt an endless wait.


async def _localize(launch: Launch) -> None:
    LAUNCH.set(launch)
    options = launch.options
    running = localize(
        config_path=str(launch.project.config_path),
        languages=options.languages,
        last_phase=options.last_phase,
        routes=options.routes,
        scenes=options.scenes,
        lines=options.lines,
        line_limit=options.limit or 0,
        redo=options.redo,
        redo_phases=options.redo_phases,
        max_cost_usd=options.max_cost_usd or 0,
        max_tokens=options.max_tokens or 0,
        accept_shrink=options.accept_shrink,
        start_over=options.start_over,
        return_state=True,
    )
    state = await cast("Awaitable[State[Any]]", running)  # Prefect's overloads do not know async flows.
    if launch.report is None and launch.error is None and not launch.stop.is_set():
        launch.error = RunError(f"The run ended {state.name}: {state.message}", "See its log in `rentl ui`.").info


def _drain(launch: Launch) -> None:
    """Task runs reach the server as events, and it must have written them before it goes."""
    EventsWorker.drain_all()
    APILogWorker.drain_all()
    report = launch.report
    if report is None or report.flow_run_id is None:
        return
    expected = {str(step.step) for step in report.steps if step.status != "pending"}
    this_run = FlowRunFilter.model_validate({"id": {"any_": [report.flow_run_id]}})
    deadline = time.monotonic() + _DRAIN_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            task_runs = client.read_task_runs(flow_run_filter=this_run)
            settled = {
                run.name for run in task_runs if run.state and (run.state.is_final() or run.state.name == "NotReady")
            }
            if expected <= settled:
                return
            time.sleep(0.1)
