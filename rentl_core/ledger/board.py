"""Every line in one language, and the walk through its agents that finds what is stored and what is still to do.

Planning, running and exporting all take this one walk, so they cannot disagree.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rentl_core.agents.base import Agent, Seat
from rentl_core.ledger.drafts import Draft, Item, Made, Unit
from rentl_core.ledger.shelf import Shelf
from rentl_core.store.rows import Outcome, Result
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.options import Redo
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason

if TYPE_CHECKING:
    from rentl_core.ledger.ledger import Ledger

_PAID_FOR_BY: dict[Redo, tuple[Reason, ...]] = {
    "nothing": (),
    "outdated": (Reason.OUTDATED,),
    "failed": (Reason.SET_ASIDE,),
    "all": (Reason.OUTDATED, Reason.SET_ASIDE, Reason.REDO),
}
REDO_FAILED = "redo_failed"
_DONE = Outcome.DONE.value
_MISSING = (Reason.NEW, Reason.CHANGED, Reason.TERM_CHANGED)


@dataclass(eq=False)
class Work:
    """What one agent has to do on one board."""

    board: "Board"
    seat: Seat
    shelf: Shelf
    recipe: int
    items: list[Item] = field(default_factory=list[Item])
    held_back: Counter[Reason] = field(default_factory=Counter[Reason])

    @property
    def is_untouched(self) -> bool:
        return not any(item.done or item.tries for item in self.items)

    def result_of(self, item: Item, made: Made) -> Result:
        terms, run_id = item.draft.terms_fingerprint, self.board.ledger.run_id
        return Result(item.unit.key, item.stamp, terms, self.recipe, made.outcome.value, made.text, made.data, run_id)

    def take(self, items: Sequence[Item], results: Sequence[Result]) -> None:
        """Call it once the results are stored."""
        self.shelf.add(results)
        for item in items:
            item.done = True
            self.apply_stored(item.draft, item.stamp)

    def apply_stored(self, draft: Draft, stamp: int) -> None:
        key, terms = draft.unit.key, draft.terms_fingerprint
        self.apply(draft, stamp, self.shelf.latest(key, stamp, terms))

    def apply(self, draft: Draft, stamp: int, result: Result | None) -> None:
        agent, key = self.seat.agent, draft.unit.key
        if result is None:
            agent.miss(draft, self.shelf.latest_done(key, stamp))
            return
        if result.outcome != _DONE:
            draft.unit.touchy |= result.outcome == Outcome.REFUSED
            # A redo that failed must not cost the line what it had, even if that has an outdated term.
            earlier = self.shelf.latest_done(key, stamp, draft.terms_fingerprint)
            if agent.phase is Phase.TRANSLATE and (earlier := earlier or self.shelf.latest_done(key, stamp)):
                draft.notices += (_redo_failed(result),)
            result = earlier or result
        agent.apply(draft, result, self.board)


class Board:
    """`language` is empty for the source. Its methods block, and one thread at a time may walk it."""

    def __init__(
        self, ledger: "Ledger", language: str, lineup: Sequence[Seat], deal: Callable[[], list[Draft]]
    ) -> None:
        self.ledger, self.language, self._lineup, self._deal = ledger, language, lineup, deal
        self.drafts = deal()
        self._passed = 0
        self._open: Work | None = None

    def open(self, seat: Seat, keys: Collection[int] | None = None) -> Work:
        """Applies all that is stored up to this agent, and holds out the lines due to it, or those of `keys`."""
        if keys is None and self._open and self._open.seat is seat and self._open.is_untouched:
            return self._open
        position = self._lineup.index(seat)
        self._walk_to(position)
        work = self._open = self._work(seat)
        self._passed = position + 1
        agent = seat.agent
        redo = self.ledger.redo_for(seat.phase) if agent.costs else "outdated"
        writes_text, latest = agent.writes_text, work.shelf.latest
        doubts_all = redo == "all" or keys is not None
        for draft, stamp in self._stamped(agent):
            unit = draft.unit
            result = latest(unit.key, stamp, draft.terms_fingerprint)
            if writes_text and result and unit.plain != unit.line.text and _is_unsafe(unit, result):
                result = None
            if result and not doubts_all and result.recipe_fingerprint == work.recipe and result.outcome == _DONE:
                agent.apply(draft, result, self)  # Nearly every line of a nightly run.
                continue
            reason = self._reason(work, draft, stamp, result)
            if keys is not None:
                is_due = reason is not None and unit.key in keys
            else:
                is_due = self._is_due(work, draft, reason, result, redo)
            if is_due and reason:
                work.items.append(Item(draft, stamp, reason))
            else:
                work.apply(draft, stamp, result)
        if keys is None:
            work.items = agent.reconsider(work)
        return work

    def finish(self) -> list[Draft]:
        """The drafts as the last agent leaves them."""
        self._walk_to(len(self._lineup))
        return self.drafts

    def close(self, *, as_forecast: bool = False) -> None:
        """Lines still held get what was stored for them before. A forecast notes that this is about to change."""
        if (work := self._open) is None:
            return
        self._open = None
        for item in work.items:
            if not item.done:
                work.apply_stored(item.draft, item.stamp)
            if as_forecast:
                item.draft.forecast = item.reason
                item.draft.awaited |= work.seat.agent.writes_text

    def restart(self) -> None:
        self._open = None
        if self._passed:
            self.drafts, self._passed = self._deal(), 0

    def _walk_to(self, position: int) -> None:
        self.close()
        if position < self._passed:
            self.restart()
        for seat in self._lineup[self._passed : position]:
            work = self._work(seat)
            for draft, stamp in self._stamped(seat.agent):
                work.apply_stored(draft, stamp)
        self._passed = position

    def _work(self, seat: Seat) -> Work:
        agent = seat.agent
        return Work(self, seat, self.ledger.shelf(agent.shelf, self.language), agent.recipe(self.language))

    def _stamped(self, agent: Agent) -> list[tuple[Draft, int]]:
        agent.prepare(self)
        stamp_of = agent.stamp
        in_view = None if self.language else self.ledger.in_view
        drafts = self.drafts if in_view is None else [self.drafts[unit.index] for unit in in_view]
        return [(draft, stamp) for draft in drafts if (stamp := stamp_of(draft)) is not None]

    def _reason(self, work: Work, draft: Draft, stamp: int, result: Result | None) -> Reason | None:
        if result is None:
            earlier = work.shelf.by_key.get(draft.unit.key)
            if not earlier:
                return Reason.NEW
            terms = {other.terms_fingerprint for other in earlier if other.input_fingerprint == stamp}
            return Reason.TERM_CHANGED if terms and draft.terms_fingerprint not in terms else Reason.CHANGED
        if result.run_id == self.ledger.run_id and work.seat.agent.costs:
            return None  # A retry of this run, which must not repeat its own redo.
        if result.is_set_aside:
            return Reason.SET_ASIDE
        return Reason.REDO if result.recipe_fingerprint == work.recipe else Reason.OUTDATED

    def _is_due(self, work: Work, draft: Draft, reason: Reason | None, result: Result | None, redo: Redo) -> bool:
        agent = work.seat.agent
        if reason is None or (reason is Reason.REDO and redo != "all"):
            return False
        if agent.costs and not draft.unit.selected:
            return False
        if reason in _MISSING:
            return redo == "all" or agent.is_worth_doing(draft)
        stale = redo == "outdated" and result is not None and result.recipe_fingerprint != work.recipe
        if stale or reason in _PAID_FOR_BY[redo]:
            return True
        work.held_back[reason] += 1
        return False


def _is_unsafe(unit: Unit, result: Result) -> bool:
    """A text was whole when it was stored, but the user may have declared further markup since."""
    if result.outcome != _DONE or result.text is None:
        return False
    return bool(unit.markup.faults(unit.line.text, result.text))


def _redo_failed(result: Result) -> Finding:
    message = f"Translating it again failed, so it keeps its earlier translation. {result.text}"
    return Finding(check=REDO_FAILED, category=Category.OTHER, severity=Severity.MINOR, message=message)
