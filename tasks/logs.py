"""A run's log, as Prefect shows it."""

import logging
import traceback
from collections.abc import Generator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from prefect import get_run_logger
from prefect.exceptions import TerminationSignal

from rentl_core.errors import RentlError
from rentl_core.redaction import Redactor
from rentl_core.runs.journal import Watcher
from rentl_schemas.events import Level, LogLine

_LEVELS: dict[Level, int] = {
    "debug": logging.DEBUG,
    "info": logging.INFO,
    "warn": logging.WARNING,
    "error": logging.ERROR,
}
_PROBLEMS_LOGGED = 20
_TASK_RUN: ContextVar[UUID | None] = ContextVar("rentl_task_run", default=None)


class PrefectLog(Watcher):
    """Each line goes to the run, phase or shard that is current where it is logged."""

    def logged(self, line: LogLine) -> None:
        log(line.level, line.message)


def log(level: Level, message: str) -> None:
    task_run = _TASK_RUN.get()
    get_run_logger().log(_LEVELS[level], "%s", message, extra={"task_run_id": str(task_run)} if task_run else None)


def log_error(error: RentlError, redact: Redactor, cause: BaseException | None = None) -> None:
    """What the error's message leaves out. Only a fault of rentl's own gets a traceback."""
    for problem in error.info.problems[:_PROBLEMS_LOGGED]:
        log("error", redact(str(problem)))
    if cause and error.info.code == "phase_execution_failed":
        log("error", redact("".join(traceback.format_exception(cause))))


@contextmanager
def logging_to(task_run: UUID | None) -> Generator[None]:
    """For a phase whose body never runs, so that its page is not empty."""
    token = _TASK_RUN.set(task_run)
    try:
        yield
    finally:
        _TASK_RUN.reset(token)


def _is_not_an_echo(record: logging.LogRecord) -> bool:
    """Prefect repeats a failed state's repr, with an empty traceback, right after we have said what failed."""
    return not str(record.msg).startswith(("Task run failed with state", "Task run failed with %s"))


def _is_not_a_cancel(record: logging.LogRecord) -> bool:
    """Prefect ends a cancelled async flow with this error, which asyncio would print as unhandled."""
    return not (record.exc_info and isinstance(record.exc_info[1], TerminationSignal))


logging.getLogger("asyncio").addFilter(_is_not_a_cancel)
logging.getLogger("prefect.task_runs").addFilter(_is_not_an_echo)
