"""The Prefect server and the project's work pools, asked over plain HTTP. Everything here blocks."""

import base64
import uuid
from collections.abc import Mapping
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, JsonValue, TypeAdapter

from rentl_core.doctor.results import Result
from rentl_core.pool.types import require_rentl_on
from rentl_core.project import Project

_TIMEOUT_S = 10
_FAILURES = (httpx2.HTTPError, httpx2.InvalidURL, ValueError)


class _Deployment(BaseModel):
    work_pool_name: str | None = None
    job_variables: dict[str, JsonValue] = {}


class _Pool(BaseModel):
    is_paused: bool = False
    type: str = "process"
    base_job_template: dict[str, JsonValue] = {}


class _Token(BaseModel):
    token: str


def check_server(project: Project) -> Result:
    url = project.environment.get("PREFECT_API_URL")
    if not url:
        return Result.passed("PREFECT_API_URL is not set, so a run uses `rentl ui` if that is up, or its own server.")
    try:
        with _client(project.environment) as client:
            # Not /health, which answers without credentials.
            _deployments(client, project)
    except _FAILURES as error:
        return _unreachable(url, error)
    return Result.passed(f"The server at {url} answers.")


def check_pools(project: Project) -> Result:
    shard_pool = project.config.prefect.shard_pool
    if not project.environment.get("PREFECT_API_URL"):
        if shard_pool:
            message = f"prefect.shard_pool names {shard_pool!r}, but without PREFECT_API_URL it cannot be checked."
            return Result.warning(message, "Set PREFECT_API_URL to the server that the pool's workers use.")
        return Result.passed("None is needed without a server.")
    try:
        with _client(project.environment) as client:
            deployments = _deployments(client, project)
            names = sorted(filter(None, {shard_pool, *(each.work_pool_name for each in deployments)}))
            faults = [fault for name in names if (fault := _pool_fault(client, name, deployments))]
    except _FAILURES as error:
        return _unreachable(project.environment["PREFECT_API_URL"], error)
    if faults:
        return Result.warning(" ".join(fault.message for fault in faults), " ".join(fault.fix for fault in faults))
    return Result.passed(f"Ready: {', '.join(names)}." if names else "No deployment of this project uses one.")


def _client(environment: Mapping[str, str]) -> httpx2.Client:
    headers: dict[str, str] = {}
    if login := environment.get("PREFECT_API_AUTH_STRING"):
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    elif key := environment.get("PREFECT_API_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    return httpx2.Client(base_url=environment["PREFECT_API_URL"], headers=headers, timeout=_TIMEOUT_S)


def _filter(client: httpx2.Client, path: str, criteria: object) -> bytes:
    reply = client.post(f"{path}/filter", json=criteria)
    if reply.status_code == 403 and "CSRF" in reply.text:
        name = str(uuid.uuid4())
        offer = client.get("csrf-token", params={"client": name}).raise_for_status()
        granted = _Token.model_validate_json(offer.content)
        client.headers.update({"Prefect-Csrf-Client": name, "Prefect-Csrf-Token": granted.token})
        reply = client.post(f"{path}/filter", json=criteria)
    return reply.raise_for_status().content


def _deployments(client: httpx2.Client, project: Project) -> list[_Deployment]:
    ours = {"deployments": {"tags": {"all_": [f"project:{project.config.project.project_name}"]}}}
    return TypeAdapter(list[_Deployment]).validate_json(_filter(client, "deployments", ours))


def _pool_fault(client: httpx2.Client, name: str, deployments: list[_Deployment]) -> Result | None:
    path = f"work_pools/{quote(name, safe='')}"
    reply = client.get(path)
    if reply.status_code == 404:
        create = f'Run `prefect work-pool create "{name}" --type process`.'
        return Result.warning(f"The work pool {name!r} does not exist.", create)
    pool = _Pool.model_validate_json(reply.raise_for_status().content)
    for variables in [each.job_variables for each in deployments if each.work_pool_name == name] or [{}]:
        require_rentl_on(name, pool.type, pool.base_job_template, variables)
    if pool.is_paused:
        return Result.warning(f"The work pool {name!r} is paused.", f'Run `prefect work-pool resume "{name}"`.')
    if pool.type.endswith((":push", ":managed")):  # Prefect Cloud runs these without workers.
        return None
    online = _filter(client, f"{path}/workers", {"workers": {"status": {"any_": ["ONLINE"]}}, "limit": 1})
    if TypeAdapter(list[object]).validate_json(online):
        return None
    return Result.warning(
        f"The work pool {name!r} has no online worker.", f'Run `prefect worker start --pool "{name}"`.'
    )


def _unreachable(url: str, error: Exception) -> Result:
    status = error.response.status_code if isinstance(error, httpx2.HTTPStatusError) else None
    if status in (401, 403):
        cause = f"refuses these credentials (HTTP {status})"
        fix = "Set PREFECT_API_KEY for Prefect Cloud, or PREFECT_API_AUTH_STRING (user:password) for your own server."
    elif isinstance(error, httpx2.NetworkError | httpx2.TimeoutException) or (status or 0) >= 500:
        cause = f"does not answer ({f'HTTP {status}' if status else str(error) or type(error).__name__})"
        fix = "Start it, with `rentl ui` if it is your own, or unset PREFECT_API_URL so that a run starts one."
    else:
        cause = "does not answer like Prefect's API"
        fix = "Check PREFECT_API_URL: for your own server it looks like http://127.0.0.1:4200/api."
    return Result.failure(f"The server at {url} {cause}.", fix, is_connectivity=True)
