"""The pipeline flow. Its parameters are the run form in Prefect's UI."""

import asyncio
from collections.abc import Generator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from prefect import State, flow, get_client, tags
from prefect.context import FlowRunContext
from prefect.runtime import deployment, flow_run
from prefect.states import Cancelled, Completed, Failed
from pydantic import Field

from flows.artifacts import leave_plan, remove_artifacts
from flows.caller import CALLER, Caller
from flows.crashes import BAD_CONFIG, close_children
from flows.keys import with_keys
from flows.notifications import notify
from flows.running import as_error, run_project
from flows.server_watch import exit_at_once
from flows.states import state_of
from rentl_core.config.loading import load_project
from rentl_core.errors import RentlError, RunError
from rentl_core.inspection.outlook import outlook
from rentl_core.planning.steps import with_paths
from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_core.store.lock import ProjectBusy
from rentl_schemas.options import Redo, RunOptions
from rentl_schemas.phases import Phase
from tasks.logs import log, log_error
from tasks.names import project_tag


@flow(name="rentl", persist_result=False, on_crashed=[close_children])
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
    input_path: str = "",
    output_path: str = "",
    instruction: str = "",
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
        input_path: Read this script, from the workspace. Empty: the config's.
        output_path: Export one language here, from the workspace. Empty: to the run's folder.
        instruction: Translate the chosen routes, scenes or lines again, saying this to the model: more formal.
    """
    # Prefect asks its server for the deployment's id each time, and blocks until it answers.
    caller = CALLER.get() or Caller(is_deployed=bool(await asyncio.to_thread(lambda: deployment.id)))
    options = RunOptions(
        run_id=caller.run_id,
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
        input_path=input_path or None,
        output_path=output_path or None,
        instruction=instruction.strip() or None,
    )
    try:
        project = caller.project or await asyncio.to_thread(load_project, Path(config_path))
    except RentlError as error:
        log("error", str(error.info))
        log_error(error, Redactor())
        return Failed(name=BAD_CONFIG, message=str(error.info))
    with tags(project_tag(project.config)), nullcontext() if CALLER.get() else _watching_server(caller):
        state = await _state_of(project, options, caller, dry_run=dry_run)
    if not (dry_run or caller.is_cut_off()):
        await notify(project, state)
    return state


@contextmanager
def _watching_server(caller: Caller) -> Generator[None]:
    """A deployed run has its process to itself, and ends it once there is no server left to tell."""
    try:
        with caller.server.watching():
            yield
    finally:
        context = FlowRunContext.get()
        if caller.is_cut_off() and context and context.flow_run and context.flow_run.deployment_id:
            exit_at_once(RunError.exit_code)


async def _state_of(project: Project, options: RunOptions, caller: Caller, *, dry_run: bool) -> State[Any]:
    try:
        if flow_run.run_count > 1:
            await remove_artifacts(flow_run.id)
        else:
            await _name_run(project, caller, dry_run=dry_run)
        project = await asyncio.to_thread(with_paths, project, options)
        if dry_run:
            plan = await asyncio.to_thread(outlook, project, options, exact=True)
            return Completed(name="Planned", message=await leave_plan(project.config, plan))
        project = await with_keys(project)
        return state_of(await run_project(project, options, caller))
    except Exception as raised:
        return _could_not_run(project, caller, raised)


def _could_not_run(project: Project, caller: Caller, raised: Exception) -> State[Any]:
    if isinstance(raised, ProjectBusy) and "auto-scheduled" in flow_run.tags:
        # The project's lock keeps nights apart. Unlike a slot of a concurrency limit, it dies with its process.
        log("warn", raised.info.message)
        return Cancelled(name="Skipped", message=raised.info.message)
    redact = Redactor.for_project(project.config, project.environment)
    error = as_error(raised)
    caller.error = error.info.model_copy(update={"message": redact(error.info.message)})
    log("error", str(caller.error))
    log_error(error, redact, raised)
    return Failed(message=str(caller.error))


async def _name_run(project: Project, caller: Caller, *, dry_run: bool) -> None:
    """A run from the form keeps its name, since nothing tells a name that was typed from one that Prefect made up."""
    if caller.is_deployed and "auto-scheduled" not in flow_run.tags:
        return
    name = f"{project.config.project.project_name} {datetime.now():%Y-%m-%d %H:%M}{' dry run' * dry_run}"
    async with get_client() as client:
        await client.update_flow_run(flow_run.id, name=name, tags=sorted({*flow_run.tags, project_tag(project.config)}))
