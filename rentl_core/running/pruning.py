"""Deleting the files of old runs. Never what rentl 0.1 wrote, which may be its user's only copy."""

from contextlib import suppress
from pathlib import Path

from rentl_core.project import Project
from rentl_core.running.paths import RunPaths
from rentl_core.store.store import Store

_COMMAND_EVENT = b'"event":"command_'


def prune(project: Project, store: Store) -> None:
    """Blocks."""
    run_ids, kept = store.run_ids(), project.config.retention.keep_runs
    if len(run_ids) <= kept:
        return
    for run_id in run_ids[kept:]:
        RunPaths.of(project, run_id).delete()
    reports = filter(None, map(store.run, (run_ids[-1], run_ids[kept - 1])))
    first_run, oldest_kept = (report.started_at.timestamp() for report in reports)
    for path in project.logs_dir.glob("*.jsonl"):
        with suppress(OSError):
            if first_run < path.stat().st_mtime < oldest_kept and _logs_no_run(path):
                path.unlink()


def _logs_no_run(path: Path) -> bool:
    """Such as that of `rentl export`, or of a run that was refused."""
    with path.open("rb") as log:
        return _COMMAND_EVENT in log.readline() and all(_COMMAND_EVENT in line for line in log)
