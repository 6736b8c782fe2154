"""What a run did."""

from typing import Literal

from rentl_schemas.base import Record
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.findings import Category, Severity
from rentl_schemas.phases import Phase, Step
from rentl_schemas.plan import ScriptChanges
from rentl_schemas.primitives import Timestamp
from rentl_schemas.review import Progress, SceneReview
from rentl_schemas.usage import Usage

RunStatus = Literal["pending", "running", "completed", "failed", "cancelled"]
StepStatus = Literal["pending", "running", "completed", "up_to_date", "stopped", "blocked", "failed"]


class ShardFailure(Record):
    shard: str
    line_ids: list[str]
    """The first of the lines that the shard left undone."""
    line_count: int
    error: ErrorInfo


class StepReport(Record):
    """One phase in one language, while it runs and after."""

    phase: Phase
    target_language: str | None = None
    status: StepStatus = "pending"
    message: str = ""
    started_at: Timestamp | None = None
    completed_at: Timestamp | None = None
    lines_total: int = 0
    lines_done: int = 0
    strategy: str | None = None
    shard_count: int = 0
    usage: Usage = Usage()
    metrics: dict[str, float] = {}
    error: ErrorInfo | None = None
    failed_shards: list[ShardFailure] = []

    @property
    def step(self) -> Step:
        return Step(self.phase, self.target_language or "")


class AgentUpdate(Record):
    """One agent's work in one phase and language."""

    agent_run_id: str
    agent_name: str
    phase: Phase
    target_language: str | None = None
    status: Literal["running", "completed", "failed"]
    attempt: int = 1
    started_at: Timestamp
    completed_at: Timestamp | None = None
    usage: Usage | None = None
    cost_usd: float | None = None
    message: str | None = None


class LeftLine(Record):
    """A line that was set aside, and is exported as its source text."""

    line_id: str
    target_language: str
    scene_id: str | None = None
    text: str
    reason: str


class LanguageReport(Record):
    """Where one language stands after the run, counting earlier runs' work too."""

    target_language: str
    lines: int
    translated: int
    """Lines that have a translation, whoever made it, or need none."""
    human: int
    set_aside: int
    to_do: int
    changed_this_run: int
    findings_by_severity: dict[Severity, int] = {}
    findings_by_category: dict[Category, int] = {}
    findings_by_check: dict[str, int] = {}
    review: Progress | None = None
    """How much people have reviewed."""
    scene_review: SceneReview | None = None
    edits_fixed: int = 0
    edits_left: int = 0
    edits_rejected: int = 0
    output_path: str | None = None
    usage: Usage = Usage()
    """Of this run alone."""


class PhaseUsage(Usage):
    phase: Phase
    target_language: str | None


class ModelUsage(PhaseUsage):
    model: str


class PhaseDuration(Record):
    phase: Phase
    target_language: str | None
    revision: int = 1
    duration_s: float


class PhaseCost(Record):
    phase: Phase
    cost_usd: float | None


class RunReport(Record):
    run_id: str
    project_name: str
    status: RunStatus
    needs_attention: bool = False
    message: str = ""
    error: ErrorInfo | None = None
    started_at: Timestamp
    completed_at: Timestamp | None = None
    updated_at: Timestamp | None = None
    total_runtime_s: float | None = None
    flow_run_id: str | None = None
    flow_run_url: str | None = None
    script: ScriptChanges | None = None
    steps: list[StepReport] = []
    agents: list[AgentUpdate] = []
    languages: list[LanguageReport] = []
    set_aside: list[LeftLine] = []
    warnings: list[str] = []
    html_report: str | None = None
    token_usage: Usage | None = None
    token_usage_by_phase: list[PhaseUsage] = []
    token_usage_by_model: list[ModelUsage] = []
    phase_durations_s: list[PhaseDuration] = []
    total_cost_usd: float | None = None
    cost_by_phase: list[PhaseCost] = []
    waste_ratio: float = 0
    tokens_failed: Usage = Usage()
    tokens_retried: Usage = Usage()
