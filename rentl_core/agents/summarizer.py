"""Context agents: a summary for each scene."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby

from pydantic import JsonValue, ValidationError

from rentl_core.agents.base import LanguageView
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.model_agent import ModelAgent, Wrong
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.replies import ReplyShape, object_schema, storable
from rentl_core.batching import evenly
from rentl_core.fingerprints import fingerprint
from rentl_core.indexed_script import IndexedScript
from rentl_core.llm.errors import Unreadable
from rentl_core.store.rows import Outcome, Result
from rentl_schemas.base import Record, Reply
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason

_FEWEST_LINES = 3
_CHANGED_SHARE = 1 / 5
_LONGEST_SUMMARY = 1_200


class _Summary(Reply):
    summary: str
    characters: list[str] = []


class _Passage(Record):
    """Stored with every line of a passage. The first line's result also holds the summary, as its text."""

    passage: str
    characters: list[str] = []


class Summarizer(ModelAgent):
    """Results are kept per line, so a summary survives its scene's renaming, and small changes to it."""

    phase = Phase.CONTEXT
    reply = ReplyShape("summary", '{"summary":"...","characters":["..."]}', object_schema(_Summary))
    layout = "A row is a number, the speaker in square brackets, and the text. A row with no speaker is narration."
    task = "Sum up {rows}. Write in {language}."
    lines_per_request = 150
    reply_share = 0.1
    mixes_scenes = False

    @cached_property
    def _summaries(self) -> dict[str, str | None]:
        """By passage, which is a fingerprint of its summary."""
        return {}

    def prepare(self, lines: LanguageView) -> None:
        self._earlier = {draft.unit.index: draft.unit.summary for draft in lines.in_window if draft.unit.summary}
        self._by_data: dict[str, str | None] = {}
        self._has_read_all = False

    def input_fingerprint(self, draft: Draft) -> int | None:
        return draft.unit.fingerprint if draft.unit.is_spoken and draft.unit.has_words else None

    def reconsider(self, items: list[Item], lines: LanguageView) -> list[Item]:
        due = {item.draft: item for item in items}
        chosen: list[Item] = []
        drafts = lines.drafts
        for indexes in self._passages(lines.state.script, {item.unit.index for item in items}):
            passage = [drafts[index] for index in indexes]
            own = [due[draft] for draft in passage if draft in due]
            if own and self._needs_summary(passage, own, lines):
                shown = (draft for draft in passage if draft in due or not draft.unit.kept_apart)
                chosen += (due.get(draft) or Item(draft, draft.unit.fingerprint, own[0].reason) for draft in shown)
        for item in chosen:
            item.unit.summary = self._earlier.get(item.unit.index)  # Not the stale one that it is about to replace.
        return chosen

    def _needs_summary(self, passage: Sequence[Draft], due: Sequence[Item], lines: LanguageView) -> bool:
        if len(passage) < _FEWEST_LINES:
            return False
        if any(item.reason not in (Reason.NEW, Reason.CHANGED) for item in due):
            return True
        stored = lines.results(self.result_kind)
        unseen = sum(stored.latest(draft.unit.key, draft.unit.fingerprint, 0) is None for draft in passage)
        return unseen >= _CHANGED_SHARE * len(passage)

    def _passages(self, script: IndexedScript, wanted: set[int]) -> Iterator[Sequence[int]]:
        """Those of the scenes that hold a wanted line. Another scene's "……" does not cut one in two."""
        if not wanted:
            return
        traits, first, last = script.traits, min(wanted), max(wanted)

        def told(indexes: range) -> Iterator[int]:
            return (index for index in indexes if traits[index].is_spoken and traits[index].has_words)

        # Not from the script's start, which every window of a large game would go through again.
        earlier = (index for index in told(range(first, -1, -1)) if traits[index].scene_id != traits[first].scene_id)
        start = next(earlier, -1) + 1
        for _, group in groupby(told(range(start, len(traits))), lambda index: traits[index].scene_id):
            if (indexes := list(group))[0] > last:
                return
            if not wanted.isdisjoint(indexes):
                yield from evenly(indexes, self.most_lines)

    def row(self, number: int, item: Item, lines: LanguageView) -> JsonValue:
        return [item.unit.line.speaker or "", item.unit.plain]

    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], lines: LanguageView) -> list[Made | Wrong]:
        try:
            answer = _Summary.model_validate(data)
        except ValidationError:
            raise Unreadable('The reply needs a "summary" that is text, and a list of "characters".') from None
        summary = storable(answer.summary).strip()
        if not summary or len(summary) > _LONGEST_SUMMARY:
            raise Unreadable("The summary must be two or three sentences.")
        passage = f"{fingerprint(summary) % 2**64:x}"
        self._summaries[passage] = summary
        first = _Passage(passage=passage, characters=[storable(name) for name in answer.characters])
        rest = Made(data=_Passage(passage=passage).model_dump_json(exclude_unset=True))
        return [Made(summary, first.model_dump_json()), *[rest] * (len(items) - 1)]

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        if result.outcome != Outcome.DONE or not result.data:
            return
        if result.data not in self._by_data:
            passage = _Passage.model_validate_json(result.data).passage
            self._by_data[result.data] = result.text or self._summary_of(passage, lines)
            self._summaries[passage] = self._by_data[result.data]
        # A later summarizer is shown the earlier one's summary, and replaces it.
        draft.unit.summary = self._by_data[result.data]

    def _summary_of(self, passage: str, lines: LanguageView) -> str | None:
        """The line whose result holds it may lie outside the window, or have left the script."""
        if not (self._summaries.get(passage) or self._has_read_all):
            self._has_read_all = True
            for result in (result for result in lines.texts_of_all_lines(self.result_kind) if result.data):
                self._summaries[_Passage.model_validate_json(result.data or "").passage] = result.text
        return self._summaries.get(passage)


class SceneSummarizer(Summarizer):
    profile_path = BUILT_IN_PROFILES / "context" / "scene_summarizer.toml"
