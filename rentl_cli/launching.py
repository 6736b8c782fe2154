"""Starting a run from a command, and showing how it went."""

import os
import signal
from collections.abc import Generator
from contextlib import contextmanager, nullcontext, suppress

import typer

from flows.launch import Launch
from flows.local_server import server_for_a_run
from rentl_cli.output import console, is_piped, print_envelope, print_error
from rentl_cli.views.live import EventStream, LiveProgress
from rentl_cli.views.summary import print_summary
from rentl_core.errors import RentlError, RunError
from rentl_core.project import Project
from rentl_core.running.envelopes import run_result
from rentl_core.running.ingest import check_ready
from rentl_core.store.lock import ProjectBusy, is_held
from rentl_core.store.store import Store
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.reports import RunReport

_INTERRUPTED = 130


def launch_run(project: Project, options: RunOptions, *, for_people: bool) -> RunReport:
    """Raises if the run could not start. What can be refused without Prefect is refused before it is waited for."""
    if not any(endpoint.api_key_block for endpoint in project.config.all_endpoints):
        check_ready(project, options)
    if Store.exists(project):
        with Store.open(project) as store:
            if is_held(store):
                raise ProjectBusy(store)
    use_prefect_settings_of(project)
    # Prefect's log goes to its server; the terminal is ours.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    live = LiveProgress() if for_people else None
    launch = Launch(project, options, [live or EventStream()])
    with suppress(KeyboardInterrupt), _terminating_like_ctrl_c(), live or nullcontext(), server_for_a_run() as server:
        from flows.from_cli import run_flow

        run_flow(launch, server)
    if launch.report:
        return launch.report
    raise RentlError.of(launch.error) if launch.error else typer.Exit(_INTERRUPTED)


def use_prefect_settings_of(project: Project) -> None:
    """Prefect's variables may stand in the project's `.env`. Call this before Prefect is imported."""
    os.environ.update({name: value for name, value in project.environment.items() if name.startswith("PREFECT_")})


def run_and_report(project: Project, options: RunOptions, *, strict: bool, phase: Phase | None = None) -> None:
    report = launch_run(project, options, for_people=not is_piped())
    error = report.error
    if strict and report.needs_attention and not error:
        error = RunError(report.message, "", code="needs_attention").info
    if is_piped():
        print_envelope(run_result(project, report, phase), error)
    else:
        print_summary(console(), project, report)
        if report.error:
            print_error(report.error)
    if error:
        raise typer.Exit(_INTERRUPTED if report.status == "cancelled" else error.exit_code)


@contextmanager
def _terminating_like_ctrl_c() -> Generator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
