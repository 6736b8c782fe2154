"""A project's nightly and manual deployments."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectNotFound
from prefect.utilities.callables import parameter_schema
from pydantic import ValidationError
from tzlocal import get_localzone_name

from flows import TELEMETRY_OFF
from flows.crashes import watch_for_crashes
from flows.notifications import find_block
from flows.pipeline import localize
from flows.work_pools import ensure_pool
from rentl_core.errors import ConfigError
from rentl_core.project import Project
from rentl_schemas.config.operations import ScheduleConfig
from tasks.names import name_of, project_tag

_ENTRYPOINT = "flows.pipeline.localize"
_CHANGE_FOLDER = "prefect.deployments.steps.set_working_directory"


@dataclass(frozen=True)
class Deployed:
    ids: dict[str, UUID]
    """By name, the nightly one first."""
    schedule: CronSchedule
    warnings: list[str]


async def deploy(project: Project, pool: str) -> Deployed:
    config, schedule = project.config, cron_of(project.config.schedule)
    async with get_client() as client:
        warnings = await prepare_server(project)
        await ensure_pool(pool)
        flow_id = await client.create_flow(localize)
        nightly = [DeploymentScheduleCreate(schedule=schedule, slug="nightly")]
        ids = {
            name: await client.create_deployment(
                flow_id,
                name,
                description=(localize.description or "").partition("\n")[0],
                entrypoint=_ENTRYPOINT,
                work_pool_name=pool,
                schedules=schedules,
                parameters={"config_path": str(project.config_path)},
                parameter_openapi_schema=parameter_schema(localize.fn).model_dump_for_openapi(),
                enforce_parameter_schema=True,
                tags=[project_tag(config)],
                pull_steps=pull_steps(project),
                job_variables={"env": TELEMETRY_OFF},
            )
            for name, schedules in {name_of(config, "nightly"): nightly, name_of(config, "manual"): []}.items()
        }
    return Deployed(ids, schedule, warnings)


async def prepare_server(project: Project) -> list[str]:
    """All that the two deployments need beside themselves. Returns warnings."""
    settings = project.config.prefect
    async with get_client() as client:
        await _require_own_name(client, project)
        block = await find_block(client, settings.notify_block) if settings.notify_block else None
        await watch_for_crashes(client, project.config, block)
    if settings.shard_pool:
        from flows.pool import deploy_shard_flow

        await deploy_shard_flow(project)
    if settings.notify_block and not block:
        return [
            f"The server has no block {settings.notify_block!r}, so nobody is notified. "
            "Create it under Blocks in the UI, name it as <type>/<name>, and run this command again."
        ]
    return []


def cron_of(settings: ScheduleConfig) -> CronSchedule:
    try:
        return CronSchedule(cron=settings.cron, timezone=settings.timezone or _local_zone())
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        advice = 'Under [schedule], write five fields such as cron = "0 2 * * *", and a timezone such as "Asia/Tokyo".'
        raise ConfigError(f"The schedule cannot be used: {reason.rstrip('.')}.", advice) from None


def _local_zone() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        raise ConfigError("This machine's time zone is unclear.", "Set timezone under [schedule].") from None


def pull_steps(project: Project) -> list[dict[str, Any]]:
    """They run in the project's folder, but the flow starts in the worker's empty one.

    Python imports from the folder that it starts in, where a `flows` or `tasks` of the game's would hide ours.
    """
    steps = project.config.prefect.pull
    return steps and [
        {_CHANGE_FOLDER: {"id": "rentl_start", "directory": "."}},
        {_CHANGE_FOLDER: {"directory": str(project.config_path.parent)}},
        *steps,
        {_CHANGE_FOLDER: {"directory": "{{ rentl_start.directory }}"}},
    ]


async def _require_own_name(client: PrefectClient, project: Project) -> None:
    """A project that was moved may take its deployments along. A copy may not take the original's."""
    name = name_of(project.config, "nightly")
    try:
        other = Path((await client.read_deployment_by_name(f"{localize.name}/{name}")).parameters["config_path"])
    except (ObjectNotFound, KeyError):
        return
    if await asyncio.to_thread(lambda: other.is_file() and not other.samefile(project.config_path)):
        raise ConfigError(
            f"The deployment {name} belongs to {other}.",
            "Give this project another project_name, or delete that deployment in Prefect's UI.",
        )
