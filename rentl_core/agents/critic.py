"""QA agents that ask a model."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator, JsonValue

from rentl_core.agents.base import FINDINGS, LanguageView
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.model_agent import ModelAgent, Wrong
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.replies import Entry, EntryList, storable
from rentl_core.agents.rows import row_of
from rentl_core.store.rows import Result
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.phases import Phase


def _minor_or_major(word: object) -> str:
    return "minor" if str(word).lower() in ("minor", "low", "info") else "major"


class _Review(Entry):
    rule: str = ""
    explanation: str
    severity: Annotated[Literal["minor", "major"], BeforeValidator(_minor_or_major)] = "major"


_REVIEWS = EntryList("reviews", _Review, '{"id":1,"rule":"...","explanation":"...","severity":"major"}')


class Critic(ModelAgent):
    phase = Phase.QA
    reply = _REVIEWS.shape
    layout = (
        "A row is a number, the speaker in square brackets if there is one, and the source. "
        "Its translation follows after =>. <1>, <2> stand for the game's tags."
    )
    task = "Review the translation of {rows} into {language}. List only the rows with a fault; the list may be empty."
    lines_per_request = 48
    earlier_lines = 2
    reply_share = 0.15

    def input_fingerprint(self, draft: Draft) -> int | None:
        return draft.text_fingerprint if draft.is_machine_made else None

    def row(self, number: int, item: Item, lines: LanguageView) -> JsonValue:
        reported: JsonValue = [finding.message for finding in item.draft.findings]
        return row_of(number, item.draft, lines.language, translated=True, tags=None, already_reported=reported)

    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], lines: LanguageView) -> list[Made | Wrong]:
        return [self._made(reviews) for reviews in _REVIEWS.by_line(data, len(items))]

    def _made(self, reviews: list[_Review] | None) -> Made | Wrong:
        if reviews is None:
            return Wrong('Its entry needs an "explanation".')
        findings = tuple(
            Finding(
                check=self.name,
                category=Category.STYLE,
                severity=Severity(review.severity),
                message=storable(review.explanation),
                metadata={"rule_violated": storable(review.rule)},
            )
            for review in reviews
            if review.explanation.strip()
        )
        return Made(data=FINDINGS.dump_json(findings).decode() if findings else None)

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        if result.data:
            draft.other_findings += FINDINGS.validate_json(result.data)

    def miss(self, draft: Draft, before_term_changed: Result | None) -> None:
        draft.unreviewed = True


class StyleGuideCritic(Critic):
    profile_path = BUILT_IN_PROFILES / "qa" / "style_guide_critic.toml"
