"""Settings in words, for `rentl explain` and the reference."""

import json
import re
from enum import Enum
from types import NoneType
from typing import Annotated, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, JsonValue
from pydantic.fields import FieldInfo

from rentl_core.config.layout import tables_in

_KINDS: dict[object, str] = {str: "text", int: "whole number", float: "number", bool: "true or false", dict: "table"}
_BOUNDS = {"gt": "above", "ge": "from", "lt": "below", "le": "up to"}


class Setting(NamedTuple):
    key: str
    kind: str
    default: str
    """As TOML, or "required", or empty."""
    meaning: str


def settings_of(model: type[BaseModel]) -> list[Setting]:
    return [
        Setting(
            key, _kind(field.annotation) + _bounds(field), _default(field), " ".join((field.description or "").split())
        )
        for key, field in model.model_fields.items()
    ]


def _kind(annotation: object) -> str:
    origin, inner = get_origin(annotation), get_args(annotation)
    if annotation is JsonValue:
        return "any value"
    if annotation in _KINDS:
        return _KINDS[annotation]
    if origin is Annotated:
        return _kind(inner[0])
    if origin is Literal:
        return ", ".join(f"`{_toml(value)}`" for value in inner)
    if origin in (list, tuple):
        return f"list of {_kind(inner[0])}{'s' if any(tables_in(annotation)) else ''}"
    if origin is dict or (origin is None and any(tables_in(annotation))):
        return "table"
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return ", ".join(f"`{_toml(member.value)}`" for member in annotation)
    if inner:
        return ", ".join(_kind(option) for option in inner if option is not NoneType)
    return "text"


def _bounds(field: FieldInfo) -> str:
    limits = [(word, getattr(rule, name, None)) for rule in field.metadata for name, word in _BOUNDS.items()]
    return "".join(f" {word} {limit:,}" for word, limit in limits if limit is not None)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    return "" if default in (None, [], (), {}) or isinstance(default, BaseModel) else f"`{_toml(default)}`"


def _toml(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=BaseModel.model_dump, separators=(", ", " = "))
    return re.sub(r'"(\w+)" = ', r"\1 = ", text)
