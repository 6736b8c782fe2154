"""A run's log, as Prefect shows it."""

import logging

from prefect import get_run_logger

from rentl_core.running.journal import Watcher
from rentl_schemas.events import Level, LogLine

_LEVELS: dict[Level, int] = {
    "debug": logging.DEBUG,
    "info": logging.INFO,
    "warn": logging.WARNING,
    "error": logging.ERROR,
}


class PrefectLog(Watcher):
    """Each line goes to the run, phase or shard that is current where it is logged."""

    def logged(self, line: LogLine) -> None:
        log(line.level, line.message)


def log(level: Level, message: str) -> None:
    get_run_logger().log(_LEVELS[level], "%s", message)


def _is_not_an_echo(record: logging.LogRecord) -> bool:
    """Prefect repeats a failed state's repr, with an empty traceback, right after we have said what failed."""
    return not str(record.msg).startswith("Task run failed with state")


logging.getLogger("prefect.task_runs").addFilter(_is_not_an_echo)
