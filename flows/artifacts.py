"""What a run leaves on its page in Prefect."""

import asyncio
import heapq
from collections.abc import Mapping

from prefect import get_client
from prefect.client.schemas.filters import ArtifactFilter

from rentl_core.agents.cast import Cast, stored_cast
from rentl_core.inspection.outlook import Outlook
from rentl_core.report.page import shared_usage
from rentl_core.runs.run import Run
from rentl_core.state.outcomes import Outcomes
from rentl_schemas.config import Config
from rentl_schemas.phases import Step
from rentl_schemas.plan import Reason
from rentl_schemas.reports import LanguageReport, RunReport
from rentl_schemas.usage import Usage
from tasks.logs import log
from tasks.markdown import leave, table, text

_ROWS = 200


async def leave_artifacts(run: Run, report: RunReport) -> None:
    config = run.project.config
    await leave(config, "summary", report.message, *_summary(report))
    if findings := await asyncio.to_thread(_findings, run.outcomes):
        advice = "To go through them in a spreadsheet, run `rentl review export --findings`."
        await leave(config, "findings", "Findings that still stand, worst first", "# Findings", advice, findings)
    if report.set_aside:
        await leave(config, "set-aside", "Lines that are exported untranslated", *_set_aside(report))
    if run.script and (cast := await asyncio.to_thread(stored_cast, run.survey.state)):
        await leave(config, "cast", "The speakers and the recurring terms", *_cast(cast))


async def remove_artifacts(flow_run_id: str) -> None:
    """Those of an earlier attempt, which would stand beside the retry's. Its log still tells how it ended."""
    of_run = ArtifactFilter.model_validate({"flow_run_id": {"any_": [flow_run_id]}})
    async with get_client() as client:
        for artifact in await client.read_artifacts(artifact_filter=of_run):
            await client.delete_artifact(artifact.id)


def _summary(report: RunReport) -> list[str]:
    usage = report.token_usage or Usage()
    paths = [(each.target_language, each.output_path) for each in report.languages if each.output_path]
    return [
        f"# {text(report.project_name)}",
        text(report.error or report.message),
        f"**Script:** {text(report.script)}." if report.script else "",
        f"**Cost:** {text(usage.cost_text)}, for {usage.tokens_text} tokens in {usage.request_count:,} requests.",
        _languages(report),
        table(["Output", "Path"], [*paths, *([("report", report.html_report)] if report.html_report else [])]),
        table(
            ["Phase", "Ended", "Tokens", "What happened"],
            ([each.step, _ended(each.status), each.usage.tokens_text, each.message] for each in report.steps),
        ),
        table(["Warning"], ([warning] for warning in report.warnings[:_ROWS]), len(report.warnings)),
        *(_scenes(each) for each in report.languages),
        f"In a terminal: `rentl inspect {report.run_id}`",
    ]


def _scenes(language: LanguageReport) -> str:
    """Nothing until people have begun, since every scene would be at 0%."""
    if not (language.review and language.review.reviewed and (review := language.scene_review)):
        return ""
    rows = ([each.scene_name, each.lines, f"{each.percent}%", each.needs_review] for each in review.unfinished)
    listed = table(["Scene", "Lines", "Reviewed", "Flagged"], rows, review.total - review.finished)
    return f"**Review of {text(language.target_language)}:** {review}.\n\n{listed}"


def _ended(status: str) -> str:
    return "not run" if status == "pending" else status.replace("_", " ")


def _languages(report: RunReport) -> str:
    rows: list[list[object]] = [
        [
            each.target_language,
            f"{each.translated:,} of {each.lines:,}",
            each.changed_this_run,
            each.to_do,
            each.set_aside,
            sum(each.findings_by_severity.values()),
            each.review,
            each.usage.cost_text,
        ]
        for each in report.languages
    ]
    if rows and (shared := shared_usage(report)).request_count:
        rows.append(["Shared: context and pretranslation", *[""] * 6, shared.cost_text])
    if len(rows) > 1:
        rows.append(["Total", *[""] * 6, (report.token_usage or Usage()).cost_text])
    header = ["Language", "Translated", "Changed in this run", "To do", "Set aside", "Findings", "Review", "Cost"]
    return table(header, rows)


def _findings(outcomes: Mapping[str, Outcomes]) -> str:
    found = [
        (
            finding.severity.rank,
            [language, each.line.line_id, finding.severity, finding.message, each.line.text, each.text],
        )
        for language, of_language in outcomes.items()
        for each in of_language.flagged()
        for finding in each.findings
    ]
    rows = (row for _, row in heapq.nlargest(_ROWS, found, key=lambda each: each[0]))
    return table(["Language", "Line", "Severity", "Finding", "Source", "Translation"], rows, len(found))


def _set_aside(report: RunReport) -> list[str]:
    rows = ([each.target_language, each.line_id, each.text, each.reason] for each in report.set_aside[:_ROWS])
    return [
        "# Lines set aside",
        "They are exported as their source text. Correct them, or start a run with **redo** set to *failed*.",
        table(["Language", "Line", "Text", "Why"], rows, sum(each.set_aside for each in report.languages)),
    ]


def _cast(cast: Cast) -> list[str]:
    return [
        "# Cast and recurring terms",
        table(["Speaker", "Lines"], cast.speakers) or "The script names no speakers.",
        table(["Term", "Times"], cast.terms) or "No term recurs.",
    ]


async def leave_plan(config: Config, plan: Outlook) -> str:
    """Returns the plan in a sentence."""
    rows = [
        (
            Step(each.phase, each.target_language or ""),
            each.agent,
            ("about " * each.is_forecast + _counts(each.to_do)) or "nothing",
            _counts(each.held_back),
            each.requests,
            _cost(each.cost_usd) if each.requests else "",
        )
        for each in plan.agents
    ]
    for step, agent, to_do, *_ in rows:
        log("info", f"{step}: {agent} would work on {to_do}.")
    message = (
        f"{plan.script}. A run would send about {plan.requests:,} requests of {plan.total_tokens:,} tokens in all; "
        f"the cost is {_cost(plan.cost_usd)}. Nothing was sent."
    )
    log("info", message)
    header = ["Phase", "Agent", "Lines to do", "Only with redo", "Requests", "Cost"]
    warnings = table(["Warning"], ([each] for each in plan.warnings))
    outside = table(["Outside its folder, the project"], ([each] for each in plan.outside))
    await leave(config, "plan", message, "# Plan", text(message), table(header, rows), warnings, outside)
    return message


def _counts(by_reason: Mapping[Reason, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in by_reason.items())


def _cost(usd: float | None) -> str:
    return "unknown" if usd is None else Usage(cost_usd=usd).cost_text
