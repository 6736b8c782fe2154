"""Find and replace over the lines that the page's filters show. What is saved is what the preview showed."""

from rentl_core.corrections.filing import Author, Decisions
from rentl_core.errors import InvalidInput
from rentl_core.review.replacing import Search, replace_in
from rentl_schemas.review import LeftAlone, Replacement
from rentl_web.lines import Lines
from rentl_web.listing import matching
from rentl_web.messages import ConfirmedReplace, LineCount, Preview, Replace
from rentl_web.session import Session

_PREVIEWED = 200


def preview(session: Session, wanted: Replace) -> Preview:
    with session.reading() as lines:
        _, replaced, left_alone = _decide(lines, wanted, set())
        return Preview(
            revision=session.revision,
            total=len(replaced),
            lines=replaced[:_PREVIEWED],
            left_alone_total=len(left_alone),
            left_alone=left_alone[:_PREVIEWED],
        )


def replace(session: Session, wanted: ConfirmedReplace) -> LineCount:
    with session.deciding() as lines:
        if wanted.revision != session.revision:
            raise InvalidInput("Lines have changed since the preview.", "Look at it again.", code="conflict")
        decisions, replaced, _ = _decide(lines, wanted, set(wanted.skipped))
        if replaced:
            session.file(lines, decisions, replaced[0].line_id, None)
        return LineCount(lines=len(replaced))


def _decide(lines: Lines, wanted: Replace, skipped: set[str]) -> tuple[Decisions, list[Replacement], list[LeftAlone]]:
    search = Search(wanted.old, wanted.new, wanted.whole_words, wanted.ignore_case, wanted.is_regex)
    decisions = Decisions(lines.outcomes, lines.language, Author(lines.author, search.title))
    places = decisions.once_each(matching(lines, wanted.filters))
    chosen = [place for place in places if lines.outcomes[place].line.line_id not in skipped]
    return decisions, *replace_in(decisions, search, chosen, lines.patterns)
