"""Notices a script that is a translation already, as after an export was copied over the game that rentl reads."""

from collections.abc import Iterator
from itertools import chain

from rentl_core.errors import RunError
from rentl_core.knowledge.scripts import letters_of, scripts_of
from rentl_core.project import Project
from rentl_core.store.rows import Outcome
from rentl_core.survey import Survey
from rentl_schemas.phases import Phase

_ENOUGH_LINES = 10
_LINES_SAMPLED = 200
_LEAST_IN_SOURCE_SCRIPT = 0.1


def require_source_text(survey: Survey) -> None:
    """Blocks."""
    state, unseen = survey.state, survey.unseen
    least = max(2, min(_ENOUGH_LINES, len(state.units) // 2))
    if state.store is None or state.options.start_over or not survey.lines_before or len(unseen) < least:
        return
    texts = {_without_spacing(state.script.line(index).text) for index in unseen}
    for language in state.setup.config.target_languages:
        stored = state.store.results.of_kind(Phase.TRANSLATE.value, language)
        made = (result.text for result in stored if result.text and result.outcome == Outcome.DONE)
        by_people = (corrected.text for corrected in state.setup.corrections.get(language, {}).values())
        found = texts.intersection(map(_without_spacing, chain(made, by_people)))
        if len(found) >= least and len(found) * 2 >= len(texts):
            raise RunError(
                f"{len(found):,} of the script's new lines are this project's own {language} translations, "
                "so the input is an export, or one was copied over it. They would be paid for again.",
                "Point project.paths.input_path at the untranslated script, or restore that. "
                "If the input is right, run with --start-over (start_over in Prefect's form).",
            )


def signs_of_a_translation(project: Project, survey: Survey) -> Iterator[str]:
    """For a project whose store cannot tell."""
    unseen, language = survey.unseen, project.config.source_language
    if project.input_path.is_relative_to(project.output_dir):
        yield f"The input lies in {project.output_dir.name}/, where exports go. Is it a translation already?"
    units = survey.state.units.at(unseen[:: len(unseen) // _LINES_SAMPLED + 1])
    sample = [unit.plain for unit in units if unit.has_words]
    in_script = sum(bool(letters_of(scripts_of(language)).search(text)) for text in sample)
    if len(sample) >= _ENOUGH_LINES and in_script < _LEAST_IN_SOURCE_SCRIPT * len(sample):
        yield (
            f"Hardly any new line is written in the letters of {language}, the source language. "
            "Is the input a translation already?"
        )


def _without_spacing(text: str) -> str:
    """An export may have wrapped it."""
    return "".join(text.split())
