"""The parts of a request that change with its lines. All of it is JSON, so that no game text can pass for an order."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from pydantic import JsonValue

from rentl_core.ledger.drafts import Draft, Item, Unit
from rentl_schemas.knowledge import Character, Term

if TYPE_CHECKING:
    from rentl_core.ledger.board import Board

_UNICODE_BREAKS = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}
_FARTHEST_SUMMARY = 32
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def compact(value: JsonValue) -> str:
    text = _encode(value)
    return text.translate(_UNICODE_BREAKS) if any(chr(code) in text for code in _UNICODE_BREAKS) else text


def characters(items: Sequence[Item], board: "Board") -> str:
    """Only those who speak or are named in these lines."""
    cast = board.ledger.cast
    present = {who.name: who for item in items for who in cast.present(item.unit.plain, item.unit.line.speaker)}
    return "\n".join(compact([name, facts]) for name, who in present.items() if (facts := _facts(who, board.language)))


def _facts(who: Character, language: str) -> dict[str, JsonValue]:
    facts = {"name": who.names.get(language), "gender": who.gender, "speech": who.speech, "address": who.address}
    return {name: fact for name, fact in {**facts, "note": who.note}.items() if fact}


def glossary(items: Sequence[Item]) -> str:
    terms = dict.fromkeys(term for item in items for term in item.draft.terms)
    return "\n".join(compact([term.term, term.translation, *_remarks(term)]) for term in terms)


def _remarks(term: Term) -> list[JsonValue]:
    remarks: dict[str, JsonValue] = {
        "or": list(term.alternatives),
        "never": list(term.forbidden),
        "only when said by": list(term.speakers),
        "note": term.note,
    }
    given: JsonValue = {name: remark for name, remark in remarks.items() if remark}
    return [given] if given else []


def passages(
    items: Sequence[Item],
    board: "Board",
    row: Callable[[int, Item], JsonValue],
    earlier_lines: int,
    *,
    borrows_summaries: bool,
) -> Iterator[str]:
    """Each line's row, under its scene's summary and after the lines that lead up to it."""
    heading, shown_up_to = None, -1
    for number, item in enumerate(items, 1):
        unit = item.unit
        summary = summary_for(board.drafts, unit.index) if borrows_summaries else unit.summary
        scene = (unit.line.scene_id, summary) if unit.is_spoken else None
        if scene != heading and (number > 1 or (scene and any(scene))):
            yield _heading(scene)
        heading = scene
        if unit.is_spoken:
            for earlier in leading_up(board.ledger.units, unit.index, earlier_lines, shown_up_to):
                yield compact(_context_row(board.drafts[earlier.index]))
        shown_up_to = unit.index
        yield compact(row(number, item))


def summary_for(drafts: Sequence[Draft], index: int) -> str | None:
    """A line that joined its scene after the summary was made borrows that of its nearest neighbour."""
    unit = drafts[index].unit
    if unit.summary:
        return unit.summary
    for distance in range(1, _FARTHEST_SUMMARY):
        for place in (index - distance, index + distance):
            near = drafts[place].unit if 0 <= place < len(drafts) else unit
            if near.summary and near.line.scene_id == unit.line.scene_id:
                return near.summary
    return None


def _heading(scene: tuple[str | None, str | None] | None) -> str:
    if scene is None:
        return "Interface text and names:"
    name, summary = scene
    return f"Scene {compact(name or '')}:{f' {compact(summary)}' if summary else ''}"


def leading_up(units: Sequence[Unit], index: int, most: int, shown_up_to: int = -1) -> list[Unit]:
    """The lines that a prompt shows before that one."""
    if not most:
        return []
    scene = units[index].line.scene_id
    start = max(shown_up_to + 1 if shown_up_to < index else 0, index - 2 * most)
    near = [unit for unit in units[start:index] if unit.is_spoken and unit.line.scene_id == scene]
    return [unit for unit in near if not unit.touchy][-most:]


def _context_row(draft: Draft) -> JsonValue:
    line, plain = draft.unit.line, draft.unit.markup.plain
    row: list[JsonValue] = [line.speaker or "", draft.unit.plain]
    return [*row, plain(draft.text)] if draft.text and draft.unit.has_words else row
