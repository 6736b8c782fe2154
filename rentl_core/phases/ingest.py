"""The ingest phase: all that can be refused is refused here, before anything is paid."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from rentl_core.agents.setup import Setup
from rentl_core.agents.teams import Teams
from rentl_core.errors import RunError, some_of
from rentl_core.execution.budget import limits_of, require_price
from rentl_core.exporting import kept_for_export
from rentl_core.files.atomic import write_atomically
from rentl_core.files.sheets import csv_bytes
from rentl_core.llm.keys import api_key
from rentl_core.phases.own_output import require_source_text, signs_of_a_translation
from rentl_core.phases.phase import Ending
from rentl_core.planning.sharding import require_routes
from rentl_core.planning.steps import steps_of
from rentl_core.project import Project
from rentl_core.runs.paths import LATEST
from rentl_core.runs.run import Run
from rentl_core.script import Ingested, format_of, read_script
from rentl_core.state.selection import select_by_name, select_by_work
from rentl_core.survey import Survey, survey_of
from rentl_core.translations.folder import has_translations
from rentl_schemas.lines import Skipped
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase, Step

_STEP = Step(Phase.INGEST)
_FEWEST_LINES_GUARDED = 10


def check_ready(project: Project, options: RunOptions) -> Setup:
    """Blocks. Whatever can be known without the script: agents, models, keys and prices."""
    config, setup = project.config, Setup.read(project)
    teams = Teams(setup)
    for phase in {step.phase for step in steps_of(config, options)}:
        for model in teams.models(phase):
            if not config.prefect.shard_pool:  # Workers bring their own keys.
                api_key(config.endpoint_for(model), project.environment)
            if limits_of(config, options).max_cost_usd:
                require_price(config, model)
    return setup


async def ingest(run: Run) -> Ending:
    project = run.project
    setup = await asyncio.to_thread(check_ready, project, run.options)
    await asyncio.to_thread(lambda: format_of(project).refresh(project.input_path, project.workspace))
    ingested = await asyncio.to_thread(kept_for_export, await read_script(project, run.store))
    survey = await asyncio.to_thread(_take_in, run, setup, ingested)
    run.script = ingested, survey
    run.journal.amend(script=survey.changes)
    await _report_skipped(run, ingested.script.skipped)
    run.attention += [*ingested.script.attention, *survey.people.concerns(survey.state.languages)]
    for warning in (
        *ingested.script.warnings,
        *signs_of_a_translation(project, survey),
        *await survey.state.in_thread(_kept_despite_instruction, survey),
        *survey.people.warnings(survey.state.languages),
    ):
        run.journal.warn(warning, _STEP)
    if count := sum(map(len, survey.unfiled.values())):
        run.journal.warn(f"Texts that were changed by hand in translations/ are now corrections: {count:,}.", _STEP)
    traits = ingested.script.all_traits
    metrics: dict[str, float] = {
        "line_count": len(ingested.script.lines),
        "scene_count": len({each.scene_id for each in traits} - {None}),
        "route_count": len({each.route_id for each in traits} - {None}),
    }
    if taken := survey.pulled.lines_with_results():
        return Ending("completed", f"{survey.changes}. Results for {taken:,} lines came from translations/.", metrics)
    return Ending("completed" if survey.changes.any else "up_to_date", f"{survey.changes}.", metrics)


def _take_in(run: Run, setup: Setup, ingested: Ingested) -> Survey:
    require_routes(setup.config, ingested.script)
    survey = survey_of(run.project, setup, ingested.script, run.store, run.options, run.run_id)
    _require_store(run)
    require_most_lines(survey)
    require_source_text(survey)
    select_by_name(survey.state)
    survey.save(run.project, run.store)
    select_by_work(survey.state)
    return survey


def _kept_despite_instruction(survey: Survey) -> list[str]:
    state = survey.state
    kept = [
        f"{state.script.line(index).line_id} ({language})"
        for language in (state.languages if state.options.instruction else ())
        for index, status in enumerate(state.line_states(language).statuses)
        if state.is_selected(index) and status.origin in ("correction", "existing")
    ]
    return [f"The instruction leaves people's translations and approvals alone: {some_of(kept, 5)}."] if kept else []


def _require_store(run: Run) -> None:
    languages = run.options.languages or run.project.config.target_languages
    if run.options.start_over or run.store.lines.has_script() or has_translations(run.project, languages):
        return
    if run.origin.had_store or (run.project.output_dir / LATEST).exists():
        raise RunError(
            f"This project has run before, but its store ({run.store.database.place}) is missing or empty, "
            "so the whole game would be paid for again.",
            "Restore the store or translations/, or take an export in with `rentl import`. "
            "To pay again, run with --start-over (start_over in Prefect's form).",
        )


def require_most_lines(survey: Survey) -> None:
    before, after = survey.lines_before, len(survey.state.units)
    if before >= _FEWEST_LINES_GUARDED and after < before / 2 and not survey.state.options.accept_shrink:
        raise RunError(
            f"The script has {after:,} lines, where the last run had {before:,}. It may be cut short or half copied.",
            "Check the input. If it is right, run with --accept-shrink (accept_shrink in Prefect's form); "
            "the other lines' translations stay in the store.",
        )


async def _report_skipped(run: Run, skipped: Sequence[Skipped]) -> None:
    if not skipped:
        return
    rows = [["file", "where", "text", "reason"], *([each.file, each.where, each.text, each.reason] for each in skipped)]
    await write_atomically(run.paths.skipped, await asyncio.to_thread(csv_bytes, rows, for_spreadsheet=True))
    reason, times = Counter(each.reason for each in skipped).most_common(1)[0]
    left = "1 text was left as it is" if len(skipped) == 1 else f"{len(skipped):,} texts were left as they are"
    message = f"{left}; see {run.paths.skipped}."
    run.journal.warn(f"{message} The commonest reason ({times:,}): {reason}", _STEP)
