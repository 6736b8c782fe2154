"""Turns the fixes, approvals and comments in a sheet into entries of the corrections file."""

from collections import Counter
from pathlib import Path

from rentl_core.corrections.filing import Author, Decisions
from rentl_core.corrections.reading import corrections_path
from rentl_core.findings import OUTDATED, signature
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.cells import digest, gist
from rentl_core.review.fixes import Fix, Fixes
from rentl_core.review.locating import Locator
from rentl_core.review.reading import read_sheet
from rentl_core.review.repeats import Repeats
from rentl_core.review.session import reviewing
from rentl_schemas.review import SheetImport


def import_sheet(
    project: Project,
    path: Path,
    language: str | None,
    *,
    dry_run: bool = False,
    by: str | None = None,
    overrule: bool = False,
) -> SheetImport:
    """Blocking. Imports the good rows and reports the others. The sheet is only read.

    With `overrule`, a fix replaces even a correction that its row did not show.
    """
    sheet = read_sheet(project, path, language)
    author = Author.of(project, by, _label(project, path))
    with reviewing(project, sheet.language, author, dry_run=dry_run) as (decisions, orphans, shares_repeats):
        outcomes = decisions.outcomes
        located = Locator([outcome.line for outcome in outcomes], decisions.equal).locate(sheet.rows)
        fixes = Fixes(sheet, path.name, located, outcomes, project.config.project.formats.markup_patterns)
        counts = Counter[str]()
        repeats = Repeats(outcomes, decisions.equal.indexes if shares_repeats else ())
        for index, fix in sorted(fixes.by_index.items()):
            counts.update(taken := _take(decisions, index, fix, fixes, author, overrule=overrule))
            is_taken = bool({"added", "replaced"} & {*taken}) or (
                "unchanged" in taken and _has_seen(outcomes[index], fix)
            )
            for other in repeats.of(index) if is_taken and fix.row.key and fix.row.key.has_repeats else ():
                if other not in fixes.by_index:
                    counts.update(_correct(decisions, other, fix))
        counts["comments"] += sum(decisions.comment(index, comment) for index, comment in fixes.comments)
    return SheetImport(
        target_language=sheet.language,
        corrections_path=str(corrections_path(project, sheet.language)),
        dry_run=dry_run,
        added=counts["added"],
        replaced=counts["replaced"],
        unchanged=counts["unchanged"],
        approved=counts["approved"],
        comments=counts["comments"],
        left_out=sorted(fixes.left_out, key=lambda problem: problem.row or 0),
        notes=fixes.notes,
        orphans=[*orphans],
    )


def _label(project: Project, path: Path) -> str:
    """With its folder, since two reviewers' copies have one name; but without this machine's whole path."""
    path = path.resolve()
    return path.relative_to(
        project.workspace if path.is_relative_to(project.workspace) else path.parent.parent
    ).as_posix()


def _take(decisions: Decisions, index: int, fix: Fix, fixes: Fixes, author: Author, *, overrule: bool) -> list[str]:
    """Returns what it counts as."""
    outcome, used = decisions.outcomes[index], decisions.outcomes[index].decision
    is_outdated = any(finding.check == OUTDATED for finding in outcome.findings)
    has_seen = is_outdated or _has_seen(outcome, fix)  # A fix for the present source beats one for an earlier.
    if used and not has_seen and used.text == fix.text:  # It must not settle a conflict that it knows nothing of.
        return ["unchanged", *(["comments"] if fix.comment and decisions.comment(index, fix.comment) else [])]
    if used and not has_seen:
        # A reviewer may mend their sheet and hand it in again.
        if overrule or (used.via, used.by) == (author.via, author.name):
            fixes.note(fix.row, f"It replaces a correction that the row did not show: “{used.text}”")
        elif fix.text in used.replaces:
            fixes.note(fix.row, f"It is passed over, since it was changed{signature(used)} to “{used.text}”.")
            return ["comments"] if fix.comment and decisions.comment(index, fix.comment) else []
        elif used.kind == "approval":
            fixes.note(fix.row, f"It replaces “{used.text}”, which was approved{signature(used)}.")
        else:
            decisions.dispute(index, fix.text, fix.comment)
            why = f"The row did not show the correction “{used.text}”{signature(used)}."
            fixes.leave_out(fix.row, fix.text, "conflict", f"{why} That stays in use, and the line is flagged.")
            return []
    return _correct(decisions, index, fix)


def _correct(decisions: Decisions, index: int, fix: Fix) -> list[str]:
    if not decisions.correct(index, fix.text, fix.comment):
        return ["unchanged"]
    counts = ["replaced" if decisions.changes[-1].removed else "added"]
    return counts + ["approved"] * (fix.text == decisions.outcomes[index].text) + ["comments"] * bool(fix.comment)


def _has_seen(outcome: LineOutcome, fix: Fix) -> bool:
    """Whether the reviewer had the line's present text before them."""
    row, present = fix.row, gist(outcome.text or "")
    if row.key:
        return row.key.translation == digest(present)
    return row.fix is not None and gist(row.translation or "") == present
