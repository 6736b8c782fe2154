"""Following a run that another process is making."""

import time

from rich.live import Live

from rentl_cli.output import console
from rentl_cli.views.steps import steps_table
from rentl_core.runs.records import find_run
from rentl_core.store.store import Store
from rentl_schemas.reports import RunReport

_POLL_SECONDS = 0.5


def watch_run(store: Store, report: RunReport) -> RunReport:
    """Gives the run as it ended."""
    if report.status != "running":
        return report
    with Live(console=console(stderr=True), transient=True, auto_refresh=False) as live:
        while report.status == "running":
            live.update(steps_table(report), refresh=True)
            time.sleep(_POLL_SECONDS)
            report = find_run(store, report.run_id)
    return report
