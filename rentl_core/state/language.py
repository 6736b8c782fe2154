"""Every line in one language, and the walk through its agents that finds what is stored and what is still to do.

Planning, running and exporting all take this one walk, so they cannot disagree.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Protocol

from rentl_core.agents.base import Agent, ScriptView, Turn
from rentl_core.agents.drafts import UNREVIEWED, Draft, Item, Made, Unit
from rentl_core.agents.local import FreeAgent
from rentl_core.store.result_index import ResultIndex
from rentl_core.store.rows import Outcome, Result
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.options import Redo
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason

_PAID_FOR_BY: dict[Redo, tuple[Reason, ...]] = {
    "nothing": (),
    "outdated": (Reason.OUTDATED,),
    "failed": (Reason.SET_ASIDE,),
    "all": (Reason.OUTDATED, Reason.SET_ASIDE, Reason.REDO),
}
REDO_FAILED = "redo_failed"
_DONE = Outcome.DONE.value
_MISSING = (Reason.NEW, Reason.CHANGED, Reason.TERM_CHANGED)


class WholeScript(ScriptView, Protocol):
    run_id: str
    shares_repeats: bool

    def results(self, kind: str, language: str, *, of_script: bool = True) -> ResultIndex: ...

    def keep_edits(self, draft: Draft, language: str, translation: Result) -> None: ...


@dataclass(eq=False)
class Work:
    """What one agent has to do in one language."""

    lines: "LanguageState"
    turn: Turn
    place: int
    """That of the turn among the language's."""
    results: ResultIndex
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
            said = item.input_fingerprint, item.draft.terms_fingerprint
            if (result := self.results.latest(item.unit.key, *said)) and result.key == item.unit.key:
                with_own.add(item)
                firsts[said] = item
            firsts.setdefault(said, item)
        asked = with_own.union(firsts.values())
        self.repeats = [item for item in self.items if item not in asked]
        self.items = [item for item in self.items if item in asked]

    def result_of(self, item: Item, made: Made) -> Result:
        terms, run_id = item.draft.terms_fingerprint, self.lines.state.run_id
        return Result(
            item.unit.key, item.input_fingerprint, terms, self.recipe, made.outcome.value, made.text, made.data, run_id
        )

    def made_by(self, agent: FreeAgent) -> list[Result]:
        made = agent.make(self.items, self.lines) if self.items else []
        return [self.result_of(item, each) for item, each in zip(self.items, made, strict=True)]

    def take(self, items: Sequence[Item], results: Sequence[Result]) -> None:
        """Call it once the results are stored."""
        self.results.add(results)
        for item in items:
            item.done = True
            draft = item.draft
            self.apply(
                draft,
                item.input_fingerprint,
                self.results.latest(draft.unit.key, item.input_fingerprint, draft.terms_fingerprint),
            )

    def stored(self, draft: Draft, input_fingerprint: int) -> Result | None:
        result = self.results.latest(draft.unit.key, input_fingerprint, draft.terms_fingerprint)
        return None if result and self.turn.agent.writes_text and _is_unsafe(draft.unit, result) else result

    def apply_stored(self, draft: Draft, input_fingerprint: int) -> None:
        self.apply(draft, input_fingerprint, self.stored(draft, input_fingerprint))

    def apply(self, draft: Draft, input_fingerprint: int, result: Result | None) -> None:
        agent, key = self.turn.agent, draft.unit.key
        if result is None:
            if agent.phase is Phase.QA and key not in self.results.by_key:
                draft.trail += ((self.place, UNREVIEWED),)
            elif self.lines.language:  # Context is never missed for its own sake.
                draft.unsettled = True
            agent.miss(draft, earlier := self.results.latest_done(key, input_fingerprint))
            if earlier and agent.phase is Phase.TRANSLATE:
                self.lines.state.keep_edits(draft, self.lines.language, earlier)
            return
        # A summary is made again for lines that had one.
        others = draft.trail[:-1] if draft.trail and draft.trail[-1][0] == self.place else draft.trail
        draft.trail = (*others, (self.place, result.recipe_fingerprint))
        if result.outcome != _DONE:
            draft.unsettled |= result.is_set_aside
            draft.unit.kept_apart |= result.outcome == Outcome.REFUSED
            # A redo that failed must not cost the line what it had, even if that has an outdated term.
            earlier = self.results.latest_done(key, input_fingerprint, draft.terms_fingerprint)
            if agent.phase is Phase.TRANSLATE and (
                earlier := earlier or self.results.latest_done(key, input_fingerprint)
            ):
                draft.notices += (_redo_failed(result),)
            result = earlier or result
        agent.apply(draft, result, self.lines)


