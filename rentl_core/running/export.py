"""The export phase."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from rentl_core.errors import ExportError
from rentl_core.exporting import Export, build_export, matches, write_export
from rentl_core.outcomes import LineOutcome
from rentl_core.running.paths import LATEST
from rentl_core.running.phase import Ending
from rentl_core.running.run import Run
from rentl_schemas.phases import Phase, Step

_PROBLEMS_SHOWN = 5


async def export(run: Run, language: str) -> Ending:
    outcomes = run.outcomes[language] = await run.survey.ledger.in_turn(run.survey.outcomes, language)
    built = await asyncio.to_thread(build_export, run.ingested, language, outcomes)
    target = await asyncio.to_thread(_target, run, built)
    await write_export(built, target)
    run.output_paths[language] = str(target)
    for problem in built.problems[:_PROBLEMS_SHOWN]:
        run.journal.warn(f"{language}: {problem}", Step(Phase.EXPORT, language))
    if built.problems:
        run.attention.append(
            f"{len(built.problems):,} {language} lines could not be written and keep their source text."
        )

    metrics: dict[str, float] = {"exported_line_count": len(outcomes)}
    written = f"{len(outcomes):,} lines in {target}."
    if why := _why_not_whole(run, language, outcomes):
        return Ending("completed", f"{written} {LATEST}/ is left alone, since {why}.", metrics)
    latest = await asyncio.to_thread(_inside, run, run.project.output_dir / LATEST, built)
    if await matches(built, latest):
        return Ending("up_to_date", f"{written} They equal those in {LATEST}/.", metrics)
    await write_export(built, latest)
    return Ending("completed", written, metrics)


def _target(run: Run, built: Export) -> Path:
    if run.options.output_path is None:
        return _inside(run, run.paths.exports, built)
    path = run.project.resolve(run.options.output_path, "--output-path")
    replaces_folder = not isinstance(built.content, bytes) and path.exists() and any(path.iterdir())
    if replaces_folder or path.is_relative_to(run.project.input_path):
        raise ExportError(
            f"Exporting to {path} would replace other files.", "Name a new place.", code="validation_error"
        )
    return path


def _inside(run: Run, folder: Path, built: Export) -> Path:
    return run.project.resolve(str(folder), "The export folder") / built.name


def _why_not_whole(run: Run, language: str, outcomes: Sequence[LineOutcome]) -> str | None:
    if run.options.narrows_lines or run.options.input_path:
        return "the run was narrowed"
    if any(step.status == "stopped" for step in run.journal.report.steps if step.target_language in (None, language)):
        return "the run stopped early"
    if least := run.project.config.quality.fail_on:
        findings = (finding for outcome in outcomes for finding in outcome.findings)
        if any(finding.severity.rank >= least.rank for finding in findings):
            return "findings reach quality.fail_on"
    return "some lines are still to do" if any(outcome.origin == "to_do" for outcome in outcomes) else None
