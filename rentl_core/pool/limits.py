"""Among how many shards the limits of a run's endpoints can be divided."""

from collections.abc import Iterable

from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import EndpointConfig
from rentl_schemas.phases import Phase


def endpoints_of(config: Config, phases: Iterable[Phase]) -> list[EndpointConfig]:
    """Without the embedded one, which every process has to itself."""
    models = (pick(phase) for phase in phases if phase.has_agents for pick in (config.model_for, config.fallback_for))
    endpoints = (config.endpoint_for(model) for model in models if model)
    return [endpoint for endpoint in endpoints if endpoint.kind != "embedded"]


def most_sharers(config: Config, endpoint: EndpointConfig) -> int:
    """Each needs at least one slot, and one request a minute."""
    return min(filter(None, (config.slots_at(endpoint), endpoint.requests_per_minute)))


def shards_at_once(config: Config, phases: Iterable[Phase]) -> int:
    """Over all phases and languages of a run."""
    shared = (endpoint for endpoint in endpoints_of(config, phases) if not endpoint.base_url_env)
    return min([config.prefect.shards_in_flight, *(most_sharers(config, endpoint) for endpoint in shared)])
