"""One run: it holds the project, and keeps what its phases share. Prefect decides when each phase happens."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from itertools import count

from rentl_core.errors import RunError
from rentl_core.execution.resources import Shard, ShardResources
from rentl_core.memory import collect_garbage_less_often
from rentl_core.planning.steps import steps_of
from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_core.runs.journal import Journal, Watcher
from rentl_core.runs.leftovers import clear_leftovers
from rentl_core.runs.paths import RunPaths
from rentl_core.runs.records import note_killed_runs
from rentl_core.script import Ingested
from rentl_core.state.outcomes import Outcomes
from rentl_core.store.lock import holding
from rentl_core.store.store import Store
from rentl_core.survey import Survey
from rentl_schemas.base import Record
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Step
from rentl_schemas.primitives import new_id, now
from rentl_schemas.reports import RunReport, StepReport

ShardRunner = Callable[[Shard], Awaitable[ErrorInfo | None]]
"""Runs a shard somewhere, with its retries, and gives the error that it ended in."""


class Origin(Record):
    """What Prefect knows about a run."""

    flow_run_id: str | None = None
    flow_run_url: str | None = None
    had_store: bool = False
    """An earlier run of this deployment left a store."""


@dataclass(eq=False)
class Run:
    project: Project
    options: RunOptions
    origin: Origin
    steps: list[Step]
    paths: RunPaths
    journal: Journal
    resources: ShardResources
    outcomes: dict[str, Outcomes] = field(default_factory=dict[str, Outcomes])
    output_paths: dict[str, str] = field(default_factory=dict[str, str])
    attention: list[str] = field(default_factory=list[str])
    """What a person should look at, beyond lines that were set aside."""
    shard_numbers: "count[int]" = field(default_factory=lambda: count(1))
    script: tuple[Ingested, Survey] | None = None
    """Set by ingest."""

    @property
    def run_id(self) -> str:
        return self.resources.run_id

    @property
    def store(self) -> Store:
        return self.resources.store

    @property
    def ingested(self) -> Ingested:
        return self._script()[0]

    @property
    def survey(self) -> Survey:
        return self._script()[1]

    def _script(self) -> tuple[Ingested, Survey]:
        if self.script is None:
            raise RunError(
                "The script has not been ingested.", "Run the ingest phase first.", code="missing_dependency"
            )
        return self.script


@asynccontextmanager
async def open_run(
    project: Project, options: RunOptions, origin: Origin | None = None, watchers: Sequence[Watcher] = ()
) -> AsyncGenerator[Run]:
    """Raises if another run holds the project. The caller ends the run with `rentl_core.phases.ending`."""
    config, origin = project.config, origin or Origin()
    steps = steps_of(config, options)
    collect_garbage_less_often()
    async with AsyncExitStack() as stack:
        held = ExitStack()
        stack.push_async_callback(asyncio.to_thread, held.close)
        store, run_id = await asyncio.to_thread(_take_hold, project, options, origin, held)
        report = RunReport(
            run_id=run_id,
            project_name=config.project.project_name,
            status="running",
            started_at=now(),
            flow_run_id=origin.flow_run_id,
            flow_run_url=origin.flow_run_url,
            steps=[StepReport(phase=step.phase, target_language=step.language or None) for step in steps],
        )
        paths, redact = RunPaths.of(project, run_id), Redactor.for_project(config, project.environment)
        journal = Journal(report, paths, store, redact, watchers, writes_log=config.logging.has("file"))
        resources = ShardResources(run_id, config, options, project.environment, store, journal)
        stack.push_async_callback(resources.pool.aclose)
        stack.push_async_callback(journal.flush)
        stack.callback(asyncio.create_task(journal.keep_flushing()).cancel)

        phases = list(dict.fromkeys(step.phase.value for step in steps))
        journal.log("info", "run_started", f"Run {run_id} of {report.project_name} started.", phases=[*phases])
        journal.announce("run_started")
        for notice in project.notices:
            journal.warn(notice)
        await journal.flush()
        yield Run(project, options, origin, steps, paths, journal, resources)


def _take_hold(project: Project, options: RunOptions, origin: Origin, held: ExitStack) -> tuple[Store, str]:
    store = held.enter_context(Store.open(project))
    held.enter_context(holding(store))
    note_killed_runs(store)
    clear_leftovers(project)
    store.notes.delete_under("run/")
    # Prefect's Retry is the same run again, so what its `redo` has already redone is not paid for twice.
    earlier = store.run_ids(flow_run_id=origin.flow_run_id) if origin.flow_run_id else []
    return store, options.run_id or (earlier[0] if earlier else new_id())
