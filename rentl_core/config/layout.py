"""Which tables and keys a config has, read from its models."""

from collections.abc import Iterator
from typing import NamedTuple, get_args, get_origin

from pydantic import BaseModel

from rentl_schemas.config.rules import KeyPath

ENTRY = "[]"
"""In a table's path: any entry of a list."""
NAMED = "<name>"
"""In a table's path: a name that the user chooses."""


class Table(NamedTuple):
    path: tuple[str, ...]
    model: type[BaseModel]

    @property
    def name(self) -> str:
        return ".".join(part for part in self.path if part != ENTRY)

    @property
    def header(self) -> str:
        return f"[[{self.name}]]" if self.path[-1:] == (ENTRY,) else f"[{self.name}]"

    def is_at(self, path: KeyPath) -> bool:
        return len(path) == len(self.path) and all(
            own in (given, ENTRY if isinstance(given, int) else NAMED)
            for own, given in zip(self.path, path, strict=True)
        )


def tables_of(model: type[BaseModel], path: tuple[str, ...] = ()) -> Iterator[Table]:
    """The model's own table, then those inside it, depth first."""
    yield Table(path, model)
    for key, field in model.model_fields.items():
        yield from tables_in(field.annotation, (*path, key))


def tables_in(annotation: object, path: tuple[str, ...] = ()) -> Iterator[Table]:
    origin = get_origin(annotation)
    if origin is None and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield from tables_of(annotation, path)
    step = (ENTRY,) if origin is list else (NAMED,) if origin is dict else ()
    for inner in get_args(annotation):
        yield from tables_in(inner, (*path, *step))
