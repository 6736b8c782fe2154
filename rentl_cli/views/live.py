"""A run while it goes: a live table for people, JSON lines for programs."""

from textwrap import shorten
from typing import Self

from rich.console import Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from rentl_cli.output import console, print_log_line
from rentl_cli.views.steps import steps_table
from rentl_core.runs.journal import Watcher
from rentl_schemas.events import LogLine, ProgressEvent
from rentl_schemas.reports import RunReport

_LONGEST_FAILURE = 200


class LiveProgress(Watcher):
    """Drawn by Rich's own thread, so that a slow terminal never holds up the run."""

    def __init__(self) -> None:
        self._report: RunReport | None = None
        self._failures, self._last_failure = 0, ""
        self._starting = Spinner("line", "Starting Prefect")
        self._ending: list[RenderableType] = []
        self._live = Live(console=console(stderr=True), get_renderable=self._view, transient=True, refresh_per_second=4)

    def __enter__(self) -> Self:
        self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def progressed(self, event: ProgressEvent, report: RunReport) -> None:
        self._report = report
        if event.event == "run_waiting":
            self._live.console.print(event.message, style="yellow", soft_wrap=True)

    def logged(self, line: LogLine) -> None:
        if line.event == "agent_progress":  # A failed request. Other warnings are in the summary.
            self._failures += 1
            self._last_failure = shorten(line.message, _LONGEST_FAILURE)
        elif line.event == "translations_started":  # It takes minutes for a very large game, with every phase done.
            self._ending = [Text(), Spinner("line", Text(line.message))]

    def _view(self) -> RenderableType:
        if self._report is None:
            return self._starting
        failures = [Text(f"\nFailed requests: {self._failures:,}. The last, in {self._last_failure}", "dim")]
        return Group(steps_table(self._report), *(failures if self._failures else ()), *self._ending)


class EventStream(Watcher):
    def progressed(self, event: ProgressEvent, report: RunReport) -> None:
        if event.event.startswith(("run_", "phase_")) and event.event != "phase_progress":
            print_log_line(event.model_dump_json(exclude_none=True))
