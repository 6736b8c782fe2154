"""What each line of a language ends as, and the sums of that."""

from collections import Counter
from collections.abc import Sequence

from rentl_core.agents.drafts import Unit
from rentl_core.corrections.progress import progress_of
from rentl_core.outcomes import LineOutcome
from rentl_core.state.line_states import details_in
from rentl_core.state.script import ScriptState
from rentl_core.store.rows import LineState
from rentl_schemas.lines import Line
from rentl_schemas.reports import LanguageReport


def outcomes_of(state: ScriptState, occurrences: Sequence[tuple[Line, Unit]], language: str) -> list[LineOutcome]:
    """One for each line of the script that the language needs."""
    rows = state.line_states(language)
    return [
        _outcome(line, rows[unit.index], state.run_id)
        for line, unit in occurrences
        if line.only_languages is None or language in line.only_languages
    ]


def _outcome(line: Line, row: LineState, run_id: str) -> LineOutcome:
    details = details_in(row.details)
    earlier = details.earlier_text if row.run_id == run_id else None
    made_in = None if row.text is None else row.run_id
    return LineOutcome(line, row.text, row.origin, details.findings + details.notices, details.reason, made_in, earlier)


def tally(state: ScriptState, language: str, lines: Sequence[LineOutcome]) -> LanguageReport:
    origins = Counter(outcome.origin for outcome in lines)
    findings = [finding for outcome in lines for finding in outcome.findings]
    details = (details_in(row.details) for row in state.line_states(language) if row.details)
    flagged = [each for each in details if each.was_flagged]
    threshold = state.setup.config.quality.edit_from.rank
    left = sum(any(finding.severity.rank >= threshold for finding in each.findings) for each in flagged)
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
        edits_rejected=sum(each.edit_rejected for each in flagged),
    )
