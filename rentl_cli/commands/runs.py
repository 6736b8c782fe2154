from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel


def runs(
    config: ConfigOption = DEFAULT_CONFIG,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="List only so many.")] = 20,
    json: JsonOption = False,
) -> None:
    """List the project's runs, newest first."""
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.runs import show_runs
    from rentl_core.config.loading import load_project
    from rentl_core.inspection.runs import list_runs

    with reporting_errors(envelope=json):
        (print_envelope if json else show_runs)(list_runs(load_project(config), limit))


def register(app: typer.Typer) -> None:
    app.command("runs", rich_help_panel=Panel.LOOK)(runs)
