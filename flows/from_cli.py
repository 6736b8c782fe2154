"""Running the flow from the command line."""

import asyncio
import os
import time

import httpx
from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import PREFECT_API_URL, temporary_settings

from flows.launch import LAUNCH, Launch
from flows.local_server import Server
from flows.pipeline import localize
from rentl_core.errors import RunError

_DRAIN_SECONDS = 20


def run_flow(launch: Launch, server: Server) -> None:
    """Blocks. How the run ended is left in `launch`."""
    server.wait_until_up()
    os.environ["PREFECT_API_URL"] = server.url
    with temporary_settings({PREFECT_API_URL: server.url}):
        _require_server(server.url)
        try:
            asyncio.run(_localize(launch))
        finally:
            if server.process:
                _drain(launch)


def _require_server(url: str) -> None:
    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise RunError(
                f"The Prefect server at {httpx.URL(url).copy_with(userinfo=b'')} does not answer: {error}.",
                "Start it, or unset PREFECT_API_URL to let rentl use a local one.",
            )


async def _localize(launch: Launch) -> None:
    LAUNCH.set(launch)
    options = launch.options
    state = await localize(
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
    if launch.report is None and launch.error is None:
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
