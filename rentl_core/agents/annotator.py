"""Pretranslation agents: notes for the translator on what a line really means."""

import json
from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from rentl_core.agents.base import LanguageView
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.model_agent import ModelAgent, Wrong
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.replies import Entry, EntryList, storable
from rentl_core.store.rows import Result
from rentl_schemas.phases import Phase


class _Idiom(Entry):
    idiom: str
    explanation: str


_IDIOMS = EntryList("idioms", _Idiom, '{"id":1,"idiom":"...","explanation":"..."}')


class Annotator(ModelAgent):
    phase = Phase.PRETRANSLATION
    reply = _IDIOMS.shape
    layout = "A row is a number, the speaker in square brackets if there is one, and the text."
    task = "Of {rows}, list only those that need a note; the list may be empty. Write in {language}."
    lines_per_request = 48
    reply_share = 0.15

    def input_fingerprint(self, draft: Draft) -> int | None:
        unit = draft.unit
        return unit.fingerprint if unit.is_spoken and unit.has_words else None

    def row(self, number: int, item: Item, lines: LanguageView) -> JsonValue:
        unit = item.unit
        row: list[JsonValue] = [number, unit.line.speaker or "", unit.plain]
        return [*row, {"already noted": [*unit.notes]}] if unit.notes else row

    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], lines: LanguageView) -> list[Made | Wrong]:
        return [_made(idioms) for idioms in _IDIOMS.by_line(data, len(items))]

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        if result.data:
            draft.unit.notes += tuple(json.loads(result.data))


def _made(idioms: list[_Idiom] | None) -> Made | Wrong:
    if idioms is None:
        return Wrong('Its entry needs an "idiom" and an "explanation".')
    notes = [storable(f"{idiom.idiom}: {idiom.explanation}") for idiom in idioms if idiom.explanation.strip()]
    return Made(data=json.dumps(notes, ensure_ascii=False) if notes else None)


class IdiomLabeler(Annotator):
    profile_path = BUILT_IN_PROFILES / "pretranslation" / "idiom_labeler.toml"
