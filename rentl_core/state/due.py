"""When a line is due to an agent. Plans, runs and workers have no other rule."""

from collections.abc import Sequence

from rentl_core.agents.base import Agent
from rentl_core.store.rows import Result
from rentl_schemas.options import Redo
from rentl_schemas.plan import Reason

Reasons = tuple[Reason, ...]
"""Why a line has no current result from an agent, the weightiest first. Empty if it has one."""

_NEW = (Reason.NEW,)
_MISSING = frozenset((Reason.NEW, Reason.CHANGED, Reason.TERM_CHANGED))
_PAID_FOR_BY: dict[Redo, Reason] = {"outdated": Reason.OUTDATED, "failed": Reason.SET_ASIDE}


def why_missing(earlier: Sequence[Result], input_fingerprint: int, terms_fingerprint: int) -> Reasons:
    """For a line that none of its `earlier` results fits."""
    if not earlier:
        return _NEW
    terms = {result.terms_fingerprint for result in earlier if result.input_fingerprint == input_fingerprint}
    return (Reason.TERM_CHANGED if terms and terms_fingerprint not in terms else Reason.CHANGED,)


def why_not_current(result: Result, recipe: int) -> Reasons:
    """For a result that fits its line."""
    outdated = () if result.recipe_fingerprint == recipe else (Reason.OUTDATED,)
    return (Reason.SET_ASIDE, *outdated) if result.is_set_aside else outdated


def is_missing(reasons: Reasons) -> bool:
    return not _MISSING.isdisjoint(reasons)


def is_due(agent: Agent, reasons: Reasons, redo: Redo, *, selected: bool, needed: bool) -> bool:
    """`selected`: the run was asked for the line. `needed`: one of its languages has yet to translate it."""
    if not agent.costs:
        redo = "outdated"
    elif not selected:
        return False
    if redo == "all":
        return True
    if is_missing(reasons):
        # Context for a line that every language already has would be paid for and never read.
        return needed or agent.phase.per_language
    return _PAID_FOR_BY.get(redo) in reasons


def held_back(reasons: Reasons) -> Reason | None:
    """For a line that is not due: what a `--redo` would pay for."""
    return reasons[0] if reasons and not is_missing(reasons) else None
