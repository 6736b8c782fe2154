"""What the command line hands a flow run beyond its parameters, and gets back from it. It needs no Prefect."""

import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from flows.server_watch import ServerWatch
from rentl_core.project import Project
from rentl_core.running.journal import Watcher
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.options import RunOptions
from rentl_schemas.reports import RunReport


@dataclass
class Launch:
    project: Project
    options: RunOptions
    watchers: Sequence[Watcher] = ()
    report: RunReport | None = None
    error: ErrorInfo | None = None
    """Why the run could not start."""
    stop: threading.Event = field(default_factory=threading.Event)
    """Set it, from any thread, to interrupt the run."""
    server: ServerWatch = field(default_factory=ServerWatch)
    holds_project: bool = False

    def is_cut_off(self) -> bool:
        """Whether to stop waiting for the Prefect server. Whoever interrupts a run does not wait for a restart."""
        return self.server.is_gone or (self.stop.is_set() and self.server.is_silent)

    @contextmanager
    def holding_project(self) -> Generator[None]:
        self.holds_project = True
        try:
            yield
        finally:
            self.holds_project = False


LAUNCH: ContextVar[Launch | None] = ContextVar("rentl_launch", default=None)
