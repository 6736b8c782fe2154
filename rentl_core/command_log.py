"""The log lines that frame a command: that it started, and how it ended."""

from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager, suppress

from pydantic import JsonValue

from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_core.runs.paths import RunPaths
from rentl_core.unexpected import as_rentl_error
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.events import Level, LogLine
from rentl_schemas.primitives import new_id


class CommandLog:
    """It blocks. Without a `console`, that sink is off; without a `run_id`, the lines get a file of their own."""

    def __init__(
        self, project: Project, command: str, *, run_id: str | None = None, console: Callable[[str], None] | None = None
    ) -> None:
        self._project, self._command, self._run_id = project, command, run_id or new_id()
        self._console = console if project.config.logging.has("console") else None
        self._redact = Redactor.for_project(project.config, project.environment)
        self.failure: ErrorInfo | None = None
        """Set it for a command that fails without raising."""

    @contextmanager
    def running(self, arguments: Mapping[str, JsonValue]) -> Generator[None]:
        self._write("info", "started", args={**arguments})
        try:
            yield
        except Exception as raised:
            error = as_rentl_error(raised, self._redact)
            self._end(error.info)
            if error is raised:
                raise
            raise error from raised
        self._end(self.failure)

    def _end(self, error: ErrorInfo | None) -> None:
        if error is None:
            self._write("info", "completed")
            return
        message, next_action = self._redact(error.message), self._redact(error.next_action)
        self._write("error", "failed", error_code=error.code, error_message=message, next_action=next_action)

    def _write(self, level: Level, event: str, **data: JsonValue) -> None:
        line = LogLine(
            level=level,
            event=f"command_{event}",
            run_id=self._run_id,
            message=f"rentl {self._command} {event}.",
            data={"command": self._command, **data},
        ).model_dump_json()
        if self._console:
            self._console(line)
        if self._project.config.logging.has("file"):
            path = RunPaths.of(self._project, self._run_id).log
            with suppress(OSError):  # A log that cannot be written must not hide how the command ended.
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(f"{line}\n".encode())
