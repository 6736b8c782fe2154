"""For work that looks at every plugin of a kind."""

from contextlib import suppress
from typing import TypeVar

from rentl_core.errors import ConfigError
from rentl_core.registry import Registry

Plugin = TypeVar("Plugin")


def usable(registry: Registry[Plugin]) -> dict[str, type[Plugin]]:
    """Passes over one that cannot be loaded: only a config that names it should hear of that."""
    loaded: dict[str, type[Plugin]] = {}
    for name in registry.names():
        with suppress(ConfigError):
            loaded[name] = registry.load(name)
    return loaded
