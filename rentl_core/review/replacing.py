"""Find and replace in a language's translations. Tags and variables are never searched, and stay whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from rentl_core.corrections.filing import Author, Decisions
from rentl_core.errors import InvalidInput
from rentl_core.files.limits import length_problem
from rentl_core.findings import OUTDATED, UNUSABLE
from rentl_core.markup.base import Markup, markup_for
from rentl_core.markup.tokens import Role
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.fixes import fault_in
from rentl_core.review.languages import chosen_language
from rentl_core.review.selecting import Selection, selected
from rentl_core.review.session import reviewing
from rentl_schemas.review import LeftAlone, Replaced, Replacement

_HIDDEN = "\0"
_SECONDS_PER_LINE = 2


@dataclass(frozen=True)
class Search:
    old: str
    new: str
    whole_words: bool = False
    ignore_case: bool = False
    is_regex: bool = False

    @property
    def title(self) -> str:
        return f"replace “{self.old}” with “{self.new}”"

    @cached_property
    def pattern(self) -> "regex.Pattern[str]":
        if not self.old:
            raise InvalidInput("The text to replace is empty.", "Give the text to look for first, then the new text.")
        pattern = self.old if self.is_regex else regex.escape(self.old)
        try:
            return regex.compile(
                rf"(?<!\w)(?:{pattern})(?!\w)" if self.whole_words else pattern, regex.I * self.ignore_case
            )
        except regex.error as error:
            message = f"{self.old!r} is not a regular expression: {error}."
            raise InvalidInput(message, "Mend it, or leave out --regex to look for plain text.") from None

    def applied_to(self, text: str, markup: Markup) -> str:
        searched = text
        for token in markup.scan(text):
            searched = searched[: token.start] + _HIDDEN * (token.end - token.start) + searched[token.end :]
        try:
            found = self.pattern.finditer(searched, timeout=_SECONDS_PER_LINE)  # pyright: ignore[reportUnknownMemberType]
            for each in reversed(list(filter(_is_prose, found))):
                text = (
                    text[: each.start()] + (each.expand(self.new) if self.is_regex else self.new) + text[each.end() :]
                )
        except TimeoutError:
            raise InvalidInput(f"{self.old!r} takes too long to search for.", "Simplify the expression.") from None
        except (regex.error, IndexError) as error:
            advice = r"Name a group as \1, and write a backslash as \\."
            raise InvalidInput(f"{self.new!r} cannot replace it: {error}.", advice) from None
        return text


def _is_prose(found: "regex.Match[str]") -> bool:
    """An empty match may lie inside a tag."""
    around = found.string[max(0, found.start() - 1) : found.end() + 1]
    return _HIDDEN not in found[0] and (bool(found[0]) or around != _HIDDEN * 2)


def replace_text(
    project: Project,
    language: str | None,
    search: Search,
    selection: Selection,
    *,
    by: str | None = None,
    dry_run: bool = False,
) -> Replaced:
    """Blocks. Each changed line gets a correction."""
    language, tags = chosen_language(project, language), tuple(project.config.project.formats.markup_patterns)
    search.applied_to("", markup_for("generic"))  # A bad pattern is refused before the script is read.
    with reviewing(project, language, Author.of(project, by, search.title), dry_run=dry_run) as (decisions, _, _):
        chosen = decisions.once_each(selected(decisions.outcomes, selection))
        lines, left_alone = replace_in(decisions, search, chosen, tags)
    return Replaced(target_language=language, dry_run=dry_run, lines=lines, left_alone=left_alone)


def replace_in(
    decisions: Decisions, search: Search, indexes: Sequence[int], tags: tuple[str, ...]
) -> tuple[list[Replacement], list[LeftAlone]]:
    """Adds the changes to `decisions`, and saves nothing."""
    lines: list[Replacement] = []
    left_alone: list[LeftAlone] = []
    for index in indexes:
        outcome = decisions.outcomes[index]
        line, before, markup = outcome.line, outcome.text, markup_for(outcome.line.markup, tags)
        if before is None or (typed := search.applied_to(before, markup)) == before:
            continue
        after = markup.repair(line.text, typed)
        if reason := _objection(outcome, after, markup, tags):
            left_alone.append(LeftAlone(line_id=line.line_id, reason=reason))
        else:
            decisions.reword(index, after)
            lines.append(Replacement(line_id=line.line_id, before=before, after=after))
    return lines, left_alone


def _objection(outcome: LineOutcome, text: str, markup: Markup, tags: Sequence[str]) -> str | None:
    if not text.strip():
        return "Nothing would be left of it."
    if too_long := length_problem(text, outcome.line.line_id):
        return too_long.message
    if fault := fault_in(outcome.line, text, tags):
        return fault[1]
    if _tags(text, markup) != _tags(outcome.text or "", markup):
        return "The new text would add a tag or a variable."
    if not outcome.decision and any(finding.check in (OUTDATED, UNUSABLE) for finding in outcome.findings):
        return "A person's translation of it needs review first, which a correction would hide."
    return None


def _tags(text: str, markup: Markup) -> list[str]:
    return [token.text for token in markup.scan(text) if token.role not in (Role.LITERAL, Role.BREAK)]
