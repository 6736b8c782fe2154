"""`translation_memory`: shows the translator how the same text was translated elsewhere."""

import json
from collections.abc import Sequence

from rentl_core.agents.base import LanguageView, ScriptView
from rentl_core.agents.drafts import Draft, Item, Made, Unit
from rentl_core.agents.local import FreeAgent
from rentl_core.fingerprints import fingerprint
from rentl_core.store.rows import Result
from rentl_schemas.phases import Phase

_REPEATS_TRIED = 8


class TranslationMemory(FreeAgent):
    """Finds exact matches among stored translations. They are hints: another scene or mouth may need other words."""

    phase = Phase.PRETRANSLATION

    def recipe(self, language: str) -> int:
        return 1

    def input_fingerprint(self, draft: Draft) -> int | None:
        return draft.unit.fingerprint

    def reconsider(self, items: list[Item], lines: LanguageView) -> list[Item]:
        """Lines without a match are looked up again each run, which costs less than storing that they have none."""
        matches = _matches(lines.state, items)
        return [item for item in items if item.unit.line.text in matches]

    def make(self, items: Sequence[Item], lines: LanguageView) -> list[Made]:
        matches = _matches(lines.state, items)
        return [Made(data=json.dumps(matches[item.unit.line.text], ensure_ascii=False)) for item in items]

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        draft.unit.memory = json.loads(result.data or "{}")


def remembered(unit: Unit, lines: LanguageView) -> str | None:
    """A match from an earlier run, or else one that this run has translated so far."""
    text = (unit.memory or {}).get(lines.language)
    if text is None and any(
        isinstance(turn.agent, TranslationMemory) for turn in lines.state.turns(Phase.PRETRANSLATION)
    ):
        repeats = lines.state.script.same_text.get(fingerprint(unit.line.text), ())[:_REPEATS_TRIED]
        others = (lines.drafts[index] for index in repeats if index != unit.index)
        text = next((other.text for other in others if _is_trusted(other)), None)
    return text and unit.markup.plain(text)


def _is_trusted(draft: Draft) -> bool:
    return draft.text is not None and not draft.awaited and not draft.notices


def _matches(state: ScriptView, items: Sequence[Item]) -> dict[str, dict[str, str]]:
    """By source text and language. People's translations win."""
    others = [
        index for index in state.script.saying(item.unit.line.text for item in items) if not state.is_needed(index)
    ]
    matches: dict[str, dict[str, str]] = {}
    for language in state.languages if others else ():
        drafts = state.finished(language)
        for draft in sorted((drafts[index] for index in others), key=lambda draft: not draft.is_machine_made):
            if draft.text and _is_trusted(draft):
                matches.setdefault(draft.unit.line.text, {})[language] = draft.text
    return matches
