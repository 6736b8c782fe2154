"""A line as a row of a request. Whatever the game's text holds, a row stays one line, so none can pose as another."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import JsonValue

from rentl_core.agents.drafts import Draft
from rentl_schemas.lines import LineKind

LINE_BREAK = "<br>"
NO_SPEAKER = "[-]"
_BREAKS = re.compile("\r\n|[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_OTHER_BREAK = "↵"
# A small model copies a link's address from the legend into the text.
_ADDRESS = re.compile(r"https?://[^\s\]}>\"']+")


def row_of(number: int, draft: Draft, language: str, /, *, translated: bool = False, **remarks: JsonValue) -> JsonValue:
    """`[number, speaker, source]`, then the translation if it is asked for, then an object of remarks if it has any."""
    line, markup = draft.unit.line, draft.unit.markup
    masked = markup.mask_for(line.text, language)
    row: list[JsonValue] = [number, line.speaker or "", masked.text]
    if translated:
        row.append(markup.mask_like(draft.text or "", masked))
    all_remarks: Mapping[str, JsonValue] = {
        "kind": line.kind.value if line.kind in (LineKind.CHOICE, LineKind.NAME) else None,
        "note": line.note,
        "context": None if draft.unit.kept_apart else line.context,
        "plural": masked.remark,
        "max_length": line.max_length,
        "tags": {mask: _ADDRESS.sub("…", tag) for mask, tag in masked.legend.items()},
        **remarks,
    }
    given: JsonValue = {name: remark for name, remark in all_remarks.items() if remark}
    return [*row, given] if given else row


class WrittenRow(NamedTuple):
    lines: list[str]
    remarks: list[str]


def written(number: int, row: JsonValue, *, with_speaker: bool) -> WrittenRow:
    cells = row if isinstance(row, list) else ["", row]
    speaker, source, *translations = [cell for cell in cells if isinstance(cell, str)]
    remarks = [pair for cell in cells if isinstance(cell, dict) for pair in cell.items()]
    return WrittenRow(
        [
            f"{number}. {spoken(speaker * with_speaker, source)}",
            *(f"   => {one_line(text, source)}" for text in translations),
        ],
        [f"{name}: {in_words(remark)}" for name, remark in remarks],
    )


def rows_by_label(labels: Sequence[str | None]) -> dict[str, str]:
    """From a label for each row to the rows that have it, such as `1, 3`."""
    numbers: dict[str, list[str]] = {}
    for number, label in enumerate(labels, 1):
        if label:
            numbers.setdefault(label, []).append(str(number))
    return {label: ", ".join(rows) for label, rows in numbers.items()}


def spoken(speaker: str | None, text: str) -> str:
    if speaker:
        return f"[{one_line(speaker).replace(']', ')')}] {one_line(text)}"
    return f"{NO_SPEAKER} {one_line(text)}" if text.startswith("[") else one_line(text)


def in_words(value: JsonValue) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{one_line(name)} = {in_words(each)}" for name, each in value.items())
    return " | ".join(map(in_words, value)) if isinstance(value, list) else one_line(str(value))


def one_line(text: str, source: str | None = None) -> str:
    return _BREAKS.sub(break_in(text if source is None else source), text)


def break_in(source: str) -> str:
    """What stands for a line break in that line's row."""
    return _OTHER_BREAK if LINE_BREAK in source else LINE_BREAK
