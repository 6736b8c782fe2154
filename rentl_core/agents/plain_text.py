"""Translators for models that take one fixed prompt and answer with bare text, such as Sakura and Hunyuan."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import JsonValue

from rentl_core.agents.base import LanguageView
from rentl_core.agents.briefing import terms_in
from rentl_core.agents.drafts import Item
from rentl_core.agents.model_agent import display_name
from rentl_core.agents.profiles import BUILT_IN_PROFILES, ROW_VARIABLES, VARIABLE
from rentl_core.agents.rows import one_line
from rentl_core.agents.translator import Translator
from rentl_core.llm.base import Answer, Question
from rentl_core.llm.errors import Unreadable


class PlainTextTranslator(Translator):
    """Sends its profile's two texts and nothing else. Only the number of lines in the reply ties them to the rows."""

    @cached_property
    def most_lines(self) -> int:
        settings = self.profile.plain_text
        own = self.setup.config.phase(self.phase).execution.lines_per_request
        return min(super().most_lines, own or (settings.lines_per_request if settings else 1))

    def question(self, items: Sequence[Item], lines: LanguageView, *, bare: bool = False) -> Question:
        asked = super().question(items, lines, bare=bare)
        assert asked.plain is not None
        texts = list(asked.plain.texts.values())
        terms = [
            f"{t.term}->{t.translation}{f' #{t.note}' if t.note else ''}" for t in terms_in(items) if t.translation
        ]
        values = self._values(items, lines, bare) | {
            **dict.fromkeys(ROW_VARIABLES, lambda: "\n".join(map(one_line, texts)) if len(texts) > 1 else texts[0]),
            "glossary_terms": lambda: "\n".join(map(one_line, terms)),
            "source_language": lambda: display_name(self.setup.config.source_language),
            "target_language": lambda: display_name(lines.language),
        }
        system, user = (
            VARIABLE.sub(lambda found: values[found[1]](), template.content).strip()
            for template in (self.profile.prompts.agent, self.profile.prompts.user_template)
        )
        settings = self.profile.plain_text
        sampling = settings.model_dump(exclude={"lines_per_request"}, exclude_none=True) if settings else {}
        return asked.model_copy(update={"system": system, "user": user, "sampling": sampling})

    def data_of(self, answer: Answer, items: Sequence[Item]) -> dict[str, JsonValue]:
        if answer.data is not None:
            return answer.data
        texts = [line for line in answer.text.split("\n") if line.strip()] if len(items) > 1 else [answer.text]
        if len(texts) != len(items):
            raise Unreadable(f"The reply has {len(texts)} lines for {len(items)}.")
        return {self.reply.name: [{"id": number, "text": text} for number, text in enumerate(texts, 1)]}


class SakuraTranslator(PlainTextTranslator):
    profile_path = BUILT_IN_PROFILES / "translate" / "sakura_translator.toml"


class HunyuanTranslator(PlainTextTranslator):
    profile_path = BUILT_IN_PROFILES / "translate" / "hunyuan_translator.toml"
