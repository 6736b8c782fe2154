"""Reading JSON whose shape nobody promises."""

import json
import math

from pydantic import JsonValue

_DECODER = json.JSONDecoder(strict=False)


def parsed(text: str | bytes) -> JsonValue:
    """None if it is not JSON. A raw line break inside a string is let through, since its meaning is plain."""
    try:
        return _DECODER.decode(text) if isinstance(text, str) else json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def at(value: JsonValue, *path: str | int) -> JsonValue:
    for step in path:
        if isinstance(step, str) and isinstance(value, dict):
            value = value.get(step)
        elif isinstance(step, int) and isinstance(value, list) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def items_at(value: JsonValue, *path: str | int) -> list[JsonValue]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def text_at(value: JsonValue, *path: str | int) -> str:
    found = at(value, *path)
    return found if isinstance(found, str) else ""


def amount(value: JsonValue) -> float | None:
    """A number that could be a count, a price or a time, even if it is quoted."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and number >= 0 else None
