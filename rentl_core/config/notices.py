"""Settings that are valid but change nothing. Nobody should believe in a setting that is not at work."""

from collections.abc import Iterator
from importlib.metadata import entry_points

from rentl_schemas.config import Config
from rentl_schemas.config.pipeline import PhaseConfig
from rentl_schemas.phases import Phase

_READ_PARAMETERS = {(Phase.CONTEXT, "names_only"), (Phase.QA, "deterministic")}


def idle_settings(config: Config) -> Iterator[str]:
    if keys := [f"cache.{key}" for key in config.cache.model_dump(exclude_defaults=True)]:
        yield _no_effect(keys, "", "every result is kept in the store")
    for entry in config.pipeline.phases:
        if not entry.enabled:
            continue
        place = f" on the {entry.phase} phase"
        if keys := _model_keys(entry):
            yield _no_effect(keys, place, "it asks no model")
        if keys := _unread_parameters(entry):
            yield _no_effect(keys, place, "none of its agents reads it")
    if phases := [entry.phase for entry in config.pipeline.phases if _limits_scenes_in_vain(entry)]:
        yield _no_effect(["concurrency.max_parallel_scenes"], f" on {', '.join(phases)}", "only context works by scene")


def _model_keys(entry: PhaseConfig) -> list[str]:
    if entry.asks_a_model:
        return []
    keys = [key for key in ("model", "fallback_model", "execution", "concurrency") if key in entry.model_fields_set]
    if not entry.phase.has_agents and entry.skip_agents:
        keys.append("skip_agents")
    # Prefect's retries of the phase, and their waits, do apply.
    for_requests = ("max_retries", "max_output_retries", "shard_retries")
    return keys + [f"retry.{key}" for key in for_requests if entry.retry and key in entry.retry.model_fields_set]


def _unread_parameters(entry: PhaseConfig) -> list[str]:
    keys = [f"parameters.{key}" for key in entry.parameters if (entry.phase, key) not in _READ_PARAMETERS]
    return [] if keys and _has_foreign_agent(entry) else keys


def _has_foreign_agent(entry: PhaseConfig) -> bool:
    """One from another package, which may read any parameter."""
    listed = (agent for agent in entry_points(group="rentl.agents") if agent.name in (entry.agents or ()))
    return any(not agent.module.startswith("rentl_core.") for agent in listed)


def _limits_scenes_in_vain(entry: PhaseConfig) -> bool:
    given = entry.concurrency is not None and entry.concurrency.max_parallel_scenes is not None
    return given and entry.asks_a_model and entry.phase is not Phase.CONTEXT


def _no_effect(keys: list[str], place: str, reason: str) -> str:
    return f"{', '.join(keys)} {'has' if len(keys) == 1 else 'have'} no effect{place}: {reason}."
