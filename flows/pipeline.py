"""The pipeline flow. Its parameters are the run form in Prefect's UI."""

import asyncio
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from prefect import State, flow, get_client, tags
from prefect.runtime import flow_run
from prefect.states import Completed, Failed
from pydantic import Field

from flows.graph import run_graph
from flows.launch import LAUNCH, Launch
from flows.shard import run_here
from rentl_core.config.loading import load_project
from rentl_core.errors import RentlError
from rentl_core.running.ending import end_interrupted_run, end_run
from rentl_core.running.run import Origin, open_run
from rentl_schemas.options import Redo, RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.reports import RunReport
from tasks.current import CURRENT, Current
from tasks.logs import PrefectLog, log


@flow(name="rentl", persist_result=False)
async def localize(
    config_path: str = "rentl.toml",
    languages: list[str] = [],  # noqa: B006 (never changed; an optional list makes a clumsy form field)
    last_phase: Phase = Phase.EXPORT,
    routes: list[str] = [],  # noqa: B006
    scenes: list[str] = [],  # noqa: B006
    lines: list[str] = [],  # noqa: B006
    line_limit: Annotated[int, Field(ge=0)] = 0,
    redo: Redo = "nothing",
    redo_phases: list[Phase] = [],  # noqa: B006
    max_cost_usd: Annotated[float, Field(ge=0)] = 0,
    max_tokens: Annotated[int, Field(ge=0)] = 0,
    dry_run: bool = False,
    accept_shrink: bool = False,
    start_over: bool = False,
) -> State[Any]:
    """Brings every target language up to date with the project's folder, and pays only for what changed.

    Args:
        config_path: The project's rentl.toml, as the worker sees it.
        languages: Only these target languages, such as de. Empty: all.
        last_phase: Stop after this phase.
        routes: Only lines of these routes. Empty: all.
        scenes: Only lines of these scenes. Empty: all.
        lines: Only the lines with these ids. Empty: all.
        line_limit: Only the first so many lines that have anything left to do. 0: no limit.
        redo: Pay again for results of another model or prompt (outdated), lines set aside (failed), or all.
        redo_phases: Redo only in these phases. Empty: in all.
        max_cost_usd: Stop before spending more US dollars than this. 0: the config's budget.
        max_tokens: Stop before using more tokens than this. 0: the config's budget.
        dry_run: Only show what would be done and what it would cost. Nothing is sent.
        accept_shrink: Go on although the script has lost most of its lines.
        start_over: Go on although the store of earlier runs is missing, and pay for everything again.
    """
    options = RunOptions(
        languages=languages,
        last_phase=last_phase,
        routes=routes,
        scenes=scenes,
        lines=lines,
        limit=line_limit or None,
        redo=redo,
        redo_phases=redo_phases,
        max_cost_usd=max_cost_usd or None,
        max_tokens=max_tokens or None,
        accept_shrink=accept_shrink,
        start_over=start_over,
    )
    launch = LAUNCH.get()
    try:
        launch = launch or Launch(await asyncio.to_thread(load_project, Path(config_path)), options)
        await _name_run(launch)
        with tags(f"project:{launch.project.config.project.project_name}"):
            report = await _run(launch)
    except RentlError as error:
        if launch:
            launch.error = error.info
        log("error", str(error.info))
        return Failed(message=str(error.info))
    if report.error:
        return Failed(message=str(report.error))
    return Completed(name="NeedsAttention" if report.needs_attention else "Completed", message=report.message)


async def _name_run(launch: Launch) -> None:
    name = launch.project.config.project.project_name
    async with get_client() as client:
        run_tags = sorted({*flow_run.tags, f"project:{name}"})
        await client.update_flow_run(flow_run.id, name=f"{name} {datetime.now():%Y-%m-%d %H:%M}", tags=run_tags)


async def _run(launch: Launch) -> RunReport:
    origin = Origin(flow_run_id=flow_run.id, flow_run_url=flow_run.ui_url)
    async with open_run(launch.project, launch.options, origin, [PrefectLog(), *launch.watchers]) as run:
        CURRENT.set(Current(run, run_here))
        try:
            await run_graph(run)
        except BaseException:
            launch.report = await end_interrupted_run(run)
            raise
        launch.report = await end_run(run)
        return launch.report
