"""An agent's work in a phase and language, as the log and the report tell it: once, however many windows it takes."""

import uuid
from collections import Counter

from rentl_core.runs.journal import Journal
from rentl_core.state.window import Work
from rentl_schemas.phases import Step
from rentl_schemas.primitives import now
from rentl_schemas.reports import AgentUpdate
from rentl_schemas.usage import Usage


class AgentWork:
    def __init__(self, journal: Journal, step: Step, model_id: str, first: Work, *, more_may_follow: bool) -> None:
        """Says that the agent starts."""
        name, counts = first.turn.agent.name, Counter(item.reason for item in first.items)
        reasons = ", ".join(f"{count:,} {why}" for why, count in counts.items())
        self._journal, self._lines, self._done, self._usage, self._failed = journal, 0, 0, Usage(), False
        self._update = AgentUpdate(
            agent_run_id=f"{name}_{uuid.uuid4().hex}",
            agent_name=name,
            phase=step.phase,
            target_language=step.language or None,
            status="running",
            started_at=now(),
            message=f"starts with {model_id}: {reasons}{' so far' * more_may_follow}.",
        )
        journal.announce_agent("agent_started", self._update)

    def add(self, work: Work, usage: Usage, *, failed: bool) -> None:
        self._lines += len(work.items)
        self._done += sum(item.done for item in work.items)
        self._usage += usage
        self._failed |= failed

    def end(self) -> None:
        status, usage = "failed" if self._failed else "completed", self._usage
        message = f"did {self._done:,} of {self._lines:,} in {usage.request_count:,} requests."
        ended = {"status": status, "completed_at": now(), "usage": usage, "cost_usd": usage.cost_usd}
        self._journal.announce_agent(f"agent_{status}", self._update.model_copy(update={**ended, "message": message}))
