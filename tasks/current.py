"""The run that a task belongs to. It is no parameter, so that keys and lines stay out of Prefect's database."""

from contextvars import ContextVar
from dataclasses import dataclass

from rentl_core.runs.run import Run, ShardRunner


@dataclass(frozen=True)
class Current:
    run: Run
    run_shard: ShardRunner
    """The flow's way to run a shard: in this process, or on a work pool."""


CURRENT: ContextVar[Current] = ContextVar("rentl_current")
