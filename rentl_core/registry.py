"""Formats, markup dialects, checks and agents are found by entry point. The built-in ones are no exception."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar

from rentl_core.errors import ConfigError, did_you_mean

Plugin = TypeVar("Plugin")


@cache
def _entries(group: str) -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=group)}


class Registry(Generic[Plugin]):
    """A class is imported only when it is asked for, so one broken plugin harms no other."""

    def __init__(self, group: str, base: type[Plugin], noun: str) -> None:
        self._group, self._base, self._noun = group, base, noun

    def names(self) -> list[str]:
        return sorted(_entries(self._group))

    def load(self, name: str) -> type[Plugin]:
        entry = _entries(self._group).get(name)
        if entry is None:
            raise ConfigError(f"There is no {self._noun} named {name!r}.", did_you_mean(name, self.names()))
        mend = f"Mend or uninstall the package that provides {entry.value}."
        try:
            loaded = entry.load()
        except Exception as error:
            raise ConfigError(f"The {self._noun} {name!r} cannot be loaded: {error}.", mend) from error
        if not (isinstance(loaded, type) and issubclass(loaded, self._base)):
            raise ConfigError(f"The {self._noun} {name!r} is not a subclass of {self._base.__name__}.", mend)
        return loaded
