"""Ending the command's process when the Prefect server has gone."""

import threading
from collections.abc import Generator
from contextlib import contextmanager

PREFECT_LEFT_BEHIND = threading.Event()


@contextmanager
def exiting_promptly() -> Generator[None]:
    try:
        yield
    except SystemExit as ending:
        if PREFECT_LEFT_BEHIND.is_set():
            from flows.server_watch import exit_at_once

            exit_at_once(int(ending.code or 0))
        raise
