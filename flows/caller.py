"""What passes between a run and the command in whose process it is, and cannot be a parameter. It needs no Prefect."""

import threading
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from flows.server_watch import ServerWatch
from rentl_core.project import Project
from rentl_core.runs.journal import Watcher
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.reports import RunReport


@dataclass
class Caller:
    """Nothing here decides what a run does: its parameters do, which Prefect shows. A deployed run has an empty one."""

    project: Project | None = None
    """That of `config_path`, if the command has loaded it. Only a first loading tells of a migration."""
    run_id: str | None = None
    watchers: Sequence[Watcher] = ()
    stop: threading.Event = field(default_factory=threading.Event)
    """Set it, from any thread, to interrupt the run."""
    server: ServerWatch = field(default_factory=ServerWatch)
    is_deployed: bool = False
    holds_project: bool = False
    report: RunReport | None = None
    """Not the flow's result, which Prefect gives only once the server has taken the run's last state."""
    error: ErrorInfo | None = None
    """Why the run could not start."""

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


CALLER: ContextVar[Caller | None] = ContextVar("rentl_caller", default=None)
