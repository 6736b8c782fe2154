"""Deleting the files of old runs. Never what rentl 0.1 wrote, which may be its user's only copy."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from rentl_core.project import Project
from rentl_core.runs.paths import RunPaths
from rentl_core.store.store import Store
from rentl_schemas.events import LogLine

_COMMAND_EVENT = b'"event":"command_'


def prune(project: Project, store: Store) -> None:
    """Blocks."""
    run_ids, kept = store.run_ids(), project.config.retention.keep_runs
    if len(run_ids) <= kept:
        return
    for run_id in run_ids[kept:]:
        RunPaths.of(project, run_id).delete()
    reports = filter(None, map(store.run, (run_ids[-1], run_ids[kept - 1])))
    first_run, oldest_kept = (report.started_at for report in reports)
    for path in project.logs_dir.glob("*.jsonl"):
        with suppress(OSError, ValidationError):
            if (logged := _time_of_command(path)) and first_run < logged < oldest_kept:
                path.unlink()


def _time_of_command(path: Path) -> datetime | None:
    """None unless it logs a command and no run, such as `rentl export` or a run that was refused."""
    with path.open("rb") as log:
        first = LogLine.model_validate_json(log.readline())
        is_only_command = first.event == "command_started" and all(_COMMAND_EVENT in line for line in log)
    return first.timestamp.astimezone() if is_only_command else None
