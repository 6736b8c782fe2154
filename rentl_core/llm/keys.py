"""What an endpoint takes from the environment: its key, and perhaps its address."""

from collections.abc import Mapping

from rentl_core.errors import ConfigError, InvalidInput
from rentl_schemas.config.endpoints import EndpointConfig, api_url


def api_key(endpoint: EndpointConfig, environment: Mapping[str, str]) -> str | None:
    """None for an endpoint that needs no key."""
    variable = endpoint.api_key_env
    if variable is None or endpoint.kind == "embedded":
        return None
    if not endpoint.api_key_required and not environment.get(variable, "").strip():
        return None
    source = f"Endpoint {endpoint.provider_name!r} reads its key from {variable}"
    remedy = f"Set {variable} in .env or the environment, or remove api_key_env if the server needs no key."
    if variable not in environment:
        raise ConfigError(f"{source}, which is not set.", remedy)
    key = environment[variable].strip()
    if not key:
        raise InvalidInput(f"{source}, which is empty.", remedy)
    if not (key.isascii() and key.isprintable()):
        raise InvalidInput(
            f"{source}, which holds a line break or a character outside ASCII.", "Copy the key again, by itself."
        )
    return key


def own_address(endpoint: EndpointConfig, environment: Mapping[str, str]) -> str | None:
    """The server that `base_url_env` gives this process, if any."""
    address = environment.get(endpoint.base_url_env, "").strip() if endpoint.base_url_env else ""
    try:
        return api_url(address) if address else None
    except ValueError as error:
        raise InvalidInput(f"{endpoint.base_url_env} is not a usable address.", f"To mend it, {error}.") from None
