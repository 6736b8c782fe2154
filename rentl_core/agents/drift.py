"""Whether an edit is still the line that was edited."""

from rentl_core.agents.answers import says_twice
from rentl_core.agents.base import LanguageView
from rentl_core.agents.drafts import Draft
from rentl_core.checks.answers import rules_out
from rentl_core.checks.plausibility import weighed_length

# A draft with one of these findings has to be written anew, or cut.
_REWRITTEN_FOR = frozenset({"implausible_length", "leftover_source", "untranslated_line"})
_SHORTENED_FOR = frozenset({"line_length", "text_box"})
_GROWTH, _SLACK = 1.5, 12
_SHORTEST_COMPARED = 30
_LEAST_IN_COMMON = 0.25
_NEARBY = 3


def drift(edit: str, draft: Draft, lines: LanguageView) -> str | None:
    """How the edit strays from the draft, if it does."""
    unit, checks = draft.unit, {finding.check for finding in draft.findings}
    before, after = unit.markup.plain(draft.text or ""), unit.markup.plain(edit)
    if says_twice(after, unit.plain) and not says_twice(before, unit.plain):
        return "It says a sentence twice."
    kept = _in_common(after, before)
    for other in lines.drafts[max(0, unit.index - _NEARBY) : unit.index + _NEARBY + 1]:
        if other.text and other.unit.plain != unit.plain and _in_common(after, other.text) > max(kept, 0.8):
            return "It is the text of another line."
    if checks & _REWRITTEN_FOR or any(map(rules_out, draft.findings)):
        return None
    old, new = weighed_length(before, lines.language), weighed_length(after, lines.language)
    source = weighed_length(unit.plain, lines.state.setup.config.source_language)
    if new > _GROWTH * max(old, source) + _SLACK:
        return "It is much longer than the line."
    if checks & _SHORTENED_FOR:
        return None
    if min(old, source) > _GROWTH * new + _SLACK:
        return "It is much shorter than the line."
    return "It has little left of the line." if old >= _SHORTEST_COMPARED and kept < _LEAST_IN_COMMON else None


def _in_common(one: str, other: str) -> float:
    """Dice's coefficient, over runs of letters. One character of Chinese says as much as several letters."""
    size = 3 if len(one.encode()) < 2.5 * len(one) else 1
    first, second = ({text[at : at + size] for at in range(len(text))} for text in (one.lower(), other.lower()))
    return 2 * len(first & second) / max(len(first) + len(second), 1)
