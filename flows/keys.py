"""Keys that Prefect keeps in Secret blocks."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from prefect.blocks.system import Secret

from rentl_core.errors import ConfigError
from rentl_core.project import Project
from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import EndpointConfig


async def with_block_keys(config: Config, environment: Mapping[str, str]) -> Mapping[str, str]:
    """A variable that holds a key wins over the block, so that a worker can bring its own."""
    found = dict(environment)
    for endpoint in map(_with_variable, config.all_endpoints):
        if endpoint.api_key_block and endpoint.api_key_env and not found.get(endpoint.api_key_env, "").strip():
            found[endpoint.api_key_env] = await _read(endpoint.api_key_block, endpoint)
    return found


async def with_keys(project: Project) -> Project:
    """The core reads and redacts keys by their variables, so a block that names none is given one."""
    config = project.config
    if config.endpoint:
        config = config.model_copy(update={"endpoint": _with_variable(config.endpoint)})
    if config.endpoints:
        endpoints = config.endpoints.model_copy(update={"endpoints": [*map(_with_variable, config.all_endpoints)]})
        config = config.model_copy(update={"endpoints": endpoints})
    return replace(project, config=config, environment=await with_block_keys(config, project.environment))


def _with_variable(endpoint: EndpointConfig) -> EndpointConfig:
    if endpoint.api_key_env or not endpoint.api_key_block:
        return endpoint
    name = re.sub("[^A-Za-z0-9]", "_", endpoint.api_key_block).upper()
    return endpoint.model_copy(update={"api_key_env": f"RENTL_BLOCK_{name}"})


async def _read(block: str, endpoint: EndpointConfig) -> str:
    source = f"Endpoint {endpoint.provider_name!r} reads its key from the Secret block {block!r}"
    try:
        secret: Secret[Any] = await Secret.aload(block.removeprefix("secret/"))  # pyright: ignore[reportUnknownVariableType]
    except ValueError:
        raise ConfigError(
            f"{source}, which this Prefect server does not have.",
            f"Create it under Blocks in Prefect's UI, or set {endpoint.api_key_env}.",
        ) from None
    key = secret.get()
    if not isinstance(key, str | int):
        raise ConfigError(f"{source}, which holds JSON.", "Put the key alone in it.")
    return str(key)
