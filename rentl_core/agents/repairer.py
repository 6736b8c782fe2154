"""`safe_repairs`: mends spacing and markup without a model, so that the editor is not paid for it."""

from collections.abc import Sequence

from rentl_core.agents.base import LanguageView
from rentl_core.agents.checker import Checker, is_no_worse, subject_of
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.local import FreeAgent
from rentl_core.checks.repairs import repair
from rentl_core.checks.suite import CheckSuite
from rentl_core.fingerprints import fingerprint
from rentl_core.store.rows import Result
from rentl_schemas.phases import Phase


class Repairer(FreeAgent):
    """Mends spacing, markup and look-alike punctuation in flagged lines, where only one mend is possible."""

    phase = Phase.EDIT

    def recipe(self, language: str) -> int:
        return Checker(self.name, self.setup).recipe(language)

    def input_fingerprint(self, draft: Draft) -> int | None:
        if not draft.check_findings or not draft.is_machine_made:
            return None
        return fingerprint(draft.unit.fingerprint, draft.text, *(finding.message for finding in draft.check_findings))

    def make(self, items: Sequence[Item], lines: LanguageView) -> list[Made]:
        suite = CheckSuite(self.setup.checks)
        made: list[Made] = []
        for draft in (item.draft for item in items):
            mended = repair(subject_of(draft, draft.text or "", lines), suite)
            is_safe = mended != draft.text and not draft.unit.markup.faults(draft.unit.line.text, mended)
            is_better = is_safe and is_no_worse(suite.inspect(subject_of(draft, mended, lines)), draft.check_findings)
            made.append(Made(mended if is_better else None))
        return made

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        if result.text is not None:
            draft.rewrite(result.text, "edited", result.run_id)
            draft.was_flagged = True