class LanguageState:
    """`language` is empty for the source. Its methods block, and one thread at a time may walk it."""

    def __init__(
        self,
        state: WholeScript,
        language: str,
        turns: Sequence[Turn],
        start_drafts: Callable[[], list[Draft]],
        view: Sequence[Unit] | None = None,
    ) -> None:
        self.state, self.language, self._turns, self._first_drafts, self._view = (
            state,
            language,
            turns,
            start_drafts,
            view,
        )
        self._open: Work | None = None
        self._start()

    def _start(self) -> None:
        self.drafts, self._passed = self._first_drafts(), 0
        self.in_view = self.drafts if self._view is None else [self.drafts[unit.index] for unit in self._view]
        """The drafts that are walked: all, except in a plan."""

    def open(self, turn: Turn, keys: Collection[int] | None = None) -> Work:
        """Applies all that is stored up to this agent, and holds out the lines due to it, or those of `keys`."""
        if keys is None and self._open and self._open.turn is turn and self._open.is_untouched:
            return self._open
        position = self._turns.index(turn)
        self._walk_to(position)
        work = self._open = self._work(turn)
        self._passed = position + 1
        agent = turn.agent
        redo = self.state.redo_for(turn.phase) if agent.costs else "outdated"
        if redo in ("all", "failed") or keys is not None:
            doubtful = (
                (draft, input_fingerprint, work.stored(draft, input_fingerprint))
                for draft, input_fingerprint in self._fingerprinted(agent)
            )
        else:
            doubtful = self._sift(work, keeps_outdated=redo != "outdated")
        for draft, input_fingerprint, result in doubtful:
            reason = self._reason(work, draft, input_fingerprint, result)
            if keys is not None:
                is_due = reason is not None and draft.unit.key in keys
            else:
                is_due = self._is_due(work, draft, reason, result, redo)
            if is_due and reason:
                work.items.append(Item(draft, input_fingerprint, reason))
            else:
                work.apply(draft, input_fingerprint, result)
        work.items.sort(key=attrgetter("draft.unit.index"))
        if keys is None:
            work.items = agent.reconsider(work.items, self)
            if self._shares_repeats(agent):
                work.ask_once()
        return work

    def finish(self) -> list[Draft]:
        """The drafts as the last agent leaves them."""
        self._walk_to(len(self._turns))
        return self.drafts

    def close(self, *, as_forecast: bool = False) -> None:
        """Lines still held get what was stored for them before. A forecast notes that this is about to change."""
        if (work := self._open) is None:
            return
        self._open = None
        agent = work.turn.agent
        for item in work.repeats:
            work.apply_stored(item.draft, item.input_fingerprint)
        for item in work.items:
            draft = item.draft
            if not item.done:
                draft.unsettled = True
                if work.results.has_seen(draft.unit.key, item.input_fingerprint):
                    work.apply_stored(draft, item.input_fingerprint)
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
        for turn in self._turns[self._passed : position]:
            work = self._work(turn)
            for draft, input_fingerprint in self._fingerprinted(turn.agent):
                work.apply_stored(draft, input_fingerprint)
        self._passed = position

    def _work(self, turn: Turn) -> Work:
        agent = turn.agent
        results = self.state.results(agent.result_kind, self.language, of_script=agent.works_on_script)
        if self._shares_repeats(agent):
            results.share()
        return Work(self, turn, self._turns.index(turn), results, agent.recipe(self.language))

    def _shares_repeats(self, agent: Agent) -> bool:
        """A summary is of a scene, and not of its lines."""
        return self.state.shares_repeats and agent.costs and agent.phase is not Phase.CONTEXT

    def _fingerprinted(self, agent: Agent) -> list[tuple[Draft, int]]:
        agent.prepare(self)
        fingerprint_of = agent.input_fingerprint
        return [
            (draft, input_fingerprint)
            for draft in self.in_view
            if (input_fingerprint := fingerprint_of(draft)) is not None
        ]

    def _sift(self, work: Work, *, keeps_outdated: bool) -> list[tuple[Draft, int, Result | None]]:
        """A short cut through `_is_due` for lines that the agent has never seen or has done. Gives the few others."""
        rest: list[tuple[Draft, int, Result | None]] = []
        agent, has_seen, new = work.turn.agent, work.results.has_seen, Reason.NEW
        current, outdated = ((work.place, work.recipe),), 0
        for draft, input_fingerprint in self._fingerprinted(agent):
            if not has_seen(draft.unit.key, input_fingerprint):
                if (draft.unit.selected or not agent.costs) and agent.is_worth_doing(draft):
                    work.items.append(Item(draft, input_fingerprint, new))
                else:
                    work.apply(draft, input_fingerprint, None)
            elif (result := work.stored(draft, input_fingerprint)) is None or result.outcome != _DONE:
                rest.append((draft, input_fingerprint, result))
            elif result.recipe_fingerprint == work.recipe:
                draft.trail += current
                agent.apply(draft, result, self)
            elif keeps_outdated and result.run_id != self.state.run_id:
                outdated += draft.unit.selected
                draft.trail += ((work.place, result.recipe_fingerprint),)
                agent.apply(draft, result, self)
            else:
                rest.append((draft, input_fingerprint, result))
        work.hold_back_outdated(outdated)
        return rest

    def _reason(self, work: Work, draft: Draft, input_fingerprint: int, result: Result | None) -> Reason | None:
        if result is None:
            earlier = work.results.by_key.get(draft.unit.key)
            if not earlier:
                return Reason.NEW
            terms = {other.terms_fingerprint for other in earlier if other.input_fingerprint == input_fingerprint}
            return Reason.TERM_CHANGED if terms and draft.terms_fingerprint not in terms else Reason.CHANGED
        if result.run_id == self.state.run_id and work.turn.agent.costs:
            return None  # A retry of this run, which must not repeat its own redo.
        agent = work.turn.agent
        if result.is_set_aside or (
            self.state.redo_for(agent.phase) == "failed" and agent.has_failed(draft, result, self)
        ):
            return Reason.SET_ASIDE
        return Reason.REDO if result.recipe_fingerprint == work.recipe else Reason.OUTDATED

    def _is_due(self, work: Work, draft: Draft, reason: Reason | None, result: Result | None, redo: Redo) -> bool:
        agent = work.turn.agent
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
