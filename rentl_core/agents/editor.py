"""Edit agents that ask a model. An edit is kept only if it stays near its line, and the checks get no worse."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from pydantic import JsonValue

from rentl_core.agents.base import LanguageView
from rentl_core.agents.checker import is_no_worse, subject_of
from rentl_core.agents.cleaning import game_text
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.drift import drift
from rentl_core.agents.model_agent import ModelAgent, Wrong
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.replies import EntryList, TextEntry
from rentl_core.agents.rows import row_of
from rentl_core.checks.answers import is_for_people, rules_out
from rentl_core.checks.suite import CheckSuite
from rentl_core.fingerprints import fingerprint
from rentl_core.markup.base import BrokenMarkup
from rentl_core.store.rows import Outcome, Result
from rentl_schemas.findings import Finding
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason

_EDITS = EntryList("edits", TextEntry)
_IMPROVED = '{"improved":true}'
_REDONE = (Reason.OUTDATED, Reason.SET_ASIDE)
_UNCHANGED = "The editor left the line as it was."


class Editor(ModelAgent):
    phase = Phase.EDIT
    reply = _EDITS.shape
    layout = (
        "A row is a number, the speaker in square brackets if there is one, and the source. "
        "Its translation follows after =>, and then its findings. "
        "<1>, <2> stand for the game's tags: keep each of the source's once. <br> is a line break."
    )
    task = (
        "Correct the translation of {rows}. Reply with one numbered row for each, "
        "holding only the whole corrected text in {language}."
    )
    lines_per_request = 12
    earlier_lines = 1
    reply_share = 1.0

    @cached_property
    def _suite(self) -> CheckSuite:
        return CheckSuite(self.setup.checks)

    def _to_mend(self, draft: Draft) -> list[Finding]:
        threshold = self.setup.config.quality.edit_from.rank
        return [
            finding for finding in draft.findings if finding.severity.rank >= threshold and not is_for_people(finding)
        ]

    def prepare(self, lines: LanguageView) -> None:
        self._stored = lines.results(self.result_kind).by_key

    def input_fingerprint(self, draft: Draft) -> int | None:
        if not (draft.check_findings or draft.other_findings) or not draft.is_machine_made:
            return None
        if draft.settled_by == self.name or not (findings := self._to_mend(draft)):
            return None
        # Checks go by id, so that rewording a check's message does not make anyone pay again.
        names = {finding.check if finding in draft.check_findings else finding.message for finding in findings}
        input_fingerprint = fingerprint(draft.unit.fingerprint, draft.text, *sorted(names))
        stored = {result.input_fingerprint for result in self._stored.get(draft.unit.key, ())}
        if not stored or input_fingerprint in stored:
            return input_fingerprint
        # An edit of this very text still serves when a check has stopped objecting to it.
        wider = (sorted(names | {spec.id}) for spec in self.setup.checks.checks)
        fingerprints = (fingerprint(draft.unit.fingerprint, draft.text, *each) for each in wider)
        return next((each for each in fingerprints if each in stored), input_fingerprint)

    def reconsider(self, items: list[Item], lines: LanguageView) -> list[Item]:
        """A critic that has yet to see the line may add findings, and the edit would be paid for twice."""
        if lines.state.redo_for(self.phase) == "all":
            return items
        return [item for item in items if not item.draft.unreviewed or item.reason in _REDONE]

    def row(self, number: int, item: Item, lines: LanguageView) -> JsonValue:
        findings: JsonValue = [finding.message for finding in self._to_mend(item.draft)]
        return row_of(number, item.draft, lines.language, translated=True, findings=findings)

    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], lines: LanguageView) -> list[Made | Wrong]:
        answers = enumerate(zip(items, _EDITS.by_line(data, len(items)), strict=True), 1)
        return [self._judge(entries, number, item, lines) for number, (item, entries) in answers]

    def _judge(self, entries: list[TextEntry] | None, number: int, item: Item, lines: LanguageView) -> Made | Wrong:
        draft = item.draft
        try:
            text = game_text(entries, number, item, lines)
        except BrokenMarkup as fault:
            return Wrong(fault)
        if text == draft.text:
            return Made(_UNCHANGED, outcome=Outcome.REJECTED)
        before, after = (self._suite.inspect(subject_of(draft, each or "", lines)) for each in (draft.text, text))
        faults = [finding.message for finding in after if rules_out(finding)]
        if not is_no_worse(after, before):
            faults = [finding.message for finding in after if finding not in before]
        if why := " ".join(faults) or drift(text, draft, lines):
            return Made(f"The edit {text!r} was worse. {why}", outcome=Outcome.REJECTED)
        return Made(text, None if is_no_worse(before, after) else _IMPROVED)

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        draft.was_flagged = True
        if result.outcome == Outcome.DONE:
            mended = self._to_mend(draft)
            draft.rewrite(result.text, "edited", result.run_id)
            draft.other_findings = tuple(finding for finding in draft.other_findings if finding not in mended)
        else:
            draft.edit_rejected |= result.text != _UNCHANGED
        if result.data != _IMPROVED:
            draft.settled_by = self.name

    def miss(self, draft: Draft, before_term_changed: Result | None) -> None:
        draft.was_flagged, draft.settled_by = True, self.name


class BasicEditor(Editor):
    profile_path = BUILT_IN_PROFILES / "edit" / "basic_editor.toml"
