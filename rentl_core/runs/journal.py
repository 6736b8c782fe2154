"""What a run says as it goes: its log, its progress events and its report.

Prefect gets every log line, but cannot serve `rentl status`: a command's own server ends with its run, and asking
Prefect then takes over ten times as long as asking the store (measured by `benchmarks.speed status`). The two files are
for users' programs.
"""

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path

import aiofiles
import aiofiles.os
from pydantic import JsonValue

from rentl_core.errors import StoreError
from rentl_core.redaction import Redactor
from rentl_core.runs.paths import RunPaths
from rentl_core.runs.progress import run_progress
from rentl_core.store.store import Store
from rentl_schemas.events import Level, LogLine, ProgressEvent
from rentl_schemas.phases import Step
from rentl_schemas.primitives import now
from rentl_schemas.reports import AgentUpdate, RunReport, StepReport
from rentl_schemas.usage import Usage

_FLUSH_SECONDS = 1
_PROGRESS_SECONDS = 1


class Watcher:
    """Told of all that a run says, on the run's event loop."""

    def logged(self, line: LogLine) -> None:
        pass

    def progressed(self, event: ProgressEvent, report: RunReport) -> None:
        pass


class Journal:
    def __init__(
        self,
        report: RunReport,
        paths: RunPaths,
        store: Store,
        redact: Redactor,
        watchers: Sequence[Watcher],
        *,
        writes_log: bool,
    ) -> None:
        self._report, self._store, self._watchers = report, store, watchers
        self._paths, self._writes_log = paths, writes_log
        self.redact = redact
        self._steps = {step.step: step for step in report.steps}
        self._agents: dict[str, AgentUpdate] = {}
        self._unwritten: dict[Path, list[str]] = {}
        self._progress_told: dict[Step, float] = {}
        self._flushing = asyncio.Lock()

    @property
    def report(self) -> RunReport:
        current = {"steps": [*self._steps.values()], "agents": [*self._agents.values()], "updated_at": now()}
        return self._report.model_copy(update=current)

    def step(self, step: Step) -> StepReport:
        return self._steps[step]

    def amend(self, **changes: object) -> None:
        self._report = self._report.model_copy(update=changes)

    def amend_step(self, step: Step, **changes: object) -> None:
        self._steps[step] = self._steps[step].model_copy(update=changes)

    def warn(self, message: str, step: Step | None = None) -> None:
        """Logged now, and repeated in the run's summary."""
        if message not in self._report.warnings:
            self.amend(warnings=[*self._report.warnings, message])
            self.log("warn", "run_warning", message, step)

    def log(self, level: Level, event: str, message: str, step: Step | None = None, **data: JsonValue) -> None:
        if step:
            message = f"{step}: {message}"
            data = {"phase": step.phase.value, **({"target_language": step.language} if step.language else {}), **data}
        line = LogLine(
            level=level,
            event=event,
            run_id=self._report.run_id,
            phase=step.phase if step else None,
            message=self.redact(message),
            data={name: self.redact(value) if isinstance(value, str) else value for name, value in data.items()}
            or None,
        )
        if self._writes_log:
            self._unwritten.setdefault(self._paths.log, []).append(line.model_dump_json())
        for watcher in self._watchers:
            watcher.logged(line)

    def count(self, step: Step, *, lines: int = 0, usage: Usage | None = None) -> None:
        current = self._steps[step]
        total = current.usage + usage if usage else current.usage
        self.amend_step(step, lines_done=current.lines_done + lines, usage=total)
        if time.monotonic() - self._progress_told.get(step, 0) >= _PROGRESS_SECONDS:
            self._progress_told[step] = time.monotonic()
            self.announce("phase_progress", step)

    def announce(self, event: str, step: Step | None = None, message: str | None = None) -> None:
        report = self.report
        progress = run_progress(report)
        phase = next((each for each in progress.phases if step and each.phase is step.phase), None)
        announced = ProgressEvent(
            run_id=report.run_id,
            event=event,
            phase=phase and phase.phase,
            target_language=(step.language or None) if step else None,
            phase_status=phase and phase.status,
            run_progress=progress,
            phase_progress=phase,
            metric=phase.metrics[0] if phase and phase.metrics and event == "phase_progress" else None,
            message=message and self.redact(message),
        )
        self._tell(announced, report)

    def announce_agent(self, event: str, update: AgentUpdate) -> None:
        self._agents[update.agent_run_id] = update
        step = Step(update.phase, update.target_language or "")
        data = update.model_dump(mode="json", exclude_none=True, exclude={"phase", "target_language", "message"})
        level = "error" if update.status == "failed" else "info"
        self.log(level, event, f"{update.agent_name} {update.message}", step, **data)
        announced = ProgressEvent(run_id=self._report.run_id, event=event, phase=update.phase, agent_update=update)
        self._tell(announced, self.report)

    def _tell(self, event: ProgressEvent, report: RunReport) -> None:
        self._unwritten.setdefault(self._paths.progress, []).append(event.model_dump_json(exclude_none=True))
        for watcher in self._watchers:
            watcher.progressed(event, report)

    async def keep_flushing(self) -> None:
        while True:
            await asyncio.sleep(_FLUSH_SECONDS)
            await asyncio.shield(self.flush())

    async def flush(self) -> None:
        """A log that cannot be written is no reason to throw away requests in flight."""
        async with self._flushing:
            unwritten, self._unwritten = self._unwritten, {}
            try:
                await asyncio.to_thread(self._store.save_run, self.report)
            except StoreError as error:
                self.warn(f"The run's progress cannot be saved. {error.info.message}")
            try:
                for path, lines in unwritten.items():
                    await aiofiles.os.makedirs(path.parent, exist_ok=True)
                    async with aiofiles.open(path, "ab") as file:
                        await file.write("".join(f"{line}\n" for line in lines).encode())
            except OSError as error:
                self.warn(f"The log in {self._paths.log.parent} cannot be written: {error.strerror}.")
