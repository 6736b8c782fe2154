"""Patches from the store as it is now, with no run and no model."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from rentl_core.agents.setup import Setup
from rentl_core.errors import ExportError, InvalidInput, RunError
from rentl_core.exporting import Export, build_export
from rentl_core.files.atomic import replace_file
from rentl_core.outcomes import LineOutcome
from rentl_core.patching.building import count, patch_name, release_of, screenshots_name, zip_patch
from rentl_core.patching.fonts import boxes
from rentl_core.project import Project
from rentl_core.review.languages import chosen_language
from rentl_core.script import Ingested, read_script
from rentl_core.store.store import Store
from rentl_core.survey import survey_of
from rentl_schemas.options import RunOptions
from rentl_schemas.patch import PatchCounts, PatchReport, PatchReports


def write_patches(
    project: Project,
    languages: Sequence[str],
    path: Path | None,
    *,
    strict: bool = False,
    on_count: Callable[[str, PatchCounts], None] = lambda language, counts: None,
) -> PatchReports:
    """Blocks. With no languages, for every target. All are counted before the first is written."""
    chosen = list(
        dict.fromkeys(chosen_language(project, each) for each in languages or project.config.target_languages)
    )
    if path:
        _require_usable(project, path, chosen)
    ingested = asyncio.run(read_script(project))
    with Store.open(project) if Store.exists(project) else nullcontext() as store:
        survey = survey_of(project, Setup.read(project), ingested.script, store, RunOptions())
        outcomes = {language: survey.outcomes(language) for language in chosen}
    exports = {language: build_export(ingested, language, outcomes[language]) for language in chosen}
    counts = {
        language: count(outcomes[language], exports[language], project.config.quality.fail_on) for language in chosen
    }
    for language in chosen:
        on_count(language, counts[language])
    for language in chosen:
        _require_ready(language, counts[language], exports[language], strict=strict)
    return PatchReports(
        patches=[
            _write(project, ingested, language, outcomes[language], exports[language], counts[language], path)
            for language in chosen
        ]
    )


def _require_usable(project: Project, path: Path, languages: Sequence[str]) -> None:
    if len(languages) > 1:
        raise InvalidInput(
            "Each language has its own patch.", f"With --output, name one with -t: {', '.join(languages)}."
        )
    if path.suffix.lower() != ".zip":
        raise InvalidInput(f"{path.name} is not the name of a zip file.", "End it with .zip.")
    place = path.resolve()
    holds_the_project = project.workspace.is_relative_to(project.input_path)
    if place.is_relative_to(project.input_path) and not holds_the_project:
        raise InvalidInput(f"{path} is inside the game, which rentl never changes.", "Name a place outside it.")


def _require_ready(language: str, counts: PatchCounts, export: Export, *, strict: bool) -> None:
    if export.problems and not counts.translated:
        raise RunError(f"No {language} line can be written into the game's files.", str(export.problems[0]))
    if counts.lines and not counts.translated:
        raise RunError(f"No line has a translation into {language} yet.", "Run `rentl run-pipeline` first.")
    if strict and (counts.untranslated or counts.failing):
        raise RunError(
            f"No patch was written. In {language}, lines untranslated: {counts.untranslated:,}; "
            f"with findings that reach quality.fail_on: {counts.failing:,}.",
            f"See them with `rentl review export -t {language} --findings`, or leave out --strict.",
        )


def _write(
    project: Project,
    ingested: Ingested,
    language: str,
    outcomes: Sequence[LineOutcome],
    export: Export,
    counts: PatchCounts,
    path: Path | None,
) -> PatchReport:
    release = release_of(project, ingested, language, export, outcomes)
    lacking = boxes(project, language, ingested.format.fonts(release), outcomes)
    zipped = zip_patch(project, ingested.format, release, counts)
    path = path or project.resolve(str(project.output_dir / "patches"), "The patches' folder") / patch_name(
        project, language
    )
    pictures = {path.with_name(screenshots_name(path.name)) / each.name: each.data for each in zipped.trial.screenshots}
    try:
        for target, data in {path: zipped.data, **pictures}.items():
            replace_file(target, data)
    except OSError as error:
        advice = "Free some space, close the program that has it open, or name another file with --output."
        raise ExportError(f"{path} cannot be written: {error.strerror or error}.", advice) from None
    warnings = [*ingested.script.attention, *map(str, export.problems), *zipped.warnings, *filter(None, [lacking])]
    return PatchReport(
        target_language=language,
        path=str(path.absolute()),
        counts=counts,
        files=zipped.names,
        size_bytes=len(zipped.data),
        warnings=warnings,
        engine_says=zipped.trial.found,
        screenshots=[str(each.absolute()) for each in pictures],
    )
