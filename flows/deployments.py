"""A project's nightly and manual deployments."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.schedules import CronSchedule
from pydantic import ValidationError
from tzlocal import get_localzone_name

from flows.crashes import watch_for_crashes
from flows.notifications import find_block
from flows.pipeline import localize
from flows.registering import NIGHTLY, find_deployment, register
from rentl_core.errors import ConfigError
from rentl_core.project import Project
from rentl_schemas.config.operations import ScheduleConfig
from tasks.names import name_of

_CHANGE_FOLDER = "prefect.deployments.steps.set_working_directory"


@dataclass(frozen=True)
class Deployed:
    ids: dict[str, UUID]
    """By name, the nightly one first."""
    schedule: CronSchedule
    warnings: list[str]


async def deploy(project: Project, pool: str) -> Deployed:
    config, schedule = project.config, cron_of(project.config.schedule)
    nightly, manual = name_of(config, "nightly"), name_of(config, "manual")
    async with get_client() as client:
        warnings = await prepare_server(project)
        before = await find_deployment(client, localize, nightly)
        if before and any(each.slug == NIGHTLY and each.schedule != schedule for each in before.schedules):
            warnings.append("The nightly schedule was another. It now follows [schedule] in the config.")
        ids = {
            name: await register(
                client,
                config,
                localize,
                name,
                pool,
                description=(localize.description or "").partition("\n")[0],
                parameters={"config_path": str(project.config_path)},
                pull_steps=pull_steps(project),
                nightly=schedule if name == nightly else None,
            )
            for name in (nightly, manual)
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
    found = await find_deployment(client, localize, name)
    if not (found and found.parameters.get("config_path")):
        return
    other = Path(found.parameters["config_path"])
    if await asyncio.to_thread(lambda: other.is_file() and not other.samefile(project.config_path)):
        raise ConfigError(
            f"The deployment {name} belongs to {other}.",
            "Give this project another project_name, or delete that deployment in Prefect's UI.",
        )
