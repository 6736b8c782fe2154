"""How a run ends, in Prefect's states."""

import asyncio
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from prefect import State
from prefect.exceptions import TerminationSignal
from prefect.states import Cancelled, Completed, Crashed, Failed

from rentl_core.runs.records import was_killed
from rentl_schemas.reports import RunReport


def state_of(report: RunReport) -> State[Any]:
    if was_killed(report):
        return Crashed(message=str(report.error))
    if report.status == "cancelled":
        return Cancelled(message=str(report.error))
    if report.error:
        return Failed(message=str(report.error))
    return Completed(name="NeedsAttention" if report.needs_attention else "Completed", message=report.message)


@contextmanager
def passing_on_cancellation() -> Generator[None]:
    """Around a phase or a shard, which answers a cancellation with the state Cancelled. Its caller must stop too.

    Prefect may also raise in its place: a signal, or the failure to tell a dead server.
    """
    task = asyncio.current_task()
    try:
        yield
    except (Exception, TerminationSignal):
        if not (task and task.cancelling()):
            raise
    if task and task.cancelling():
        raise asyncio.CancelledError
