"""The script as the report's JavaScript reads it: in columns, with the source held once for all languages."""

from collections.abc import Mapping, Sequence
from typing import Any

from rentl_core.outcomes import LineOutcome
from rentl_schemas.lines import Line


def script_data(outcomes: Mapping[str, Sequence[LineOutcome]], run_id: str) -> dict[str, Any]:
    lines: dict[str, Line] = {}
    for rows in outcomes.values():
        for outcome in rows:
            lines.setdefault(outcome.line.line_id, outcome.line)
    position = {line_id: at for at, line_id in enumerate(lines)}
    return {
        "id": list(lines),
        "route": [line.route or "" for line in lines.values()],
        "scene": [line.scene_id or line.file or "" for line in lines.values()],
        "speaker": [line.speaker or "" for line in lines.values()],
        "source": [line.text for line in lines.values()],
        "targets": {language: _target(rows, position, run_id) for language, rows in outcomes.items()},
    }


def _target(rows: Sequence[LineOutcome], position: Mapping[str, int], run_id: str) -> dict[str, Any]:
    """`origin` is null for a line that this language does not have."""
    text: list[str | None] = [None] * len(position)
    origin: list[str | None] = [None] * len(position)
    state: list[str | None] = [None] * len(position)
    changed = [0] * len(position)
    earlier: dict[int, str] = {}
    reason: dict[int, str] = {}
    findings: dict[int, list[tuple[str, str, str, str | None]]] = {}
    for outcome in rows:
        at = position[outcome.line.line_id]
        text[at], origin[at], state[at] = outcome.text, outcome.origin, outcome.state
        if outcome.run_id == run_id:
            changed[at] = 1
            if outcome.earlier_text is not None:
                earlier[at] = outcome.earlier_text
        if outcome.reason:
            reason[at] = outcome.reason
        if outcome.findings:
            findings[at] = [(each.check, each.severity, each.message, each.suggestion) for each in outcome.findings]
    return {
        "text": text,
        "origin": origin,
        "state": state,
        "changed": changed,
        "earlier": earlier,
        "reason": reason,
        "findings": findings,
    }
