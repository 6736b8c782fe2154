"""`translation_memory`: shows the translator how the same text was translated elsewhere."""

import json
from collections import Counter
from collections.abc import Sequence

from rentl_core.agents.base import LanguageView, ScriptView
from rentl_core.agents.drafts import Draft, Item, Made, Unit
from rentl_core.agents.local import FreeAgent
from rentl_core.store.rows import Result
from rentl_schemas.phases import Phase

_REPEATS_TRIED = 8


class TranslationMemory(FreeAgent):
    """Finds exact matches among stored translations. They are hints: another scene or mouth may need other words."""

    phase = Phase.PRETRANSLATION
    _repeats: dict[str, list[Unit]] | None = None

    def repeats_of(self, unit: Unit, state: ScriptView) -> Sequence[Unit]:
        """The first few lines with the same text."""
        if self._repeats is None:
            counts = Counter(each.line.text for each in state.units)
            self._repeats = {text: [] for text, count in counts.items() if count > 1}
            for each in state.units:
                if each.line.text in self._repeats and len(self._repeats[each.line.text]) < _REPEATS_TRIED:
                    self._repeats[each.line.text].append(each)
        return self._repeats.get(unit.line.text, ())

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
    for turn in lines.state.turns(Phase.PRETRANSLATION) if text is None else ():
        if isinstance(turn.agent, TranslationMemory):
            others = (lines.drafts[each.index] for each in turn.agent.repeats_of(unit, lines.state) if each is not unit)
            text = next((other.text for other in others if _is_trusted(other)), None)
    return text and unit.markup.plain(text)


def _is_trusted(draft: Draft) -> bool:
    return draft.text is not None and not draft.awaited and not draft.notices


def _matches(state: ScriptView, items: Sequence[Item]) -> dict[str, dict[str, str]]:
    """By source text and language. People's translations win."""
    wanted = {item.unit.line.text for item in items}
    others = [unit for unit in state.units if not unit.needed and unit.line.text in wanted]
    matches: dict[str, dict[str, str]] = {}
    for language in state.languages if others else ():
        drafts = state.finished(language)
        for draft in sorted((drafts[unit.index] for unit in others), key=lambda draft: not draft.is_machine_made):
            if draft.text and _is_trusted(draft):
                matches.setdefault(draft.unit.line.text, {})[language] = draft.text
    return matches
