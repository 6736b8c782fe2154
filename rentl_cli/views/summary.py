"""How a run went, for people."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from rentl_cli.views.steps import steps_table, verdict
from rentl_core.project import Project
from rentl_core.running.paths import RunPaths
from rentl_schemas.reports import LanguageReport, RunReport

_LINES_SHOWN = 10


def short_path(path: str | Path) -> str:
    """From the current folder, where that is shorter."""
    whole = Path(path)
    return str(whole.relative_to(Path.cwd())) if whole.is_relative_to(Path.cwd()) else str(whole)


def print_summary(out: Console, project: Project, report: RunReport) -> None:
    def say(label: str, text: str, style: str = "bold") -> None:
        out.print(Text.assemble((f"{label}: ", style), text), soft_wrap=True)

    out.print(Text.assemble((report.project_name, "bold"), f"  run {report.run_id}  ", verdict(report)), soft_wrap=True)
    out.print()
    out.print(steps_table(report))
    out.print()
    if report.script:
        say("Script", str(report.script))
    for language in report.languages:
        say(language.target_language, _standing(language))
        if language.output_path:
            out.print(f"  {short_path(language.output_path)}", soft_wrap=True)
    for line in report.set_aside[:_LINES_SHOWN]:
        say("Set aside", f"{line.line_id} ({line.target_language}): {line.reason}", "yellow")
    for warning in report.warnings:
        say("Warning", warning, "yellow")
    if report.status != "running":
        say("Report", short_path(report.html_report or RunPaths.of(project, report.run_id).report))
    if report.needs_attention and not report.error:
        say("Needs attention", report.message, "bold yellow")


def _standing(language: LanguageReport) -> str:
    counts = {
        "by people": language.human,
        "in this run": language.changed_this_run,
        "set aside": language.set_aside,
        "to do": language.to_do,
    }
    details = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    parts = [f"{language.translated:,} of {language.lines:,} lines translated" + (f" ({details})" if details else "")]
    if language.edits_fixed or language.edits_left:
        parts.append(
            f"edits: {language.edits_fixed:,} fixed, {language.edits_left:,} left, {language.edits_rejected:,} rejected"
        )
    ranked = sorted(language.findings_by_severity.items(), key=lambda pair: -pair[0].rank)
    if ranked:
        parts.append("findings: " + ", ".join(f"{count:,} {severity}" for severity, count in ranked))
    return "; ".join(parts)
