"""Reads a reply of numbered rows. It takes a third of the tokens of JSON, and small models keep to it."""

import json
import re
from contextlib import suppress

from pydantic import JsonValue

from rentl_core.llm.errors import Refused, Unreadable
from rentl_core.llm.extraction import is_refusal

_ROW = re.compile(r"\s*(?:[-*] )?\**(?:(?:Row|Line) )?(\d{1,4})\**(?:[.:](?!\d)|[)．：、|\t])(?:\*\*(?=\s))?(.*)")
_FENCE = re.compile(r"\s*```\w*\s*")


def first_pass(reply: str, row_count: int) -> str | None:
    """A small model may answer every row and then start over, until it is cut off. None if this one did not."""
    lines = reply.split("\n")
    starts = [(int(found[1]), place) for place, line in enumerate(lines) if (found := _ROW.fullmatch(line))]
    if row_count > 1 and [number for number, _ in starts[: row_count + 1]] == [*range(1, row_count + 1), 1]:
        return "\n".join(lines[: starts[row_count][1]]).rstrip("\r")
    return None


def numbered_entries(reply: str, row_count: int, *, may_be_unnumbered: bool) -> list[JsonValue]:
    """Each as `{"id": 1, "text": "…"}`. Talk before the first row, or set apart after the last, is dropped."""
    rows: list[tuple[int, list[str]]] = []
    reply = first_pass(reply, row_count) or reply
    lines = [line for line in re.split(r"\r?\n", reply) if not _FENCE.fullmatch(line)]
    for line in lines:
        if (found := _ROW.fullmatch(line)) and (row_count > 1 or found[1] == "1" or rows):
            rows.append((int(found[1]), [found[2]]))
        elif rows:
            rows[-1][1].append(line)
    if rows:
        return [{"id": number, "text": _first_paragraph(parts)} for number, parts in rows]
    if (entries := _as_json(lines)) is not None:
        return entries
    if may_be_unnumbered:
        return [{"id": 1, "text": _first_paragraph(lines)}]
    if is_refusal(reply):
        raise Refused("The model refused the request.", "Correct the line, or name a fallback_model.")
    raise Unreadable("The reply has no numbered rows.")


def _first_paragraph(lines: list[str]) -> str:
    return re.split(r"\n\s*\n", "\n".join(lines).strip(" \t\n"))[0]


def _as_json(lines: list[str]) -> list[JsonValue] | None:
    """A user's profile may still ask for `{"translations": [{"id": 1, "text": "…"}]}`."""
    with suppress(ValueError, RecursionError):
        document: JsonValue = json.loads("\n".join(lines))
        listed = next(iter(document.values()), None) if isinstance(document, dict) else document
        return listed if isinstance(listed, list) else None
    return None
