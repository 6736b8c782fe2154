"""Starting a run from a command, and showing how it went."""

import os
import signal
from collections.abc import Generator
from contextlib import contextmanager, nullcontext, suppress

import typer

from flows.caller import Caller
from flows.local_server import server_for_a_run
from rentl_cli.exiting import PREFECT_LEFT_BEHIND
from rentl_cli.output import console, is_piped, print_envelope, print_error
from rentl_cli.views.live import EventStream, LiveProgress
from rentl_cli.views.summary import print_summary
from rentl_core.command_log import CommandLog
from rentl_core.errors import RentlError, RunError
from rentl_core.importing.earlier import require_nothing_to_import
from rentl_core.inspection.outlook import embedded_model_needed
from rentl_core.llm.embedded.weights import converted_model
from rentl_core.memory import without_collecting_garbage
from rentl_core.phases.ingest import check_ready
from rentl_core.project import Project
from rentl_core.runs.envelopes import run_result
from rentl_core.store.lock import ProjectBusy, is_held
from rentl_core.store.store import Store
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.primitives import new_id
from rentl_schemas.reports import RunReport


class _Interrupted(RunError):
    code = "cancelled"
    exit_code = 130


def launch_run(project: Project, options: RunOptions, *, for_people: bool) -> RunReport:
    """Raises if the run could not start."""
    live = LiveProgress() if for_people else None
    caller = Caller(project, options.run_id, [live or EventStream()])
    with suppress(KeyboardInterrupt), _terminating_like_ctrl_c():
        _refuse_early(project, options)
        if for_people and (model_id := embedded_model_needed(project, options)):
            converted_model(model_id)  # Its progress bar needs the terminal to itself.
        use_prefect_settings_of(project)
        # Prefect's log goes to its server; the terminal is ours.
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        with live or nullcontext(), server_for_a_run() as server:
            with without_collecting_garbage():
                from flows.from_cli import run_flow

            try:
                run_flow(project, options, caller, server)
            finally:
                if caller.server.is_silent:
                    PREFECT_LEFT_BEHIND.set()
    if caller.report:
        return caller.report
    raise RentlError.of(caller.error) if caller.error else _Interrupted("Interrupted before the run had started.")


def _refuse_early(project: Project, options: RunOptions) -> None:
    """What can be refused without Prefect is refused before it is waited for."""
    if not any(endpoint.api_key_block for endpoint in project.config.all_endpoints):
        check_ready(project, options)
    if Store.exists(project):
        with Store.open(project) as store:
            if is_held(store):
                raise ProjectBusy(store)
    require_nothing_to_import(project, options)


def use_prefect_settings_of(project: Project) -> None:
    """Prefect's variables may stand in the project's `.env`. Call this before Prefect is imported."""
    os.environ.update({name: value for name, value in project.environment.items() if name.startswith("PREFECT_")})


def run_and_report(project: Project, options: RunOptions, *, strict: bool, phase: Phase | None = None) -> None:
    options = options.model_copy(update={"run_id": options.run_id or new_id()})
    log = CommandLog(project, "run-phase" if phase else "run-pipeline", run_id=options.run_id)
    with log.running(options.model_dump(mode="json", exclude_defaults=True)):
        report = launch_run(project, options, for_people=not is_piped())
        log.failure = failure_of(report, strict=strict)
    if is_piped():
        print_envelope(run_result(project, report, phase), log.failure)
    else:
        print_summary(console(), project, report)
        if report.error:
            print_error(report.error)
    if log.failure:
        raise typer.Exit(log.failure.exit_code)


def failure_of(report: RunReport, *, strict: bool = False) -> ErrorInfo | None:
    """What the command ends in."""
    if report.error and report.status == "cancelled":
        return _Interrupted(report.error.message, report.error.next_action).info
    if strict and report.needs_attention and not report.error:
        return RunError(report.message, "`rentl inspect` tells more.", code="needs_attention").info
    return report.error


@contextmanager
def _terminating_like_ctrl_c() -> Generator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
