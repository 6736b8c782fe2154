"""What each line of a language ends as, once every agent's stored work is applied."""

from collections import Counter
from collections.abc import Sequence

from rentl_core.agents.drafts import Draft, Unit
from rentl_core.corrections.progress import progress_of
from rentl_core.outcomes import LineOutcome
from rentl_core.state.script import ScriptState
from rentl_schemas.findings import Severity
from rentl_schemas.lines import Line
from rentl_schemas.reports import LanguageReport


def outcomes_of(state: ScriptState, occurrences: Sequence[tuple[Line, Unit]], language: str) -> list[LineOutcome]:
    """One for each line of the script that the language needs."""
    drafts = state.lines(language).finish()
    return [
        _outcome(state, language, line, drafts[unit.index])
        for line, unit in occurrences
        if line.only_languages is None or language in line.only_languages
    ]


def _outcome(state: ScriptState, language: str, line: Line, draft: Draft) -> LineOutcome:
    findings = draft.findings + draft.notices
    if draft.run_id is None or draft.text is None:
        return LineOutcome(line, draft.text, draft.origin, findings, draft.reason)
    # It was whole when it was stored, but the user may have declared further markup since.
    if faults := draft.unit.markup.faults(line.text, draft.text):
        return LineOutcome(line, None, "set_aside", findings, f"Its stored translation is unsafe. {' '.join(faults)}")
    earlier = _earlier_text(state, language, draft) if draft.run_id == state.run_id else None
    return LineOutcome(line, draft.text, draft.origin, findings, None, draft.run_id, earlier)


def _earlier_text(state: ScriptState, language: str, draft: Draft) -> str | None:
    earlier = [result for result in state.texts_made(draft.unit, language) if result.run_id != state.run_id]
    return max(earlier, key=lambda result: result.run_id).text if earlier else None


def tally(state: ScriptState, language: str, lines: Sequence[LineOutcome]) -> LanguageReport:
    origins = Counter(outcome.origin for outcome in lines)
    findings = [finding for outcome in lines for finding in outcome.findings]
    flagged = [draft for draft in state.lines(language).finish() if draft.was_flagged]
    threshold = state.setup.config.quality.edit_from
    left = sum(has_finding_from(draft, threshold) for draft in flagged)
    progress = progress_of(lines, language)
    return LanguageReport(
        target_language=language,
        lines=len(lines),
        translated=len(lines) - origins["set_aside"] - origins["to_do"],
        human=origins["correction"] + origins["existing"],
        set_aside=origins["set_aside"],
        to_do=origins["to_do"],
        changed_this_run=sum(outcome.run_id == state.run_id for outcome in lines),
        findings_by_severity=dict(Counter(finding.severity for finding in findings)),
        findings_by_category=dict(Counter(finding.category for finding in findings)),
        findings_by_check=dict(Counter(finding.check for finding in findings).most_common()),
        review=progress.whole,
        scene_review=progress.scene_review(),
        edits_fixed=len(flagged) - left,
        edits_left=left,
        edits_rejected=sum(draft.edit_rejected for draft in flagged),
    )


def has_finding_from(draft: Draft, severity: Severity) -> bool:
    return any(finding.severity.rank >= severity.rank for finding in draft.findings)
