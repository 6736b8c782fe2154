"""How a run went, for people."""

from pathlib import Path

from rich.console import Console

from rentl_cli.output import say
from rentl_cli.views.steps import print_steps, short_id
from rentl_core.project import Project
from rentl_core.runs.paths import RunPaths
from rentl_schemas.reports import LanguageReport, RunReport
from rentl_schemas.review import SceneReview

_LINES_SHOWN = 10
_SCENES_SHOWN = 5


def short_path(path: str | Path) -> str:
    """From the current folder, where that is shorter."""
    whole = Path(path)
    return str(whole.relative_to(Path.cwd())) if whole.is_relative_to(Path.cwd()) else str(whole)


def print_summary(out: Console, project: Project, report: RunReport) -> None:
    print_steps(out, report)
    if report.script:
        say(out, "Script", str(report.script))
    for language in report.languages:
        _print_counts(out, language)
    print_set_aside(out, report, _LINES_SHOWN)
    for warning in report.warnings:
        say(out, "Warning", warning, "yellow")
    # Pruned and killed runs have none.
    if (page := Path(report.html_report or RunPaths.of(project, report.run_id).report)).exists():
        say(out, "Report", short_path(page))
    if report.status == "failed" or report.needs_attention:
        say(out, "Details", f"rentl inspect {short_id(report.run_id)}")
    if report.needs_attention and not report.error:
        say(out, "Needs attention", report.message, "bold yellow")


def print_set_aside(out: Console, report: RunReport, most: int) -> None:
    for line in report.set_aside[:most]:
        say(out, "Set aside", f"{line.line_id} ({line.target_language}): {line.reason}", "yellow")
    if (unlisted := sum(language.set_aside for language in report.languages) - most) > 0:
        out.print(f"  and {unlisted:,} more, which the report lists")


def _print_counts(out: Console, language: LanguageReport) -> None:
    counts = {
        "by people": language.human,
        "in this run": language.changed_this_run,
        "set aside": language.set_aside,
        "to do": language.to_do,
    }
    details = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    translated = f"{language.translated:,} of {language.lines:,} lines translated"
    say(out, language.target_language, f"{translated} ({details})" if details else translated)
    if language.edits_fixed or language.edits_left:
        edits = f"{language.edits_fixed:,} fixed, {language.edits_left:,} left, {language.edits_rejected:,} rejected"
        say(out, "  Edits", edits, "dim")
    if ranked := sorted(language.findings_by_severity.items(), key=lambda pair: -pair[0].rank):
        say(out, "  Findings", ", ".join(f"{count:,} {severity}" for severity, count in ranked), "dim")
    if language.review and language.review.lines:
        say(out, "  Review", str(language.review), "dim")
        if language.review.reviewed and language.scene_review:
            say(out, "  Scenes", _scenes(language.scene_review), "dim")
    if language.output_path:
        say(out, "  Export", short_path(language.output_path), "dim")


def _scenes(review: SceneReview) -> str:
    shares = [f"{scene.scene_name} {scene.percent}%" for scene in review.unfinished[:_SCENES_SHOWN]]
    if (unlisted := review.total - review.finished - len(shares)) > 0:
        shares.append(f"and {unlisted:,} more, which `rentl review status` lists")
    return f"{review}; {', '.join(shares)}" if shares else str(review)
