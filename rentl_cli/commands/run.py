from pathlib import Path
from typing import Annotated

import typer

from rentl_cli import run_options as shared
from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel
from rentl_core.memory import collect_garbage_less_often
from rentl_schemas.phases import Phase


def run_pipeline(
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
    start_over: shared.StartOver = False,
    accept_shrink: shared.AcceptShrink = False,
    run_id: shared.RunId = None,
    strict: shared.Strict = False,
) -> None:
    """Bring every target language up to date, paying only for what changed."""
    collect_garbage_less_often()  # Before the imports, which make many objects and no garbage.
    from rentl_cli.launching import run_and_report
    from rentl_cli.output import is_piped, reporting_errors
    from rentl_core.config.loading import load_project

    with reporting_errors(envelope=is_piped()):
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
            start_over=start_over,
            accept_shrink=accept_shrink,
            run_id=run_id,
        )
        run_and_report(load_project(config), options, strict=strict)


def run_phase(
    phase: Annotated[Phase, typer.Option(help="The last phase to run.")],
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
    start_over: shared.StartOver = False,
    accept_shrink: shared.AcceptShrink = False,
    input_path: Annotated[Path | None, typer.Option(help="Read this script, from the workspace.")] = None,
    output_path: Annotated[Path | None, typer.Option(help="Export one language here, from the workspace.")] = None,
    run_id: shared.RunId = None,
    strict: shared.Strict = False,
) -> None:
    """Run the pipeline up to one phase. What earlier phases have done is not done again."""
    from rentl_cli.launching import run_and_report
    from rentl_cli.output import is_piped, reporting_errors
    from rentl_core.config.loading import load_project
    from rentl_core.planning.steps import require_fitting, with_paths

    with reporting_errors(envelope=is_piped()):
        options = shared.options_from(
            last_phase=phase,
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
            start_over=start_over,
            accept_shrink=accept_shrink,
            input_path=input_path and str(input_path),
            output_path=output_path and str(output_path),
            run_id=run_id,
        )
        project = load_project(config)
        require_fitting(project.config, options)
        run_and_report(with_paths(project, options), options, strict=strict, phase=phase)


def register(app: typer.Typer) -> None:
    app.command("run-pipeline", rich_help_panel=Panel.RUN)(run_pipeline)
    app.command("run-phase", rich_help_panel=Panel.RUN)(run_phase)
