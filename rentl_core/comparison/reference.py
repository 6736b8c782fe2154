"""Scores against a trusted translation. No model is asked."""

from collections.abc import Mapping, Sequence

from sacrebleu.metrics.chrf import CHRF

from rentl_core.checks.base import Subject
from rentl_core.checks.terminology import Glossary
from rentl_core.comparison.candidates import Contest
from rentl_core.knowledge.matching import TermIndex
from rentl_core.knowledge.recurring import recurring_terms
from rentl_core.markup.base import markup_for
from rentl_schemas.comparison import ReferenceScore
from rentl_schemas.knowledge import Knowledge, Term
from rentl_schemas.lines import Line

_MOST_NAMES = 200


def reference_scores(
    contests: Sequence[Contest], reference: Mapping[str, str], glossary: Knowledge | None, language: str
) -> list[ReferenceScore]:
    """The terms are the glossary's or, without one, the names that recur in the reference."""
    markup = markup_for("generic")
    wanted = [markup.plain(reference[contest.line_id]) for contest in contests]
    index = TermIndex(glossary or _names_in(list(reference.values()), language), language)
    searched = [markup.plain(contest.source) for contest in contests] if glossary else wanted
    uses = [
        (contest, term)
        for contest, text in zip(contests, searched, strict=True)
        for term in index.matches(text, contest.speaker)
        if term.translation
    ]
    check = Glossary(Glossary.Parameters())

    def keeps(name: str, contest: Contest, term: Term) -> bool:
        line = Line(line_id=contest.line_id, text=contest.source)
        subject = Subject(line, contest.texts[name], "und", language, markup, [term])
        return bool(subject.plain_target.strip()) and not any(check.inspect(subject))

    return [
        ReferenceScore(
            candidate_name=name,
            lines=len(contests),
            chrf=CHRF().corpus_score([markup.plain(contest.texts[name]) for contest in contests], [wanted]).score,
            term_uses=len(uses),
            term_consistency=sum(keeps(name, *use) for use in uses) / len(uses) if uses else None,
        )
        for name in contests[0].texts
    ]


def _names_in(texts: Sequence[str], language: str) -> Knowledge:
    plain = [markup_for("generic").plain(text) for text in texts]
    names = (name for name, _ in recurring_terms(plain, language, _MOST_NAMES))
    return Knowledge(
        terms=[Term(term=name, translation=name, language=language, case_sensitive=True) for name in names]
    )
