"""Translating a line at a time. Given several rows, a small model mixes their words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from pydantic import JsonValue

from rentl_core.agents import briefing
from rentl_core.agents.base import LanguageView
from rentl_core.agents.cleaning import words_of
from rentl_core.agents.drafts import Item, Unit
from rentl_core.agents.model_agent import display_name
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.rows import one_line, written
from rentl_core.agents.translator import Translator
from rentl_core.llm.base import Answer, Exchange, Question
from rentl_core.llm.pricing import estimate_tokens
from rentl_schemas.lines import LineKind

_FEWEST_EARLIER_LINES, _LINES_DROPPED_AT_ONCE = 4, 12
_MOST_EARLIER_TOKENS = 1_200
_COLON = re.compile("[:：]")


class ConversationTranslator(Translator):
    """The scene's earlier lines are earlier turns of the chat, which a local server has read already."""

    # It names no tag: a small model that is shown <1> here writes it into lines that have none.
    layout = "Reply with the translation of the line only."
    goes_in_order = True

    @cached_property
    def most_lines(self) -> int:
        return 1

    def question(self, items: Sequence[Item], lines: LanguageView, *, bare: bool = False) -> Question:
        [item] = items
        asked = super().question(items, lines, bare=bare)
        # An earlier turn may be what led to a wrong answer.
        return asked if bare or item.tries else _after(self._exchanges(item.unit, lines), asked)

    def expected_question(self, items: Sequence[Item], lines: LanguageView) -> Question:
        return _after(self._exchanges(items[0].unit, lines, fills_gaps=True), super().question(items, lines))

    def data_of(self, answer: Answer, items: Sequence[Item]) -> dict[str, JsonValue]:
        if answer.data is not None:
            return answer.data
        return {self.reply.name: [{"id": 1, "text": self._without_labels(answer.text.strip(), items[0].unit)}]}

    def _without_labels(self, reply: str, unit: Unit) -> str:
        """Only those before the answer. A later one starts a turn that the model made up."""
        if not (label := self._label.match(reply)):
            return reply
        rest = reply[label.end() :]
        first, _, later = rest.partition("\n")
        if words_of(first) == words_of(one_line(unit.markup.mask(unit.line.text).text)):
            rest = later[label.end() :] if (label := self._label.match(later)) else rest
        return rest if len(_COLON.findall(rest)) >= len(_COLON.findall(unit.plain)) else reply

    @cached_property
    def _label(self) -> re.Pattern[str]:
        """A model may repeat the request or its last word before it answers, and may translate that too."""
        languages = [self.setup.config.source_language, *self.setup.config.target_languages]
        names = {display_name(language, spelt_in) for language in languages for spelt_in in ("en", *languages)}
        return re.compile(rf"(?:\(.*\)\n+)*\s*(?:{'|'.join(map(re.escape, names))})\s?[:：]", re.IGNORECASE)

    def _rows(self, items: Sequence[Item], lines: LanguageView, bare: bool) -> str:
        """Only what is known about the line. The line itself comes last."""
        [item] = items
        unit, row = item.unit, written(1, self.row(1, item, lines), with_speaker=False)
        summary = None if bare else unit.summary
        marks = dict.fromkeys(re.findall(r"<(?:\d+|br)>", row.lines[0]))
        remarks = [
            summary and f"scene: {one_line(summary)}",
            unit.line.kind is LineKind.INTERFACE and "kind: interface text",
            *row.remarks,
            marks and f"keep these marks in the translation: {' '.join(marks)}",
        ]
        return "\n".join([*([] if bare else _speaker(unit)), *(f"({remark})" for remark in remarks if remark)])

    def _last_words(self, items: Sequence[Item], language: str) -> str:
        return self._request_for(items[0].unit, language)

    def _request_for(self, unit: Unit, language: str) -> str:
        text = one_line(unit.markup.mask_for(unit.line.text, language).text)
        return f"{display_name(self.setup.config.source_language)}: {text}\n{display_name(language)}:"

    def _exchanges(self, unit: Unit, lines: LanguageView, *, fills_gaps: bool = False) -> Iterator[Exchange]:
        """With `fills_gaps`, a line's source stands in for a translation that it has yet to get."""
        if not unit.is_spoken:
            return
        # Whenever the first turn changes, the server has to read them all again.
        first = (unit.index - _FEWEST_EARLIER_LINES) // _LINES_DROPPED_AT_ONCE * _LINES_DROPPED_AT_ONCE
        for draft in briefing.of_its_scene(unit, lines.drafts[max(0, first) : unit.index]):
            earlier = draft.unit
            if text := briefing.translation_to_show(draft) or (fills_gaps and earlier.line.text):
                masked = earlier.markup.mask_for(earlier.line.text, lines.language)
                yield Exchange(
                    user="\n\n".join([*_speaker(earlier), self._request_for(earlier, lines.language)]),
                    assistant=one_line(earlier.markup.mask_like(text, masked), masked.text),
                )


def _after(earlier: Iterable[Exchange], question: Question) -> Question:
    turns = tuple(earlier)
    tokens_from_the_end = accumulate(estimate_tokens(each.user + each.assistant) for each in reversed(turns))
    dropped = sum(tokens > _MOST_EARLIER_TOKENS for tokens in tokens_from_the_end)
    return question.model_copy(update={"earlier": turns[dropped:]})


def _speaker(unit: Unit) -> list[str]:
    return [f"(speaker: {one_line(unit.line.speaker)})"] if unit.line.speaker else []


class LineTranslator(ConversationTranslator):
    profile_path = BUILT_IN_PROFILES / "translate" / "line_translator.toml"
