"""The same thing by the same name."""

from collections.abc import Iterator

from rentl_core.checks.base import Check, Subject
from rentl_core.knowledge.doubt import is_doubtful
from rentl_core.knowledge.inflection import find_rendering, holds_every_word
from rentl_core.knowledge.scripts import comparable, key_of
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.knowledge import Term

_LONGEST_BY_CHANCE = 4
"""A longer term inside a word is more likely part of a compound."""


class Glossary(Check):
    """A glossary term or a character's name is not rendered as agreed, or a forbidden rendering is used.

    Case counts only where the entry says so, and inflected forms pass: "herbs" satisfies Herb, "Herbert" does not. A
    term that a model proposed is satisfied by any one of its words, and its finding is only `info`. A short term that
    may be part of another word, as エリ is of エリクサー, gets no finding; a longer one gets `info`.
    """

    id = "glossary"
    category = Category.TERMINOLOGY
    severity = Severity.MAJOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if not subject.terms or not subject.plain_target.strip():
            return
        text = comparable(subject.plain_target)
        for term in subject.terms:
            if _only_inside_markup(term, subject):
                continue
            if wrong := _forbidden_in(text, term, subject):
                use = f'Use "{term.translation}".' if term.translation else "Use another word."
                yield self.finding(f'"{wrong}" is forbidden for {term.term}.', use, metadata={"term": term.term})
            elif term.translation and not _is_rendered(text, term, subject):
                in_doubt = is_doubtful(term, subject.plain_source)
                if not in_doubt or len(term.term) > _LONGEST_BY_CHANCE:
                    yield self._missing(term, in_doubt=in_doubt)

    def _missing(self, term: Term, *, in_doubt: bool) -> Finding:
        renderings = " or ".join(f'"{rendering}"' for rendering in (term.translation, *term.alternatives))
        verb = "stay" if term.do_not_translate else "be"
        return self.finding(
            f"The {'name' if term.is_name else 'term'} {term.term} should {verb} {renderings}.",
            f"Use {renderings}, inflected as the sentence needs.",
            # A pronoun may rightly stand for a name.
            severity=Severity.INFO if term.proposed or in_doubt else Severity.MINOR if term.is_name else None,
            metadata={"term": term.term},
        )


class InconsistentTranslation(Check):
    """An interface string is translated differently from an earlier one with the same source text."""

    id = "inconsistent_translation"
    category = Category.CONSISTENCY
    severity = Severity.MINOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if subject.twins and subject.target not in subject.twins:
            yield self.finding(
                f'The same text is translated as "{subject.twins[0]}" elsewhere.',
                "Use the same words, unless it means something else here.",
            )


def _only_inside_markup(term: Term, subject: Subject) -> bool:
    """The variable `[hero]` is no use of the term "hero"."""
    if subject.plain_source == subject.line.text or subject.markup.scan(term.term):
        return False
    return key_of(term.term).removesuffix("y") not in key_of(subject.plain_source)


def _is_rendered(text: str, term: Term, subject: Subject) -> bool:
    # A rendering may hold markup of its own, which `text` has lost.
    if term.translation in subject.target and subject.markup.scan(term.translation):
        return True
    language = subject.target_language
    renderings = [term.translation, *term.alternatives]
    if term.proposed:
        renderings += [word for word in term.translation.split() if len(word) > 2]
    return any(
        any(find_rendering(text, rendering, language, term.case_sensitive))
        or holds_every_word(text, rendering, language, term.case_sensitive)
        for rendering in renderings
    )


def _forbidden_in(text: str, term: Term, subject: Subject) -> str | None:
    """A forbidden word does not count inside an approved rendering, of this term or of another in the line."""
    if not term.forbidden:
        return None
    approved = [
        match.span()
        for other in subject.terms
        for rendering in filter(None, (other.translation, *other.alternatives))
        for match in find_rendering(text, rendering, subject.target_language, other.case_sensitive)
        # "Herbs" may be forbidden although it is a form of the approved "Herb".
        if other is not term or not any(_same(match[0], wrong, term) for wrong in term.forbidden)
    ]
    for wrong in term.forbidden:
        for match in find_rendering(text, wrong, subject.target_language, term.case_sensitive):
            if not any(start <= match.start() and match.end() <= end for start, end in approved):
                return wrong
    return None


def _same(one: str, other: str, term: Term) -> bool:
    return one == other if term.case_sensitive else one.lower() == other.lower()
