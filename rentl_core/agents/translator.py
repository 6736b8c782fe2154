"""Translate agents."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pydantic import JsonValue

from rentl_core.agents.model_agent import ModelAgent, Wrong
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.replies import EntryList, TextEntry, game_text
from rentl_core.agents.rows import row_of
from rentl_core.fingerprints import fingerprint
from rentl_core.ledger.drafts import Draft, Item, Made
from rentl_core.llm.base import PlainTranslation, Question
from rentl_core.markup.base import BrokenMarkup
from rentl_core.store.rows import Result
from rentl_schemas.phases import Phase

if TYPE_CHECKING:
    from rentl_core.ledger.board import Board

_TRANSLATIONS = EntryList("translations", TextEntry, '{"id":1,"text":"..."}', answers_every_line=True)


class Translator(ModelAgent):
    """The first of a team translates. Each later one is shown the draft so far, and replaces it."""

    phase = Phase.TRANSLATE
    reply = _TRANSLATIONS.shape
    layout = (
        "Each numbered row is [id, speaker, text, remarks]; give exactly one entry for each, without the speaker. "
        "Rows with no number are earlier lines: read them, do not answer them. "
        "<1>, <2> stand for the game's tags: keep each once, around or beside the words that it belongs to."
    )
    lines_per_request = 24
    earlier_lines = 3
    reply_share = 1.5
    takes_plain_models = True

    def stamp(self, draft: Draft) -> int | None:
        if draft.origin == "to_do" and not draft.awaited:
            return draft.unit.fingerprint
        revises = draft.translated_by_model and not draft.awaited
        return fingerprint(draft.unit.fingerprint, draft.text, self.name) if revises else None

    def row(self, number: int, item: Item, board: "Board") -> JsonValue:
        draft, unit = item.draft, item.unit
        remembered = unit.memory.get(board.language) if unit.memory else None
        so_far = draft.text and unit.markup.mask_like(draft.text, unit.markup.mask(unit.line.text))
        hints: JsonValue = [] if item.unit.touchy else [*unit.notes]
        return row_of(number, draft, hints=hints, elsewhere=remembered and unit.markup.plain(remembered), draft=so_far)

    def question(self, items: Sequence[Item], board: "Board", *, bare: bool = False) -> Question:
        plain = PlainTranslation(
            source_language=self.setup.config.source_language,
            target_language=board.language,
            texts={number: item.unit.markup.mask(item.unit.line.text).text for number, item in enumerate(items, 1)},
            terms={term.term: term.translation for item in items for term in item.draft.terms if term.translation},
        )
        return super().question(items, board, bare=bare).model_copy(update={"plain": plain})

    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], board: "Board") -> list[Made | Wrong]:
        made: list[Made | Wrong] = []
        for item, entries in zip(items, _TRANSLATIONS.by_line(data, len(items)), strict=True):
            try:
                made.append(Made(game_text(entries, item.unit)))
            except BrokenMarkup as fault:
                made.append(Wrong(fault))
        return made

    def apply(self, draft: Draft, result: Result, board: "Board") -> None:
        if not result.is_set_aside:
            draft.rewrite(result.text, "model", result.run_id)
            draft.translated_by_model = True
        elif draft.text is None:
            draft.origin, draft.reason = "set_aside", result.text

    def miss(self, draft: Draft, before_term_changed: Result | None) -> None:
        """Until the line is redone, its translation with the old term is better than none."""
        draft.awaited = True
        if before_term_changed:
            draft.rewrite(before_term_changed.text, "model", before_term_changed.run_id)


class DirectTranslator(Translator):
    profile_path = BUILT_IN_PROFILES / "translate" / "direct_translator.toml"
