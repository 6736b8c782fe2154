"""Opens a project's lines for review, and saves what was decided."""

from collections.abc import Generator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from rentl_core.corrections.filing import Author, Decisions
from rentl_core.corrections.progress import progress_of
from rentl_core.project import Project
from rentl_core.review.languages import chosen_language
from rentl_core.survey import survey
from rentl_schemas.options import RunOptions
from rentl_schemas.review import FiledCorrection, ReviewStatus


class Review(NamedTuple):
    decisions: Decisions
    orphans: list[FiledCorrection]
    """Entries that fit no line."""
    shares_repeats: bool


@contextmanager
def reviewing(project: Project, language: str, author: Author, *, dry_run: bool = False) -> Generator[Review]:
    """Blocks. It needs no hold on the project, so it works while a run is going."""
    surveyed = survey(project, RunOptions(languages=[language]))
    with surveyed.state.store or nullcontext():
        decisions = Decisions(surveyed.outcomes(language), language, author)
    orphans = [each for each in surveyed.people.placed.orphans if each.language == language]
    yield Review(decisions, orphans, surveyed.state.shares_repeats)
    if decisions.changes and not dry_run:
        surveyed.file_hand_edits(project)  # A decision may overrule one.
        decisions.save(project)


def review_status(project: Project, language: str | None) -> ReviewStatus:
    """Blocks. Without a language, all."""
    languages = [chosen_language(project, language)] if language else project.config.target_languages
    surveyed = survey(project, RunOptions(languages=languages))
    with surveyed.state.store or nullcontext():
        return ReviewStatus(languages=[progress_of(surveyed.outcomes(each), each) for each in languages])
