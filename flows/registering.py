"""Registering a deployment without losing what its owner has set in Prefect's UI."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectNotFound

from flows import TELEMETRY_OFF
from flows.work_pools import ensure_pool
from rentl_core.pool.types import require_rentl_on
from rentl_schemas.config import Config
from tasks.names import project_tag

NIGHTLY = "nightly"


async def find_deployment(client: PrefectClient, flow: Flow[..., Any], name: str) -> DeploymentResponse | None:
    try:
        return await client.read_deployment_by_name(f"{flow.name}/{name}")
    except ObjectNotFound:
        return None


async def register(
    client: PrefectClient,
    config: Config,
    flow: Flow[..., Any],
    name: str,
    pool_name: str,
    *,
    description: str,
    parameters: dict[str, Any] | None = None,
    pull_steps: Sequence[dict[str, Any]] = (),
    nightly: CronSchedule | None = None,
    working_dir: str | None = None,
) -> UUID:
    """Only the pool, `parameters`, the pull steps and the time of the nightly schedule replace what is there."""
    pool = await ensure_pool(pool_name)
    found = await find_deployment(client, flow, name) or DeploymentResponse.model_construct()
    require_rentl_on(pool.name, pool.type, pool.base_job_template, found.job_variables)
    ours = {"working_dir": working_dir} if working_dir and pool.type == "process" else {}
    environment: dict[str, Any] = found.job_variables.get("env") or {}
    return await client.create_deployment(
        await client.create_flow(flow),
        name,
        description=found.description or description,
        entrypoint=f"{flow.fn.__module__}.{flow.fn.__name__}",
        work_pool_name=pool.name,
        work_queue_name=found.work_queue_name if found.work_pool_name == pool.name else None,
        schedules=_schedules(found, nightly),
        parameters={**found.parameters, **(parameters or {})},
        parameter_openapi_schema=flow.parameters.model_dump_for_openapi(),
        enforce_parameter_schema=True,
        tags=sorted({*found.tags, project_tag(config)}),
        pull_steps=list(pull_steps),
        job_variables={**ours, **found.job_variables, "env": TELEMETRY_OFF | environment},
        concurrency_limit=found.global_concurrency_limit.limit if found.global_concurrency_limit else None,
        concurrency_options=found.concurrency_options,
    )


def _schedules(found: DeploymentResponse, nightly: CronSchedule | None) -> list[DeploymentScheduleCreate]:
    schedules = [
        DeploymentScheduleCreate(
            schedule=nightly if nightly and each.slug == NIGHTLY else each.schedule,
            slug=each.slug,
            active=bool(each.active),
            parameters=each.parameters,
        )
        for each in found.schedules
        if each.schedule
    ]
    if nightly and all(each.slug != NIGHTLY for each in schedules):
        schedules.insert(0, DeploymentScheduleCreate(schedule=nightly, slug=NIGHTLY))
    return schedules
