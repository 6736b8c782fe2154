"""JSON Lines: an object on each line."""

from collections.abc import Iterator
from typing import cast

from pydantic import JsonValue
from pydantic_core import from_json

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import refuse_deep_json
from rentl_schemas.lines import Problem

JsonObject = dict[str, JsonValue]


def physical_lines(text: str) -> list[str]:
    """Without their ends. `str.splitlines` would also break at characters that are part of a game's text."""
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")


def parse_object(text: str, name: str, row: int, what: str) -> JsonObject:
    refuse_deep_json(text, name, row)
    mend = 'Write one object, such as {"key": "value"}.'
    try:
        value = from_json(text, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        cause = str(error).partition(" at line ")[0]
        raise BadFile(name, f"{what} is not valid JSON: {cause}.", mend, row) from error
    if not isinstance(value, dict):
        raise BadFile(name, f"{what} is not a JSON object.", mend, row)
    return cast("JsonObject", value)


def json_objects(text: str, name: str, problems: list[Problem], first_row: int = 1) -> Iterator[tuple[int, JsonObject]]:
    """Each object with its line's number. Bad lines are added to `problems`."""
    if first_row == 1 and text.lstrip().startswith(("[", "{\n", "{\r")):
        raise BadFile(name, "This is one JSON document, not JSON Lines.", "Put each object on a line of its own.", 1)
    for row, line in enumerate(physical_lines(text), first_row):
        if line and not line.isspace():
            try:
                yield row, parse_object(line, name, row, "The line")
            except BadFile as error:
                problems.append(error.problem)
