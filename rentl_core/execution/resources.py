"""What shards work with, in the run's own process or on a worker elsewhere."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol, get_args

from pydantic import JsonValue

from rentl_core.agents.drafts import Item
from rentl_core.agents.model_agent import ModelAgent
from rentl_core.execution.breaker import Breaker
from rentl_core.execution.budget import Budget, limits_of
from rentl_core.llm.base import Notice
from rentl_core.llm.pool import ModelPool
from rentl_core.state.window import Work
from rentl_core.store.store import Store
from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import StructuredMode
from rentl_schemas.events import Level
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase, Step
from rentl_schemas.usage import Attempt, Usage

_FAILURES_LOGGED = 30


class Reporter(Protocol):
    """As much of a journal as a shard needs. A shard on another host has only a log."""

    def log(self, level: Level, event: str, message: str, step: Step | None = None, **data: JsonValue) -> None: ...

    def warn(self, message: str) -> None: ...

    def count(self, step: Step, *, lines: int = 0, usage: Usage | None = None) -> None: ...


@dataclass(frozen=True, eq=False)
class Shard:
    number: int
    """Unique within a run. Lower numbers get free request slots first."""
    name: str
    step: Step
    agent: ModelAgent
    work: Work
    items: list[Item]

    @property
    def undone(self) -> list[Item]:
        return [item for item in self.items if not item.done]


class ShardResources:
    def __init__(
        self,
        run_id: str,
        config: Config,
        options: RunOptions,
        environment: Mapping[str, str],
        store: Store,
        reporter: Reporter,
        share: int = 1,
    ) -> None:
        self.run_id, self.config, self.store, self.reporter = run_id, config, store, reporter
        self.pool = ModelPool(config, environment, self, share=share, notify=self._tell)
        self.budget = Budget(limits_of(config, options), self._spent, share)
        self.require_lease: Callable[[], Awaitable[None]] | None = None
        """On a worker, it raises if the run has taken the shard back."""
        self.starting_a_shard = asyncio.Lock()
        self._breakers: dict[Step, Breaker] = {}
        self._caps: dict[Phase, asyncio.Semaphore] = {}
        self._failures_logged = 0

    def breaker(self, step: Step) -> Breaker:
        if step not in self._breakers:
            self._breakers[step] = Breaker(self.config, step.phase)
        return self._breakers[step]

    def is_stopped(self, step: Step) -> bool:
        """Whether the phase must send no further request."""
        return bool(self.breaker(step).tripped or self.budget.reached)

    def why_stopped(self) -> str:
        """For a phase that has not failed, but has lines left."""
        return self.budget.reached.info.message if self.budget.reached else "Some requests kept failing."

    def cap(self, phase: Phase) -> AbstractAsyncContextManager[object]:
        """Lowers a phase's share of the endpoint's slots, where the config asks for that."""
        settings, concurrency = self.config.phase(phase), self.config.concurrency_for(phase)
        is_own = settings.concurrency and "max_parallel_requests" in settings.concurrency.model_fields_set
        caps = (
            settings.execution.max_parallel_agents,
            concurrency.max_parallel_requests if is_own else None,
            concurrency.max_parallel_scenes if phase is Phase.CONTEXT else None,
        )
        lowest = min(filter(None, caps), default=None)
        return nullcontext() if lowest is None else self._caps.setdefault(phase, asyncio.Semaphore(lowest))

    async def record(self, shard: Shard, line_count: int, attempt: Attempt) -> None:
        self.reporter.count(shard.step, usage=attempt.usage)
        if attempt.error and self._failures_logged < _FAILURES_LOGGED:
            self._failures_logged += 1
            last = " Further ones are only counted; see `rentl inspect`." * (self._failures_logged == _FAILURES_LOGGED)
            message = f"A request to {attempt.model} failed: {attempt.error}{last}"
            self.reporter.log("warn", "agent_progress", message, shard.step, agent_name=shard.agent.name)
        await asyncio.to_thread(self.store.requests.add, self.run_id, shard.step, shard.agent.name, line_count, attempt)

    def _tell(self, notice: Notice) -> None:
        if notice.level == "warn":
            self.reporter.warn(notice.message)
        else:
            self.reporter.log("info", "model_notice", notice.message)

    async def recall_mode(self, key: str) -> StructuredMode | None:
        stored = await asyncio.to_thread(self.store.reply_modes.get, key)
        return next((mode for mode in get_args(StructuredMode) if mode == stored), None)

    async def remember_mode(self, key: str, mode: StructuredMode) -> None:
        await asyncio.to_thread(self.store.reply_modes.put, key, mode)

    async def _spent(self) -> Usage:
        spending = await asyncio.to_thread(self.store.requests.spending, self.run_id)
        return sum((group.usage for group in spending), Usage())


@dataclass(frozen=True)
class RequestMeter:
    resources: ShardResources
    shard: Shard
    line_count: int

    async def reserve(self, worst_case: Usage) -> None:
        if self.resources.require_lease:
            await self.resources.require_lease()
        await self.resources.budget.reserve(worst_case)

    async def record(self, attempt: Attempt, reserved: Usage) -> None:
        try:
            await self.resources.record(self.shard, self.line_count, attempt)
            if self.resources.require_lease:  # The request is paid for, but another worker's answer counts.
                await self.resources.require_lease()
        finally:
            self.resources.budget.settle(reserved, attempt.usage)
