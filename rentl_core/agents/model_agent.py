"""Agents that ask a model. One runner serves them all; an agent only says what to ask and what a valid answer is."""

import json
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar

from pydantic import JsonValue

from rentl_core.agents import briefing
from rentl_core.agents.base import Agent, LanguageView
from rentl_core.agents.drafts import Item, Made
from rentl_core.agents.numbered import numbered_entries
from rentl_core.agents.profiles import ONE_LINE_VARIABLES, ROW_VARIABLES, VARIABLE, Profile, packaged_profile
from rentl_core.agents.replies import ReplyShape
from rentl_core.agents.rows import one_line, rows_by_label, written
from rentl_core.agents.setup import Setup
from rentl_core.fingerprints import fingerprint
from rentl_core.llm.base import Answer, Question
from rentl_schemas.config.endpoints import ModelConfig


class Wrong(str):
    """What is wrong with the answer for one line, in words for the model."""

    __slots__ = ()


class Doubt(Wrong):
    """The answer may be right. It earns the line a smaller request that names no fault, and sets nothing aside."""

    __slots__ = ()


class Declined(Wrong):
    """The answer is a refusal."""

    __slots__ = ()


@cache
def display_name(code: str, spelt_in: str = "en") -> str:
    import langcodes

    return langcodes.Language.get(code).display_name(spelt_in)


def language_name(code: str) -> str:
    return f"{display_name(code)} ({code})"


