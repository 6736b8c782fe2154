"""Shards as flow runs on a work pool: the run's side. `flows.pool_shard` is the worker's."""

import asyncio
from functools import partial
from typing import Literal
from uuid import UUID

import httpx
from prefect import get_client
from prefect.client.schemas.filters import WorkerFilter
from prefect.context import TagsContext
from prefect.deployments import arun_deployment
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed

from flows.connection import server_failed
from flows.crashes import end_flow_runs
from flows.pool_shard import pooled_shard
from flows.registering import find_deployment, register
from rentl_core.pool.attempt import JobState
from rentl_core.pool.messages import ShardParameters
from rentl_core.project import Project
from tasks.names import name_of


async def deploy_shard_flow(project: Project) -> UUID:
    """Registers `<project>-shard` on the project's shard pool, which is created if need be."""
    config = project.config
    async with get_client() as client:
        return await register(
            client,
            config,
            pooled_shard,
            _deployment_name(project),
            config.prefect.shard_pool or "",
            description=f"A part of a run of {config.project.project_name}, which alone can start it.",
            working_dir=".",  # The folder in which the worker was started, so that a `.env` there is found.
        )


def _deployment_name(project: Project) -> str:
    return name_of(project.config, "shard")


class PrefectPool:
    def __init__(self, project: Project) -> None:
        self.name, self._project = project.config.prefect.shard_pool or "", project
        self._deployment: UUID | None = None
        self._deploying = asyncio.Lock()

    async def submit(self, parameters: ShardParameters, name: str) -> str:
        try:
            async with self._deploying:
                self._deployment = self._deployment or await self._find_or_deploy()
            tags = TagsContext.get().current_tags
            job = await arun_deployment(
                self._deployment,
                parameters=parameters.model_dump(),
                flow_run_name=name,
                tags=tags,
                idempotency_key=parameters.attempt,
                timeout=0,
            )
        except (httpx.HTTPError, ObjectNotFound) as error:
            raise server_failed(error) from None
        return str(job.id)

    async def _find_or_deploy(self) -> UUID:
        async with get_client() as client:
            found = await find_deployment(client, pooled_shard, _deployment_name(self._project))
        return found.id if found and found.work_pool_name == self.name else await deploy_shard_flow(self._project)

    async def state(self, job: str) -> JobState | None:
        try:
            async with get_client() as client:
                state = (await client.read_flow_run(UUID(job))).state
        except ObjectNotFound:
            return JobState("ended", "A shard's flow run was deleted.")
        except httpx.HTTPError:
            return None
        if state is None or state.is_scheduled():
            return JobState("waiting")
        if state.is_final():
            return JobState("ended", f"A shard's flow run ended {state.name}. {state.message or ''}".strip())
        return JobState("taken")

    async def online_workers(self) -> set[str] | None:
        online = WorkerFilter.model_validate({"status": {"any_": ["ONLINE"]}})
        try:
            async with get_client() as client:
                if (await client.read_work_pool(self.name)).is_paused:
                    return set()
                return {worker.name for worker in await client.read_workers_for_work_pool(self.name, online)}
        except ObjectNotFound:
            return set()
        except httpx.HTTPError:
            return None

    async def end(self, job: str, how: Literal["cancelled", "crashed"], why: str) -> None:
        """Straight to a final state: a shard stops by itself once its lease is gone, and its worker may be dead."""
        ended = Crashed if how == "crashed" else Cancelled
        async with get_client() as client:
            await end_flow_runs(client, {"id": {"any_": [job]}}, partial(ended, message=why))
