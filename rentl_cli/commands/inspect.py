from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel


def inspect(
    run: Annotated[
        str | None, typer.Argument(help="The start or end of a run's id will do.", show_default="the newest run")
    ] = None,
    line: Annotated[
        str | None, typer.Option(metavar="ID", help="Tell this line's history, over all runs, instead.")
    ] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Tell what failed in a run and what it cost, or the history of one line."""
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_core.config.loading import load_project
    from rentl_core.errors import InvalidInput

    with reporting_errors(envelope=json):
        if line is None:
            from rentl_cli.views.runs import show_run
            from rentl_core.inspection.runs import run_story

            (print_envelope if json else show_run)(run_story(load_project(config), run))
        elif run is None:
            from rentl_cli.views.line import show_line
            from rentl_core.inspection.lines import line_story

            (print_envelope if json else show_line)(line_story(load_project(config), line))
        else:
            raise InvalidInput("A line's history covers all runs.", "Name a run or --line, not both.")


def register(app: typer.Typer) -> None:
    app.command("inspect", rich_help_panel=Panel.LOOK)(inspect)
