"""The shapes of models' replies."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar, cast

from pydantic import JsonValue, ValidationError

from rentl_core.llm.errors import Unreadable
from rentl_schemas.base import Reply

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Entry(Reply):
    id: int


class TextEntry(Entry):
    text: str


_Entry = TypeVar("_Entry", bound=Entry)


@dataclass(frozen=True)
class ReplyShape:
    name: str
    example: str = ""
    schema: dict[str, JsonValue] | None = None
    """None for numbered rows of text."""


def object_schema(shape: type[Reply]) -> dict[str, JsonValue]:
    """Strict, as OpenAI wants it, and without titles and defaults, which would be paid for in every request."""
    fields = cast("dict[str, dict[str, JsonValue]]", shape.model_json_schema()["properties"])
    properties: JsonValue = {
        name: {key: value for key, value in field.items() if key in ("type", "enum", "items")}
        for name, field in fields.items()
    }
    return {"type": "object", "properties": properties, "required": [*fields], "additionalProperties": False}


@dataclass(frozen=True)
class EntryList(Generic[_Entry]):
    """A reply that is a list of entries, each naming its line by number."""

    name: str
    entry: type[_Entry]
    example_entry: str | None = None
    """None where the reply is a row of text for every line, and not JSON."""

    @cached_property
    def shape(self) -> ReplyShape:
        if self.example_entry is None:
            return ReplyShape(self.name)
        schema: dict[str, JsonValue] = {
            "type": "object",
            "properties": {self.name: {"type": "array", "items": object_schema(self.entry)}},
            "required": [self.name],
            "additionalProperties": False,
        }
        return ReplyShape(self.name, f'{{"{self.name}":[{self.example_entry}]}}', schema)

    def by_line(self, data: Mapping[str, JsonValue], line_count: int) -> list[list[_Entry] | None]:
        """The entries of each line; None for a line that has a malformed one."""
        listed = data.get(self.name)
        if not isinstance(listed, list):
            raise Unreadable(f'The reply has no list named "{self.name}".')
        entries: defaultdict[int, list[_Entry]] = defaultdict(list)
        malformed: set[int] = set()
        for raw in listed:
            try:
                number = Entry.model_validate(raw).id
            except ValidationError:
                raise Unreadable('An entry of the reply has no numeric "id".') from None
            # A line too many means that one was split, and every answer after it may belong to a neighbour.
            if not 1 <= number <= line_count:
                raise Unreadable(f"The reply has an entry for line {number}, but the lines end at {line_count}.")
            try:
                entries[number].append(self.entry.model_validate(raw))
            except ValidationError:
                malformed.add(number)
        if self.example_entry is None and entries and line_count not in entries.keys() | malformed:
            raise Unreadable(f"The reply ends before line {line_count}, so two lines may have been merged.")
        return [None if number in malformed else entries[number] for number in range(1, line_count + 1)]


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)
