"""A line as a row of a request: `[number, speaker, source, …]`, with an object of remarks where it has any."""

from collections.abc import Mapping

from pydantic import JsonValue

from rentl_core.ledger.drafts import Draft
from rentl_schemas.lines import LineKind


def row_of(number: int, draft: Draft, /, *, translated: bool = False, **remarks: JsonValue) -> JsonValue:
    line, markup = draft.unit.line, draft.unit.markup
    masked = markup.mask(line.text)
    row: list[JsonValue] = [number, line.speaker or "", masked.text]
    if translated:
        row.append(markup.mask_like(draft.text or "", masked))
    all_remarks: Mapping[str, JsonValue] = {
        "kind": line.kind.value if line.kind in (LineKind.CHOICE, LineKind.NAME) else None,
        "note": line.note,
        "max_length": line.max_length,
        "tags": {**masked.legend},
        **remarks,
    }
    given: JsonValue = {name: remark for name, remark in all_remarks.items() if remark}
    return [*row, given] if given else row
