"""Runs that died without a word. Left to itself, Prefect would show them as running for ever."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from prefect import Flow, State, get_client
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.events.schemas.automations import AutomationCore
from prefect.states import Crashed

from flows.server_watch import ServerGone
from flows.states import state_of
from rentl_core.runs.records import KILLED, was_killed
from rentl_core.store.store import Store
from rentl_schemas.config import Config
from rentl_schemas.reports import RunReport
from tasks.names import project_tag

BAD_CONFIG = "BadConfig"
"""The state of a run that cannot read its config, and so cannot know whom to notify."""

_SILENCE = timedelta(minutes=10)
"""A little over three of Prefect's heartbeats."""

_LEFT_RUNNING = "Its run was killed, or lost the Prefect server. Run again; finished work is kept."
UNDER_WAY = {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}
_RUNS_LOOKED_AT = 3


async def close_children(flow: Flow[..., Any], flow_run: FlowRun, state: State[Any]) -> None:
    """A hook, which the worker calls when it has seen the run's process die."""
    async with get_client() as client:
        await _close_children(client, [str(flow_run.id)])


async def close_ended_runs(store: Store, retried: str | None = None) -> None:
    """For runs whose worker died with them, or that outlived the server. Call it while holding the project."""
    reports = await asyncio.to_thread(store.runs, _RUNS_LOOKED_AT)
    ended = {each.flow_run_id: each for each in reports if each.flow_run_id and each.status != "running"}
    # An automation may have ended these, but not their phases.
    parents = {name for name, each in ended.items() if was_killed(each) or _lost_server(each)}
    async with get_client() as client:
        unended = FlowRunFilter.model_validate({"id": {"any_": list(ended)}, "state": UNDER_WAY})
        for flow_run in await client.read_flow_runs(flow_run_filter=unended) if ended else ():
            parents.add(str(flow_run.id))
            await client.set_flow_run_state(flow_run.id, state_of(ended[str(flow_run.id)]), force=True)
        if parents or retried:
            await _close_children(client, [*parents, *([retried] if retried else [])])


def _lost_server(report: RunReport) -> bool:
    return report.error is not None and report.error.code == ServerGone.code


async def end_flow_runs(client: PrefectClient, which: dict[str, Any], state: Callable[[], State[Any]]) -> None:
    """Those that have not ended, and all their subflows."""
    if flow_runs := await client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(which)):
        for flow_run in flow_runs:
            if not (flow_run.state and flow_run.state.is_final()):
                await client.set_flow_run_state(flow_run.id, state(), force=True)
        await end_flow_runs(client, {"parent_flow_run_id": {"any_": [each.id for each in flow_runs]}}, state)


async def _close_children(client: PrefectClient, parents: Sequence[str]) -> None:
    shards = {"parent_flow_run_id": {"any_": parents}, "state": UNDER_WAY}
    await end_flow_runs(client, shards, partial(Crashed, message=_LEFT_RUNNING))
    for task_run in await client.read_task_runs(
        flow_run_filter=FlowRunFilter.model_validate({"id": {"any_": parents}}),
        task_run_filter=TaskRunFilter.model_validate({"state": {"type": {"any_": ["RUNNING"]}}}),
    ):
        await client.set_task_run_state(task_run.id, Crashed(message=_LEFT_RUNNING), force=True)


async def watch_for_crashes(client: PrefectClient, config: Config, notify_block: UUID | None) -> None:
    """Installs the automations by which the server acts when no process of ours is left to."""
    tag = project_tag(config)
    of_project = {"prefect.resource.role": "tag", "prefect.resource.id": f"prefect.tag.{tag}"}
    runs = {"type": "event", "match": {"prefect.resource.id": "prefect.flow-run.*"}}
    silent = {
        "description": "Ends a run or a shard whose heartbeat has stopped.",
        "trigger": {
            **runs,
            "match_related": of_project,
            "posture": "Proactive",
            "after": ["prefect.flow-run.heartbeat"],
            "expect": ["prefect.flow-run.*"],
            "for_each": ["prefect.resource.id"],
            "within": _SILENCE,
        },
        "actions": [{"type": "change-flow-run-state", "state": "CRASHED", "message": str(KILLED)}],
    }
    crashed = notify_block and {
        "description": "Tells of a deployed run that could not tell of itself.",
        "trigger": {
            **runs,
            "match_related": [
                of_project,
                {"prefect.resource.role": "flow", "prefect.resource.name": "rentl"},
                {"prefect.resource.role": "deployment"},
            ],
            "posture": "Reactive",
            "expect": ["prefect.flow-run.Crashed", f"prefect.flow-run.{BAD_CONFIG}"],
            "for_each": ["prefect.resource.id"],
        },
        "actions": [
            {
                "type": "send-notification",
                "block_document_id": notify_block,
                "subject": "rentl: {{ deployment.name }} ended {{ flow_run.state.name }}",
                "body": "{{ flow_run.state.message }}\n{{ flow_run|ui_url }}",
            }
        ],
    }
    await _install(client, f"rentl {tag} silent runs", silent)
    await _install(client, f"rentl {tag} crash notices", crashed)


async def _install(client: PrefectClient, name: str, settings: dict[str, Any] | None) -> None:
    """An unchanged automation is left alone, since replacing it would forget the runs that it is waiting for."""
    wanted = AutomationCore.model_validate({"name": name, **settings}) if settings else None
    found = await client.read_automations_by_name(name)
    if wanted and [(each.trigger, each.actions) for each in found] == [(wanted.trigger, wanted.actions)]:
        return
    for automation in found:
        await client.delete_automation(automation.id)
    if wanted:
        await client.create_automation(wanted)
