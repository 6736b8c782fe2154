"""Log lines, progress events, and the data that the run commands and `status` print."""

from typing import Literal

from pydantic import Field, JsonValue

from rentl_schemas.base import Record
from rentl_schemas.phases import Phase
from rentl_schemas.primitives import Timestamp, now
from rentl_schemas.reports import AgentUpdate, LanguageReport, LeftLine, RunStatus, StepReport
from rentl_schemas.usage import Usage

Level = Literal["debug", "info", "warn", "error"]
PhaseStatus = Literal["pending", "running", "completed", "failed", "skipped"]
PercentMode = Literal["unavailable", "lower_bound", "estimated", "final"]


class LogLine(Record):
    timestamp: Timestamp = Field(default_factory=now)
    level: Level
    event: str
    run_id: str
    phase: Phase | None = None
    message: str
    data: dict[str, JsonValue] | None = None


class Summary(Record):
    percent_complete: float | None = None
    percent_mode: PercentMode = "unavailable"
    eta_seconds: float | None = None
    notes: str | None = None


class Metric(Summary):
    metric_key: str
    unit: str
    completed_units: int
    total_units: int
    total_status: Literal["unknown", "discovering", "estimated", "locked"]


class PhaseProgress(Record):
    """Over all languages."""

    phase: Phase
    status: PhaseStatus
    summary: Summary
    metrics: list[Metric] | None = None
    started_at: Timestamp | None = None
    completed_at: Timestamp | None = None


class RunProgress(Record):
    phases: list[PhaseProgress]
    summary: Summary
    phase_weights: dict[Phase, float]


class ProgressEvent(Record):
    run_id: str
    event: str
    timestamp: Timestamp = Field(default_factory=now)
    phase: Phase | None = None
    target_language: str | None = None
    phase_status: PhaseStatus | None = None
    run_progress: RunProgress | None = None
    phase_progress: PhaseProgress | None = None
    metric: Metric | None = None
    agent_update: AgentUpdate | None = None
    message: str | None = None


class FileLocation(Record):
    backend: Literal["filesystem"] = "filesystem"
    path: str
    uri: str | None = None


class LogFile(Record):
    run_id: str
    format: Literal["jsonl"] = "jsonl"
    created_at: Timestamp
    updated_at: Timestamp | None = None
    location: FileLocation


class RunFiles(Record):
    run_id: str
    status: RunStatus
    needs_attention: bool
    message: str
    log_file: LogFile | None
    progress_file: FileLocation
    report_file: FileLocation
    html_report: str | None
    usage: Usage | None
    languages: list[LanguageReport]


class RunResult(RunFiles):
    """The data of `run-pipeline` and `run-phase`."""

    progress: Summary
    phase_record: StepReport | None = None
    set_aside: list[LeftLine]
    warnings: list[str]


class AgentSummary(Record):
    total: int
    by_status: dict[str, int]
    usage: Usage | None
    total_cost_usd: float | None
    waste_ratio: float


class StatusResult(RunFiles):
    """The data of `status --json`."""

    current_phase: Phase | None
    updated_at: Timestamp
    progress: RunProgress
    steps: list[StepReport]
    agent_summary: AgentSummary
    agents: list[AgentUpdate]
