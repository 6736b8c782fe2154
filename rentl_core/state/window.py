"""Some lines of one language, passed by each agent in turn: a stored result is applied, or else the line is due."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rentl_core.agents.base import Agent, ScriptView, Turn
from rentl_core.agents.drafts import Draft, Item, Made
from rentl_core.agents.local import FreeAgent
from rentl_core.state.due import Reasons, held_back, is_due, why_missing, why_not_current
from rentl_core.state.results import LineResults
from rentl_core.store.result_index import ResultIndex
from rentl_core.store.rows import Outcome, Result
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason

REDO_FAILED = "redo_failed"
_DONE = Outcome.DONE.value


class WholeScript(ScriptView, Protocol):
    run_id: str
    shares_repeats: bool


@dataclass(eq=False)
class Work:
    """What one agent has to do in a window."""

    lines: "Window"
    turn: Turn
    results: ResultIndex
    recipe: int
    items: list[Item] = field(default_factory=list[Item])
    repeats: list[Item] = field(default_factory=list[Item])
    """Due lines that are not asked about, since one of `items` says the same."""
    held_back: Counter[Reason] = field(default_factory=Counter[Reason])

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
        for item, result in zip(items, results, strict=True):
            item.done = True
            self.apply(item.draft, item.input_fingerprint, result)

    def stored(self, draft: Draft, input_fingerprint: int) -> Result | None:
        result = self.results.latest(draft.unit.key, input_fingerprint, draft.terms_fingerprint)
        return None if result and self.turn.agent.writes_text and _is_unsafe(draft, result) else result

    def reasons(self, draft: Draft, input_fingerprint: int, result: Result | None) -> Reasons:
        if result:
            return why_not_current(result, self.recipe)
        return why_missing(self.results.by_key.get(draft.unit.key, ()), input_fingerprint, draft.terms_fingerprint)

    def apply(self, draft: Draft, input_fingerprint: int, result: Result | None) -> None:
        agent, key = self.turn.agent, draft.unit.key
        if result is None:
            agent.miss(draft, earlier := self.results.latest_done(key, input_fingerprint))
            # A line that waits to be redone with new terms keeps the text that its earlier translation ended as.
            if earlier and agent.phase is Phase.TRANSLATE and (edited := self.lines.stored.last_edit(earlier)):
                last, phase = edited
                draft.rewrite(last.text, "edited" if phase is Phase.EDIT else "model", last.run_id)
            return
        if result.outcome != _DONE:
            if result.outcome == Outcome.REFUSED:
                draft.was_refused = draft.unit.kept_apart = True
            # A redo that failed must not cost the line what it had, even if that has an outdated term.
            earlier = self.results.latest_done(key, input_fingerprint, draft.terms_fingerprint)
            if agent.phase is Phase.TRANSLATE and (
                earlier := earlier or self.results.latest_done(key, input_fingerprint)
            ):
                draft.notices += (_redo_failed(result),)
            result = earlier or result
        agent.apply(draft, result, self.lines)


class Window:
    """It only goes forward through its `turns`. Its methods block, and one thread at a time may use it."""

    def __init__(
        self,
        state: WholeScript,
        turns: Sequence[Turn],
        in_window: list[Draft],
        drafts: Sequence[Draft],
        stored: LineResults,
    ) -> None:
        self.state, self._turns, self.in_window, self.drafts, self.stored = state, turns, in_window, drafts, stored
        self.language = stored.language
        self._passed = 0
        self._open: Work | None = None

    def results(self, kind: str) -> ResultIndex:
        return self.stored.of(kind)

    def texts_of_all_lines(self, kind: str) -> list[Result]:
        return self.stored.texts_of_all_lines(kind)

    def open(self, turn: Turn, keys: Collection[int] | None = None) -> Work:
        """Applies all that is stored up to this agent, and holds out the lines due to it, or those of `keys`."""
        self.pass_turns(self._turns.index(turn))
        work, given = self._next_turn()
        agent, redo = turn.agent, self.state.redo_for(turn.phase)
        for draft, input_fingerprint in given:
            unit, result = draft.unit, work.stored(draft, input_fingerprint)
            reasons = work.reasons(draft, input_fingerprint, result)
            if result and redo == "failed" and not result.is_set_aside and agent.has_failed(draft, result, self):
                reasons = (Reason.SET_ASIDE, *reasons)
            if result and agent.costs and result.run_id == self.state.run_id:
                is_wanted = False  # A retry of this run must not repeat its own redo.
            elif keys is not None:
                is_wanted = unit.key in keys
            else:
                is_wanted = is_due(agent, reasons, redo, selected=unit.selected, needed=unit.needed)
            if is_wanted:
                work.items.append(Item(draft, input_fingerprint, reasons[0] if reasons else Reason.REDO))
                continue
            if unit.selected and (why := held_back(reasons)):
                work.held_back[why] += 1
            work.apply(draft, input_fingerprint, result)
        if keys is None:
            work.items = agent.reconsider(work.items, self)
            if self._shares_repeats(agent):
                work.ask_once()
        self._open = work
        return work

    def close(self, *, as_forecast: bool = False) -> None:
        """Lines still held get what was stored for them before. A forecast notes that this is about to change.

        Call it after the last turn too: a window and its open work would keep each other in memory.
        """
        if (work := self._open) is None:
            return
        self._open = None
        for item in (*work.repeats, *work.items):
            if not item.done:
                work.apply(item.draft, item.input_fingerprint, work.stored(item.draft, item.input_fingerprint))
        for item in work.items if as_forecast else ():
            item.draft.forecast = item.reason
            item.draft.awaited |= work.turn.agent.writes_text

    def pass_turns(self, count: int) -> None:
        """Applies the stored results of the first `count` turns, and notes in each draft what it waits for."""
        self.close()
        while (place := self._passed) < count:
            work, given = self._next_turn()
            shares = self._shares_repeats(work.turn.agent)
            for draft, input_fingerprint in given:
                result = work.stored(draft, input_fingerprint)
                if reasons := work.reasons(draft, input_fingerprint, result):
                    draft.waiting += ((place, reasons),)
                if shares and not (result and result.key == draft.unit.key and result.outcome == _DONE):
                    draft.depends_on_repeats = True
                work.apply(draft, input_fingerprint, result)

    def finish(self) -> None:
        self.pass_turns(len(self._turns))

    def _next_turn(self) -> tuple[Work, list[tuple[Draft, int]]]:
        """Its work, still empty, and the lines that are for its agent, each with its input fingerprint."""
        turn = self._turns[self._passed]
        self._passed += 1
        agent = turn.agent
        agent.prepare(self)
        fingerprinted = zip(self.in_window, map(agent.input_fingerprint, self.in_window), strict=True)
        given = [(draft, fingerprint) for draft, fingerprint in fingerprinted if fingerprint is not None]
        if self._shares_repeats(agent):
            self.stored.share(agent.result_kind, {fingerprint for _, fingerprint in given})
        return Work(self, turn, self.stored.of(agent.result_kind), agent.recipe(self.language)), given

    def _shares_repeats(self, agent: Agent) -> bool:
        """A summary is of a scene, and not of its lines."""
        return self.state.shares_repeats and agent.costs and agent.phase is not Phase.CONTEXT


def _is_unsafe(draft: Draft, result: Result) -> bool:
    """A text was whole when it was stored, but the user may have declared further markup since."""
    unit = draft.unit
    if result.outcome != _DONE or result.text is None or unit.plain == unit.line.text:
        return False
    return bool(unit.markup.faults(unit.line.text, result.text))


def _redo_failed(result: Result) -> Finding:
    message = f"Translating it again failed, so it keeps its earlier translation. {result.text}"
    return Finding(check=REDO_FAILED, category=Category.OTHER, severity=Severity.MINOR, message=message)
