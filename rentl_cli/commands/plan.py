from typing import Annotated

import typer

from rentl_cli import run_options as shared
from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel


def plan(
    config: ConfigOption = DEFAULT_CONFIG,
    languages: shared.Languages = None,
    routes: shared.Routes = None,
    scenes: shared.Scenes = None,
    lines: shared.Lines = None,
    limit: shared.Limit = None,
    redo: shared.Redo = None,
    redo_phases: shared.RedoPhases = None,
    instruction: shared.Instruction = None,
    max_cost: shared.MaxCost = None,
    max_tokens: shared.MaxTokens = None,
    exact: Annotated[bool, typer.Option("--exact", help="Work out every line again from its stored results.")] = False,
    json: JsonOption = False,
) -> None:
    """Show what a run would do, why, and about what it would cost. Nothing is sent."""
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.outside import show_outside
    from rentl_cli.views.plan import show_plan
    from rentl_core.config.loading import load_project
    from rentl_core.config.outside import outside_of
    from rentl_core.inspection.outlook import outlook
    from rentl_core.memory import without_collecting_garbage

    with without_collecting_garbage(), reporting_errors(envelope=json):
        options = shared.options_from(
            languages=languages,
            routes=routes,
            scenes=scenes,
            lines=lines,
            limit=limit,
            redo=redo,
            redo_phases=redo_phases,
            instruction=instruction,
            max_cost_usd=max_cost,
            max_tokens=max_tokens,
        )
        project = load_project(config)
        if not json:
            show_outside(outside_of(project))  # Before the script is read, which may fail.
        (print_envelope if json else show_plan)(outlook(project, options, exact=exact))


def register(app: typer.Typer) -> None:
    app.command("plan", rich_help_panel=Panel.RUN)(plan)
