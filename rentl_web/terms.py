"""Accepting a term that a model has proposed."""

from rentl_core.errors import InvalidInput
from rentl_core.knowledge.accepting import add_to_glossary
from rentl_core.knowledge.matching import TermIndex, may_hold_any
from rentl_core.knowledge.scripts import key_of
from rentl_schemas.knowledge import Term
from rentl_web.lines import Lines
from rentl_web.messages import LineCount, ProposedTerm


def lines_redone(lines: Lines, wanted: ProposedTerm) -> LineCount:
    """A run redoes each machine translation whose approved terms have changed, however it reads now."""
    proposed, knowledge = _proposed(lines, wanted), lines.state.setup.knowledge
    accepted = Term(term=proposed.term, language=lines.language, translation=wanted.translation)
    terms = [accepted if term is proposed else term for term in knowledge.terms]
    index = TermIndex(knowledge.model_copy(update={"terms": terms}), lines.language)
    may_hold = may_hold_any([key_of(accepted.term)])
    units = {draft.unit for draft in lines.drafts if draft.origin in ("model", "edited", "set_aside")}
    holding = (unit for unit in units if may_hold(unit.plain))
    return LineCount(lines=sum(accepted in index.matches(unit.plain, unit.line.speaker) for unit in holding))


def accept(lines: Lines, wanted: ProposedTerm) -> LineCount:
    count, proposed = lines_redone(lines, wanted), _proposed(lines, wanted)
    add_to_glossary(lines.project, proposed.model_copy(update={"translation": wanted.translation.strip()}))
    return count


def _proposed(lines: Lines, wanted: ProposedTerm) -> Term:
    for term in lines.state.setup.knowledge.terms:
        if term.proposed and (term.language, term.term) == (lines.language, wanted.term):
            return term
    raise InvalidInput(f"“{wanted.term}” is not a proposed term.", "It may have been accepted already.")
