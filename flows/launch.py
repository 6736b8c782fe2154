"""What the command line hands a flow run beyond its parameters, and gets back from it. It needs no Prefect."""

import threading
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field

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


LAUNCH: ContextVar[Launch | None] = ContextVar("rentl_launch", default=None)
