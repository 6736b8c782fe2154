"""What a run would do, and why."""

from enum import StrEnum

from rentl_schemas.base import Record
from rentl_schemas.phases import Phase


class Reason(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    TERM_CHANGED = "term changed"
    OUTDATED = "outdated"
    SET_ASIDE = "set aside"
    REDO = "redo"


class ScriptChanges(Record):
    """How the script differs from the one last ingested."""

    total: int = 0
    new: int = 0
    changed: int = 0
    moved: int = 0
    """The same text under another id, or in another scene."""
    returned: int = 0
    retired: int = 0

    @property
    def any(self) -> bool:
        return bool(self.new or self.changed or self.moved or self.returned or self.retired)

    def __str__(self) -> str:
        counts = [f"{count:,} {name}" for name, count in self.model_dump(exclude={"total"}).items() if count]
        lines = f"{self.total:,} line{'s' * (self.total != 1)}"
        return f"{lines}: {', '.join(counts)}" if counts else f"{lines}, as before"


class AgentPlan(Record):
    phase: Phase
    target_language: str | None
    agent: str
    model: str | None
    """None for an agent that needs no model."""
    to_do: dict[Reason, int]
    """Lines that the run works on."""
    held_back: dict[Reason, int]
    """Lines that are outdated or set aside, which only `--redo` pays for."""
    is_forecast: bool = False
    """The number of lines depends on answers that are not in yet."""
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None


class Plan(Record):
    script: ScriptChanges
    agents: list[AgentPlan]
    requests: int
    total_tokens: int
    cost_usd: float | None
    """None if the price of a model with work to do is not known."""
    unchecked_lines: int = 0
    """Always 0, since a plan checks every line. It stays for programs that read it."""
