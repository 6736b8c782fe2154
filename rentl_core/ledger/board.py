"""Every line in one language, and the walk through its agents that finds what is stored and what is still to do.

Planning, running and exporting all take this one walk, so they cannot disagree.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from rentl_core.agents.base import Agent, Seat
from rentl_core.ledger.drafts import UNREVIEWED, Draft, Item, Made, Unit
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
    place: int
    """That of the seat in the board's lineup."""
    shelf: Shelf
    recipe: int
    items: list[Item] = field(default_factory=list[Item])
    repeats: list[Item] = field(default_factory=list[Item])
    """Due lines that are not asked about, since one of `items` says the same."""
    held_back: Counter[Reason] = field(default_factory=Counter[Reason])

    @property
    def is_untouched(self) -> bool:
        return not any(item.done or item.tries for item in self.items)

    def hold_back_outdated(self, count: int) -> None:
        if count:
            self.held_back[Reason.OUTDATED] += count

    def ask_once(self) -> None:
        """A line that has a result of its own is redone by itself, since it would not take another's."""
        firsts: dict[tuple[int, int], Item] = {}
        with_own: set[Item] = set()
        for item in self.items:
            said = item.stamp, item.draft.terms_fingerprint
            if (result := self.shelf.latest(item.unit.key, *said)) and result.key == item.unit.key:
                with_own.add(item)
                firsts[said] = item
            firsts.setdefault(said, item)
        asked = with_own.union(firsts.values())
        self.repeats = [item for item in self.items if item not in asked]
        self.items = [item for item in self.items if item in asked]

    def result_of(self, item: Item, made: Made) -> Result:
        terms, run_id = item.draft.terms_fingerprint, self.board.ledger.run_id
        return Result(item.unit.key, item.stamp, terms, self.recipe, made.outcome.value, made.text, made.data, run_id)

    def take(self, items: Sequence[Item], results: Sequence[Result]) -> None:
        """Call it once the results are stored."""
        self.shelf.add(results)
        for item in items:
            item.done = True
            draft = item.draft
            self.apply(draft, item.stamp, self.shelf.latest(draft.unit.key, item.stamp, draft.terms_fingerprint))

    def stored(self, draft: Draft, stamp: int) -> Result | None:
        result = self.shelf.latest(draft.unit.key, stamp, draft.terms_fingerprint)
        return None if result and self.seat.agent.writes_text and _is_unsafe(draft.unit, result) else result

    def apply_stored(self, draft: Draft, stamp: int) -> None:
        self.apply(draft, stamp, self.stored(draft, stamp))

    def apply(self, draft: Draft, stamp: int, result: Result | None) -> None:
        agent, key = self.seat.agent, draft.unit.key
        if result is None:
            if agent.phase is Phase.QA and key not in self.shelf.by_key:
                draft.trail += ((self.place, UNREVIEWED),)
            elif self.board.language:  # Context is never missed for its own sake.
                draft.unsettled = True
            agent.miss(draft, earlier := self.shelf.latest_done(key, stamp))
            if earlier and agent.phase is Phase.TRANSLATE:
                self.board.ledger.keep_edits(draft, self.board.language, earlier)
            return
        # A summary is made again for lines that had one.
        others = draft.trail[:-1] if draft.trail and draft.trail[-1][0] == self.place else draft.trail
        draft.trail = (*others, (self.place, result.recipe_fingerprint))
        if result.outcome != _DONE:
            draft.unsettled |= result.is_set_aside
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
        self,
        ledger: "Ledger",
        language: str,
        lineup: Sequence[Seat],
        deal: Callable[[], list[Draft]],
        view: Sequence[Unit] | None = None,
    ) -> None:
        self.ledger, self.language, self._lineup, self._deal, self._view = ledger, language, lineup, deal, view
        self._open: Work | None = None
        self._start()

    def _start(self) -> None:
        self.drafts, self._passed = self._deal(), 0
        self.in_view = self.drafts if self._view is None else [self.drafts[unit.index] for unit in self._view]
        """The drafts that are walked: all, except in a plan."""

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
        if redo in ("all", "failed") or keys is not None:
            doubtful = ((draft, stamp, work.stored(draft, stamp)) for draft, stamp in self._stamped(agent))
        else:
            doubtful = self._sift(work, keeps_outdated=redo != "outdated")
        for draft, stamp, result in doubtful:
            reason = self._reason(work, draft, stamp, result)
            if keys is not None:
                is_due = reason is not None and draft.unit.key in keys
            else:
                is_due = self._is_due(work, draft, reason, result, redo)
            if is_due and reason:
                work.items.append(Item(draft, stamp, reason))
            else:
                work.apply(draft, stamp, result)
        work.items.sort(key=attrgetter("draft.unit.index"))
        if keys is None:
            work.items = agent.reconsider(work)
            if self._shares_repeats(agent):
                work.ask_once()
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
        agent = work.seat.agent
        for item in work.repeats:
            work.apply_stored(item.draft, item.stamp)
        for item in work.items:
            draft = item.draft
            if not item.done:
                draft.unsettled = True
                if work.shelf.has_seen(draft.unit.key, item.stamp):
                    work.apply_stored(draft, item.stamp)
                else:
                    agent.miss(draft, None)
            if as_forecast:
                draft.forecast = item.reason
                draft.awaited |= agent.writes_text

    def restart(self) -> None:
        self._open = None
        if self._passed:
            self._start()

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
        shelf = self.ledger.shelf(agent.shelf, self.language, of_script=agent.works_on_script)
        if self._shares_repeats(agent):
            shelf.share()
        return Work(self, seat, self._lineup.index(seat), shelf, agent.recipe(self.language))

    def _shares_repeats(self, agent: Agent) -> bool:
        """A summary is of a scene, and not of its lines."""
        return self.ledger.shares_repeats and agent.costs and agent.phase is not Phase.CONTEXT

    def _stamped(self, agent: Agent) -> list[tuple[Draft, int]]:
        agent.prepare(self)
        stamp_of = agent.stamp
        return [(draft, stamp) for draft in self.in_view if (stamp := stamp_of(draft)) is not None]

    def _sift(self, work: Work, *, keeps_outdated: bool) -> list[tuple[Draft, int, Result | None]]:
        """A short cut through `_is_due` for lines that the agent has never seen or has done. Gives the few others."""
        rest: list[tuple[Draft, int, Result | None]] = []
        agent, has_seen, new = work.seat.agent, work.shelf.has_seen, Reason.NEW
        current, outdated = ((work.place, work.recipe),), 0
        for draft, stamp in self._stamped(agent):
            if not has_seen(draft.unit.key, stamp):
                if (draft.unit.selected or not agent.costs) and agent.is_worth_doing(draft):
                    work.items.append(Item(draft, stamp, new))
                else:
                    work.apply(draft, stamp, None)
            elif (result := work.stored(draft, stamp)) is None or result.outcome != _DONE:
                rest.append((draft, stamp, result))
            elif result.recipe_fingerprint == work.recipe:
                draft.trail += current
                agent.apply(draft, result, self)
            elif keeps_outdated and result.run_id != self.ledger.run_id:
                outdated += draft.unit.selected
                draft.trail += ((work.place, result.recipe_fingerprint),)
                agent.apply(draft, result, self)
            else:
                rest.append((draft, stamp, result))
        work.hold_back_outdated(outdated)
        return rest

    def _reason(self, work: Work, draft: Draft, stamp: int, result: Result | None) -> Reason | None:
        if result is None:
            earlier = work.shelf.by_key.get(draft.unit.key)
            if not earlier:
                return Reason.NEW
            terms = {other.terms_fingerprint for other in earlier if other.input_fingerprint == stamp}
            return Reason.TERM_CHANGED if terms and draft.terms_fingerprint not in terms else Reason.CHANGED
        if result.run_id == self.ledger.run_id and work.seat.agent.costs:
            return None  # A retry of this run, which must not repeat its own redo.
        agent = work.seat.agent
        if result.is_set_aside or (
            self.ledger.redo_for(agent.phase) == "failed" and agent.has_failed(draft, result, self)
        ):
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
    if result.outcome != _DONE or result.text is None or unit.plain == unit.line.text:
        return False
    return bool(unit.markup.faults(unit.line.text, result.text))


def _redo_failed(result: Result) -> Finding:
    message = f"Translating it again failed, so it keeps its earlier translation. {result.text}"
    return Finding(check=REDO_FAILED, category=Category.OTHER, severity=Severity.MINOR, message=message)
