"""Approvals: a person has read the line, and its text stays."""

from collections.abc import Sequence

from rentl_core.corrections.filing import Author
from rentl_core.findings import NEED_REVIEW
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.fixes import fault_in
from rentl_core.review.languages import chosen_language
from rentl_core.review.repeats import Repeats
from rentl_core.review.selecting import Selection, selected
from rentl_core.review.session import reviewing
from rentl_schemas.review import Approved, LeftAlone


def approve(
    project: Project,
    language: str | None,
    selection: Selection,
    *,
    comment: str | None = None,
    by: str | None = None,
    dry_run: bool = False,
) -> Approved:
    """Blocks. An open question about a line is settled only if the line is named."""
    language, tags = chosen_language(project, language), project.config.project.formats.markup_patterns
    left_alone: list[LeftAlone] = []
    with reviewing(project, language, Author.of(project, by), dry_run=dry_run) as (decisions, _, shares_repeats):
        chosen = decisions.once_each(selected(decisions.outcomes, selection))
        chosen = [index for index in chosen if selection.lines or decisions.outcomes[index].origin != "copied"]
        if shares_repeats:
            chosen = Repeats(decisions.outcomes, decisions.equal.indexes).added_to(chosen)
        for index in chosen:
            outcome = decisions.outcomes[index]
            if reason := _objection(outcome, tags, is_named=bool(selection.lines)):
                left_alone.append(LeftAlone(line_id=outcome.line.line_id, reason=reason))
            elif outcome.state not in ("approved", "corrected") or (comment and selection.lines):
                decisions.correct(index, outcome.text or "", comment)
    approved = len(decisions.changes)
    return Approved(
        target_language=language,
        dry_run=dry_run,
        approved=approved,
        already_reviewed=len(chosen) - approved - len(left_alone),
        left_alone=left_alone,
    )


def _objection(outcome: LineOutcome, tags: Sequence[str], *, is_named: bool) -> str | None:
    if outcome.text is None:
        return "It has no translation."
    if fault := fault_in(outcome.line, outcome.text, tags):
        return fault[1]
    questions = [finding.message for finding in outcome.findings if finding.check in NEED_REVIEW]
    return f"To settle this, name the line with --line. {questions[0]}" if questions and not is_named else None
