"""Translate agents."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from pydantic import JsonValue

from rentl_core.agents.answers import AnswerGuard
from rentl_core.agents.base import LanguageView
from rentl_core.agents.briefing import terms_in
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.memory import remembered
from rentl_core.agents.model_agent import ModelAgent, Wrong
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.replies import EntryList, TextEntry
from rentl_core.agents.rows import one_line, row_of
from rentl_core.checks.answers import rules_out
from rentl_core.errors import InvalidInput
from rentl_core.fingerprints import fingerprint
from rentl_core.llm.base import PlainTranslation, Question
from rentl_core.store.rows import Result
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.phases import Phase

_TRANSLATIONS = EntryList("translations", TextEntry)
# Stored with a translation whose tags were checked in a way that its text cannot show. Older results lack it.
_VERIFIED = '{"verified":true}'
_UNVERIFIED = "unverified_markup"


class Translator(ModelAgent):
    """The first of a team translates. Each later one is shown the draft so far, and replaces it."""

    phase = Phase.TRANSLATE
    reply = _TRANSLATIONS.shape
    layout = (
        "A row is a number and a text. "
        "<1>, <2> stand for the game's tags: keep each once, with the words that it belongs to, wherever those go. "
        "<br> is a line break."
    )
    task = "Translate {rows} into {language}. Reply with one numbered row for each."
    remarks_stand_apart = True
    lines_per_request = 24
    earlier_lines = 3
    later_lines = 1
    reply_share = 1.0
    takes_plain_models = True

    def input_fingerprint(self, draft: Draft) -> int | None:
        if draft.origin == "to_do" and not draft.awaited:
            return draft.unit.fingerprint
        revises = draft.translated_by_model and not draft.awaited
        return fingerprint(draft.unit.fingerprint, draft.text, self.name) if revises else None

    def prepare(self, lines: LanguageView) -> None:
        if not lines.state.options.instruction:
            return
        if self.profile.plain_text or self.setup.config.endpoint_for(self.model).kind == "embedded":
            message = f"{self.model.model_id} only translates, and follows no instruction."
            raise InvalidInput(message, "Give the translate phase a chat model, or correct the line yourself.")

    def instruction(self, lines: LanguageView) -> str:
        wish = lines.state.options.instruction
        return (
            f"The team wants these rows reworded. Its instruction overrides all else: {one_line(wish)}" if wish else ""
        )

    @cached_property
    def _guard(self) -> AnswerGuard:
        return AnswerGuard(self.setup.checks)

    def has_failed(self, draft: Draft, result: Result, lines: LanguageView) -> bool:
        return any(map(rules_out, self._guard.findings(result.text or "", draft, lines)))

    def row(self, number: int, item: Item, lines: LanguageView) -> JsonValue:
        draft, unit = item.draft, item.unit
        text = draft.text
        if text is None and lines.state.options.instruction:  # "Shorter" needs something to be shorter than.
            earlier = lines.results(self.result_kind).latest_done(unit.key, item.input_fingerprint)
            text = earlier and earlier.text
        so_far = text and unit.markup.mask_like(text, unit.markup.mask_for(unit.line.text, lines.language))
        hints: dict[str, JsonValue] = {
            "hints": [*unit.notes],
            "translated elsewhere as": remembered(unit, lines),
            "a person's translation of its earlier wording": draft.earlier_wording,
        }
        return row_of(
            number, draft, lines.language, translated=False, **({} if unit.kept_apart else hints), draft=so_far
        )

    def question(self, items: Sequence[Item], lines: LanguageView, *, bare: bool = False) -> Question:
        masked = (item.unit.markup.mask_for(item.unit.line.text, lines.language) for item in items)
        plain = PlainTranslation(
            source_language=self.setup.config.source_language,
            target_language=lines.language,
            texts={number: each.text for number, each in enumerate(masked, 1)},
            terms={term.term: term.translation for term in terms_in(items) if term.translation},
        )
        return super().question(items, lines, bare=bare).model_copy(update={"plain": plain})

    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], lines: LanguageView) -> list[Made | Wrong]:
        verdicts = self._guard.verdicts(_TRANSLATIONS.by_line(data, len(items)), items, lines)
        return [
            Made(made.text, _VERIFIED) if isinstance(made, Made) and _doubt(item.draft, made.text) else made
            for item, made in zip(items, verdicts, strict=True)
        ]

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        if not result.is_set_aside:
            draft.rewrite(result.text, "model", result.run_id)
            draft.translated_by_model = True
            if result.data != _VERIFIED and (doubt := _doubt(draft, result.text)):
                message = f"{doubt} Correct or approve the line."
                draft.notices += (
                    Finding(check=_UNVERIFIED, category=Category.FORMATTING, severity=Severity.MINOR, message=message),
                )
        elif draft.text is None:
            draft.origin, draft.reason = "set_aside", result.text

    def miss(self, draft: Draft, before_term_changed: Result | None) -> None:
        """Until the line is redone, its translation with the old term is better than none."""
        draft.awaited = True
        if before_term_changed:
            draft.rewrite(before_term_changed.text, "model", before_term_changed.run_id)


def _doubt(draft: Draft, text: str | None) -> str | None:
    return draft.unit.markup.doubt(draft.unit.line.text, text or "")


class DirectTranslator(Translator):
    profile_path = BUILT_IN_PROFILES / "translate" / "direct_translator.toml"
