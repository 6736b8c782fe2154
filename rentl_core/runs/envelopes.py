"""A run's report as the data of an envelope."""

from collections import Counter

from rentl_core.project import Project
from rentl_core.runs.paths import RunPaths
from rentl_core.runs.progress import run_progress
from rentl_schemas.events import AgentSummary, FileLocation, LogFile, RunFiles, RunResult, StatusResult
from rentl_schemas.phases import Phase
from rentl_schemas.reports import RunReport
from rentl_schemas.usage import Usage


def run_result(project: Project, report: RunReport, phase: Phase | None = None) -> RunResult:
    return RunResult(
        **dict(_files(project, report)),
        progress=run_progress(report).summary,
        phase_record=next((step for step in reversed(report.steps) if step.phase is phase), None),
        set_aside=report.set_aside,
        warnings=report.warnings,
    )


def status_result(project: Project, report: RunReport) -> StatusResult:
    files = _files(project, report)
    return StatusResult(
        **dict(files),
        current_phase=next((step.phase for step in report.steps if step.status == "running"), None),
        updated_at=report.updated_at or report.started_at,
        progress=run_progress(report),
        steps=report.steps,
        agents=report.agents,
        agent_summary=AgentSummary(
            total=len(report.agents),
            by_status=dict(Counter(agent.status for agent in report.agents)),
            usage=files.usage,
            total_cost_usd=files.usage and files.usage.cost_usd,
            waste_ratio=report.waste_ratio,
        ),
    )


def usage_so_far(report: RunReport) -> Usage:
    return report.token_usage or sum((step.usage for step in report.steps), Usage())


def _files(project: Project, report: RunReport) -> RunFiles:
    paths = RunPaths.of(project, report.run_id)
    log = LogFile(
        run_id=report.run_id,
        created_at=report.started_at,
        updated_at=report.updated_at,
        location=FileLocation(path=str(paths.log)),
    )
    return RunFiles(
        run_id=report.run_id,
        status=report.status,
        needs_attention=report.needs_attention,
        message=report.message,
        log_file=log if project.config.logging.has("file") else None,
        progress_file=FileLocation(path=str(paths.progress)),
        report_file=FileLocation(path=str(paths.report)),
        html_report=report.html_report,
        usage=usage_so_far(report),
        languages=report.languages,
    )