class ModelAgent(Agent):
    costs = True
    profile_path: ClassVar[Path]
    """The TOML profile, for a subclass that is registered by entry point."""
    reply: ClassVar[ReplyShape]
    layout: ClassVar[str]
    """Tells the model how rows are laid out. No profile can change that."""
    task: ClassVar[str]
    """The request's last words. A small model does what it read last, in the language that was named last."""
    remarks_stand_apart: ClassVar[bool] = False
    """Whether speakers and remarks come before all rows. Beside a row, a small model would translate them with it."""
    lines_per_request: ClassVar[int]
    earlier_lines: ClassVar[int] = 0
    later_lines: ClassVar[int] = 0
    takes_plain_models: ClassVar[bool] = False
    """Whether a model that only translates, and follows no instructions, can do its work."""
    uses_phase_layer: ClassVar[bool] = True
    mixes_scenes: ClassVar[bool] = True
    """Whether sparse work from several scenes may share a request."""
    goes_in_order: ClassVar[bool] = False
    """Whether a request waits for the one before it in its scene, even if that leaves a slot idle."""
    reply_share: ClassVar[float]
    """About how many tokens come back for each token of source text."""

    def __init__(self, name: str, setup: Setup, profile: Profile | None = None) -> None:
        super().__init__(name, setup)
        self.profile = profile or packaged_profile(self.profile_path)
        layer = setup.layers.phases.get(self.phase) if self.uses_phase_layer else None
        self._answers_in_target = bool(layer and layer.output_language == "target")
        parts = (setup.layers.root, layer.system.content if layer else "", self.profile.prompts.agent.content)
        self._system = "\n\n---\n\n".join(part for part in parts if part)
        self._user = self.profile.prompts.user_template.content
        self._variables = frozenset(VARIABLE.findall(self._system + self._user))

    @abstractmethod
    def row(self, number: int, item: Item, lines: LanguageView) -> JsonValue: ...

    @abstractmethod
    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], lines: LanguageView) -> list[Made | Wrong]:
        """One for each item. Raises `Unreadable` if nothing in the reply can be trusted."""

    def data_of(self, answer: Answer, items: Sequence[Item]) -> dict[str, JsonValue]:
        if answer.data is not None:
            return answer.data
        is_last_resort = len(items) == 1 and items[0].tries > 0
        return {self.reply.name: numbered_entries(answer.text, len(items), may_be_unnumbered=is_last_resort)}

    @cached_property
    def model(self) -> ModelConfig:
        model = self.setup.config.model_for(self.phase)
        assert model is not None, "teams are built only with a model for each model agent"
        return model

    @cached_property
    def most_lines(self) -> int:
        if self._variables & ONE_LINE_VARIABLES:
            return 1
        execution = self.setup.config.phase(self.phase).execution
        wanted = execution.lines_per_request or self.lines_per_request
        return min(wanted, execution.chunk_size or wanted)

    def recipe(self, language: str) -> int:
        return fingerprint(self.model.model_id, self._system, self._user, self._style_guide(language))

    def question(self, items: Sequence[Item], lines: LanguageView, *, bare: bool = False) -> Question:
        """A `bare` one holds the lines alone, since what else was sent may be what a model refuses or trips over."""
        values = self._values(items, lines, bare)

        def fill(template: str) -> str:
            return VARIABLE.sub(lambda found: values[found[1]](), template)

        def unplaced(title: str, name: str, *placed_by: str) -> str:
            value = values[name]() if self._variables.isdisjoint((name, *placed_by)) else ""
            return f"{title}{value}" if value not in ("", "None") else ""

        system = [
            fill(self._system),
            self._game_facts(),
            unplaced("The story:\n", "game_synopsis"),
            unplaced("The team's style guide, which overrides the advice above:\n", "style_guide"),
            self.layout,
        ]
        user = [
            # Far from the order, or a small model translates it in place of the row.
            unplaced("An earlier answer was not accepted. Avoid its faults:\n", "alignment_feedback"),
            unplaced("Characters:\n", "characters"),
            unplaced("Glossary:\n", "glossary_terms"),
            fill(self._user),
            unplaced("", "lines", *ROW_VARIABLES),
            self.instruction(lines),
            self._last_words(items, lines.language),
        ]
        return Question(
            system="\n\n".join(filter(None, system)),
            user="\n\n".join(filter(None, user)),
            reply_name=self.reply.name,
            reply_schema=self.reply.schema,
        )

    def expected_question(self, items: Sequence[Item], lines: LanguageView) -> Question:
        """For a plan, which has to do without the answers to earlier requests."""
        return self.question(items, lines)

    def instruction(self, lines: LanguageView) -> str:
        """What a person asks of these rows. It is in no fingerprint, so later runs keep the result."""
        return ""

    def _style_guide(self, language: str) -> str:
        return self.setup.knowledge.style_guides.get(language, "")

    def _game_name(self) -> str:
        return self.setup.config.project.game_name or self.setup.config.project.project_name

    def _game_facts(self) -> str:
        if not self.profile.tools.allowed:
            return ""
        config = self.setup.config
        facts: JsonValue = {
            "game_name": self._game_name(),
            "source_language": config.source_language,
            "target_languages": [*config.target_languages],
        }
        answer = json.dumps(facts, ensure_ascii=False, separators=(",", ":"))
        return f"There is no need to call get_game_info. Its answer is: {answer}"

    def _last_words(self, items: Sequence[Item], language: str) -> str:
        config = self.setup.config
        language = language or (config.target_languages[0] if self._answers_in_target else config.source_language)
        rows = f"rows 1-{len(items)}" if len(items) > 1 else "row 1"
        task = self.task.format(rows=rows, language=language_name(language))
        return f"{task}\nReply with JSON on one line, like {self.reply.example}" if self.reply.schema else task

    def _rows(self, items: Sequence[Item], lines: LanguageView, bare: bool) -> str:
        background: list[str] = []
        if self.works_on_script and not bare:
            background += briefing.scenes(items)
            background += briefing.neighbours(items, lines, self.earlier_lines, self.later_lines)
            background += briefing.speakers(items) if self.remarks_stand_apart else ()
        rows: list[str] = []
        for number, item in enumerate(items, 1):
            row = written(number, self.row(number, item, lines), with_speaker=not self.remarks_stand_apart)
            rows += row.lines
            if self.remarks_stand_apart:
                background += (f"Row {number}, {remark}" for remark in row.remarks)
            else:
                rows += (f"   {remark}" for remark in row.remarks)
        return "\n".join(["Background:", *background, "", "Rows:", *rows] if background else ["Rows:", *rows])

    def _values(self, items: Sequence[Item], lines: LanguageView, bare: bool) -> dict[str, Callable[[], str]]:
        config, first = self.setup.config, items[0].draft
        targets = [lines.language] if lines.language else config.target_languages
        masked = cache(lambda: first.unit.markup.mask_for(first.unit.line.text, lines.language))

        def context(text: Callable[[], str]) -> Callable[[], str]:
            return (lambda: "") if bare else text

        return {
            **dict.fromkeys(ROW_VARIABLES, lambda: self._rows(items, lines, bare)),
            "game_name": self._game_name,
            "game_synopsis": context(lambda: self.setup.knowledge.synopsis),
            "source_lang": lambda: config.source_language,
            "target_lang": lambda: ", ".join(targets),
            "source_language": lambda: language_name(config.source_language),
            "target_language": lambda: ", ".join(map(language_name, targets)),
            "style_guide": lambda: self._style_guide(lines.language),
            "characters": context(lambda: briefing.characters(items, lines)),
            "glossary_terms": lambda: briefing.glossary(items),
            "scene_id": lambda: _joined([item.unit.line.scene_id for item in items], ", "),
            "scene_summary": context(lambda: _joined([item.unit.summary for item in items])),
            "pretranslation_notes": context(lambda: _joined([note for item in items for note in item.unit.notes])),
            "line_count": lambda: str(len(items)),
            "line_id": lambda: "1",
            "source_text": lambda: masked().text,
            "translated_text": lambda: first.unit.markup.mask_like(first.text or "", masked()),
            "qa_issues": lambda: _joined([f"- [{f.severity}/{f.category}] {f.message}" for f in first.findings]),
            "alignment_feedback": lambda: _feedback(items),
        }


def _joined(texts: Sequence[str | None], separator: str = "\n") -> str:
    return separator.join(dict.fromkeys(text for text in texts if text))


def _feedback(items: Sequence[Item]) -> str:
    rows = rows_by_label([None if isinstance(item.fault, Doubt) else item.fault for item in items])
    return "\n".join(f"- {one_line(fault)} (row {numbers})" for fault, numbers in rows.items()) or "None"
