from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel


def status(
    config: ConfigOption = DEFAULT_CONFIG,
    run_id: Annotated[
        str | None, typer.Option(help="The start or end of a run's id will do.", show_default="the newest run")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", "-w", help="Follow the run until it ends.")] = False,
    json: JsonOption = False,
) -> None:
    """Show how far a run is. Exits with 20 if it failed or was cancelled."""
    from rentl_cli.output import console, print_envelope, print_error, reporting_errors
    from rentl_cli.views.summary import print_summary
    from rentl_cli.views.watching import watch_run
    from rentl_core.config.loading import load_project
    from rentl_core.errors import InvalidInput, RunError
    from rentl_core.inspection.runs import store_with_runs
    from rentl_core.runs.envelopes import status_result
    from rentl_core.runs.records import find_run

    with reporting_errors(envelope=json):
        if watch and json:
            raise InvalidInput("--watch cannot be combined with --json.", "Leave one of them out.")
        project = load_project(config)
        with store_with_runs(project) as store:
            report = find_run(store, run_id)
            report = watch_run(store, report) if watch else report
        if json:
            print_envelope(status_result(project, report))
        else:
            print_summary(console(), project, report)
            if report.error:
                print_error(report.error, console())
    if report.status in ("failed", "cancelled"):
        raise typer.Exit(RunError.exit_code)


def register(app: typer.Typer) -> None:
    app.command("status", rich_help_panel=Panel.LOOK)(status)
