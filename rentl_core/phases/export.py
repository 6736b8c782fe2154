"""The export phase."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rentl_core.errors import ExportError
from rentl_core.exporting import Export, OneFile, build_export, write_export
from rentl_core.files.limits import read_in_parts
from rentl_core.outcomes import LineOutcome
from rentl_core.patching.building import Zipped, count, patch_name, release_of, screenshots_name, zip_patch
from rentl_core.patching.fonts import boxes
from rentl_core.phases.latest import is_behind, make_latest
from rentl_core.phases.phase import Ending
from rentl_core.runs.paths import LATEST
from rentl_core.runs.run import Run
from rentl_core.state.outcomes import Outcomes
from rentl_schemas.phases import Phase, Step

_PROBLEMS_SHOWN = 5


async def export(run: Run, language: str) -> Ending:
    outcomes = run.outcomes[language] = await run.survey.state.in_thread(run.survey.outcomes_on_demand, language)
    built = await asyncio.to_thread(build_export, run.ingested, language, outcomes)
    target = await asyncio.to_thread(_target, run, built)
    await write_export(built, target)
    if isinstance(built.content, OneFile):
        built = replace(built, content=OneFile(partial(read_in_parts, target)))
    run.output_paths[language] = str(target)
    for problem in built.problems[:_PROBLEMS_SHOWN]:
        run.journal.warn(f"{language}: {problem}", Step(Phase.EXPORT, language))
    if built.problems:
        run.attention.append(
            f"{len(built.problems):,} {language} lines could not be written and keep their source text."
        )

    why = await asyncio.to_thread(_why_not_whole, run, language, outcomes)
    is_new = not why and await make_latest(run, built)
    written = f"{len(outcomes):,} lines in {target}."
    if zipped := await _patch(run, language, built, outcomes):
        patch = Export(patch_name(run.project, language), OneFile(lambda: [zipped.data]))
        await write_export(patch, await asyncio.to_thread(_inside, run, run.paths.exports, patch))
        is_new |= not why and await make_latest(run, patch)
        written += f" The players' patch is {patch.name}, in the run's folder."
        written = " ".join([written, *(zipped.trial.found or "").splitlines()])
        if zipped.trial.screenshots:
            pictures = Export(screenshots_name(patch.name), list(zipped.trial.screenshots))
            await write_export(pictures, await asyncio.to_thread(_inside, run, run.paths.exports, pictures))

    metrics: dict[str, float] = {"exported_line_count": len(outcomes)}
    if why:
        if not run.options.input_path and await is_behind(run, built):
            behind = f"{LATEST}/ is behind this run's {language} export, since {why}. A whole run brings it up to date."
            run.journal.warn(behind, Step(Phase.EXPORT, language))
        return Ending("completed", f"{written} {LATEST}/ is left alone, since {why}.", metrics)
    if not is_new:
        return Ending("up_to_date", f"{written} They equal those in {LATEST}/.", metrics)
    return Ending("completed", written, metrics)


async def _patch(run: Run, language: str, built: Export, outcomes: Sequence[LineOutcome]) -> Zipped | None:
    """Also says what the game's font lacks, whether or not a patch is wanted."""
    project, writer, step = run.project, run.ingested.format, Step(Phase.EXPORT, language)
    is_wanted = project.config.phase(Phase.EXPORT).patch
    if isinstance(built.content, OneFile) and not is_wanted:
        return None
    outcomes = await asyncio.to_thread(list, outcomes)
    release = await asyncio.to_thread(release_of, project, run.ingested, language, built, outcomes)
    if lacking := await asyncio.to_thread(lambda: boxes(project, language, writer.fonts(release), outcomes)):
        run.attention.append(lacking)
    if not is_wanted:
        return None
    counts = count(outcomes, built, project.config.quality.fail_on)
    for lines, how in ((counts.untranslated, "untranslated"), (counts.failing, "that reach quality.fail_on")):
        if lines:
            run.journal.warn(f"The {language} patch has {lines:,} of {counts.lines:,} lines {how}.", step)
    zipped = await asyncio.to_thread(zip_patch, project, writer, release, counts)
    for warning in zipped.warnings:
        run.journal.warn(f"{language}: {warning}", step)
    return zipped


def _target(run: Run, built: Export) -> Path:
    if run.options.output_path is None:
        return _inside(run, run.paths.exports, built)
    path = run.project.resolve(run.options.output_path, "--output-path")
    replaces_folder = isinstance(built.content, list) and path.exists() and any(path.iterdir())
    if replaces_folder or path.is_relative_to(run.project.input_path):
        raise ExportError(
            f"Exporting to {path} would replace other files.", "Name a new place.", code="validation_error"
        )
    return path


def _inside(run: Run, folder: Path, built: Export) -> Path:
    return run.project.resolve(str(folder), "The export folder") / built.name


def _why_not_whole(run: Run, language: str, outcomes: Outcomes) -> str | None:
    if run.options.narrows_lines or run.options.input_path:
        return "the run was narrowed"
    if any(step.status == "stopped" for step in run.journal.report.steps if step.target_language in (None, language)):
        return "the run stopped early"
    if least := run.project.config.quality.fail_on:
        findings = (finding for outcome in outcomes.flagged() for finding in outcome.findings)
        if any(finding.severity.rank >= least.rank for finding in findings):
            return "findings reach quality.fail_on"
    return "some lines are still to do" if outcomes.has_origin("to_do") else None
