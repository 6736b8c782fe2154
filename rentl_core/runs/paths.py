"""Where a run's files are."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rentl_core.project import Project

LATEST = "latest"


@dataclass(frozen=True)
class RunPaths:
    exports: Path
    log: Path
    progress: Path
    report: Path
    page: Path
    skipped: Path

    @staticmethod
    def of(project: Project, run_id: str) -> "RunPaths":
        logs, reports = project.logs_dir, project.logs_dir / "reports"
        return RunPaths(
            exports=project.output_dir / f"run-{run_id}",
            log=logs / f"{run_id}.jsonl",
            progress=logs / "progress" / f"{run_id}.jsonl",
            report=reports / f"{run_id}.json",
            page=reports / f"{run_id}.html",
            skipped=reports / f"{run_id}.skipped.csv",
        )

    def delete(self) -> None:
        """A file that is open elsewhere stays until the next run."""
        shutil.rmtree(self.exports, ignore_errors=True)
        for path in (self.log, self.progress, self.report, self.page, self.skipped):
            with suppress(OSError):
                path.unlink()
