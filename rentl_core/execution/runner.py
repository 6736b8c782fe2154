"""Runs one shard for any model agent: pack, ask, validate, store."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rentl_core.agents.drafts import Draft, Item, Made, Unit
from rentl_core.agents.model_agent import Declined, Doubt, Wrong
from rentl_core.agents.numbered import first_pass
from rentl_core.agents.replies import storable
from rentl_core.batching import evenly
from rentl_core.errors import RentlError
from rentl_core.execution.budget import BudgetReached
from rentl_core.execution.resources import RequestMeter, Shard, ShardResources
from rentl_core.execution.together import together
from rentl_core.llm.base import Model
from rentl_core.llm.errors import Refused, TooLong, Unavailable, Unreadable
from rentl_core.llm.pricing import estimate_tokens
from rentl_core.planning.packing import longest_reply, pack, source_tokens
from rentl_core.store.rows import Outcome
from rentl_schemas.lines import Line
from rentl_schemas.plan import Reason

# Requests waiting for a slot. Enough to find one whose scene is free; few enough to choose among quickly.
_WINDOW = 192
_SMALLER_BY = 3
# For an agent that goes in order. Parts of a longer scene go side by side.
_REQUESTS_IN_A_ROW = 48


@dataclass(eq=False)
class _Request:
    items: Sequence[Item]
    place: int
    after: "_Request | None" = None
    """The request before it in the same scene, whose translations it would like to see."""
    finished: bool = False
    is_follow_up: bool = False
    bare: bool = False
    holds_refused_line: bool = False
    to_fallback: bool = False
    failed_at: int | None = None
    """Set where its lines have failed before: the phase's count of successes at that time."""

    @property
    def must_wait(self) -> bool:
        return self.after is not None and not self.after.finished

    def follow_up(self, items: Sequence[Item], **changes: bool) -> "_Request":
        return replace(self, items=items, after=None, is_follow_up=True, **changes)

    def halves(self, **changes: bool) -> list["_Request"]:
        middle = len(self.items) // 2
        return [self.follow_up(half, **changes) for half in (self.items[:middle], self.items[middle:])]


async def run_shard(resources: ShardResources, shard: Shard) -> None:
    """Safe to repeat: only lines without a result are sent. Raises if an endpoint's failure leaves some undone."""
    phase = shard.step.phase
    retry, fallback = resources.config.retry_for(phase), resources.config.fallback_for(phase)
    if fallback and resources.config.endpoint_for(fallback).kind == "embedded" and not shard.agent.takes_plain_models:
        fallback = None
    model = await resources.pool.model(shard.agent.model, retry)
    await _Runner(resources, shard, model, fallback and await resources.pool.model(fallback, retry)).run()


class _Runner:
    def __init__(self, resources: ShardResources, shard: Shard, model: Model, fallback: Model | None) -> None:
        self._resources, self._shard, self._model, self._fallback = resources, shard, model, fallback
        self._agent, self._lines = shard.agent, shard.work.lines
        self._breaker = resources.breaker(shard.step)
        self._most_tries = resources.config.retry_for(shard.step.phase).max_output_retries + 1
        self._outage: Unavailable | None = None

    async def run(self) -> None:
        waiting = iter(await asyncio.to_thread(self._requests))

        async def take_turns() -> None:
            for in_a_row in waiting:
                await self._see_through(*in_a_row)

        await together([take_turns() for _ in range(min(_WINDOW, len(self._shard.items)))])
        if self._shard.undone and (cause := self._breaker.tripped or self._outage):
            raise RentlError.of(cause.info)

    def _requests(self) -> list[Sequence[_Request]]:
        """In groups that each take one slot. Every scene's first comes before any scene's second."""
        scenes: list[list[_Request]] = []
        for place, items in enumerate(pack(self._shard.undone, self._agent)):
            last = scenes[-1][-1] if scenes else None
            if not (last and self._agent.writes_text and _same_scene(last.items[-1], items[0])):
                last = None
                scenes.append([])
            failed_at = self._breaker.successes if items[0].unit.kept_apart else None
            scenes[-1].append(_Request(items, place, last, failed_at=failed_at))
        most = _REQUESTS_IN_A_ROW if self._agent.goes_in_order else 1
        groups = [(depth, group) for scene in scenes for depth, group in enumerate(evenly(scene, most))]
        return [group for _, group in sorted(groups, key=lambda pair: (pair[1][0].place // _WINDOW, pair[0]))]

    async def _see_through(self, *in_a_row: _Request) -> None:
        first = in_a_row[0]
        model = self._fallback if first.to_fallback and self._fallback else self._model
        follow_ups: list[_Request] = []

        def priority() -> tuple[int, ...]:
            return (first.must_wait, not first.is_follow_up, self._shard.number, first.place)

        try:
            if not self._resources.is_stopped(self._shard.step):
                # The slot is held until a result is stored, so a crash loses no more requests than there are slots.
                async with self._resources.cap(self._shard.step.phase), model.slot(priority):
                    for request in in_a_row:
                        follow_ups += await self._try(request, model)
        except BudgetReached:
            pass
        except RentlError as error:  # A rejected key or a full disk. Requests in flight are left to finish.
            self._breaker.trip(error)
        await together([self._see_through(follow_up) for follow_up in follow_ups])
        in_a_row[-1].finished = True

    async def _try(self, request: _Request, model: Model) -> list[_Request]:
        if self._resources.is_stopped(self._shard.step):
            return []
        if self._breaker.most_lines and len(request.items) > self._breaker.most_lines:
            return request.halves()
        successes = self._breaker.successes
        try:
            follow_ups = await self._ask(request, model)
        except Refused as error:
            if request.bare:
                await self._require_innocent_prompt(model, error)
            return await self._after_refusal(request, error)
        except (TooLong, Unreadable) as error:
            return await self._after_useless_reply(request, error)
        except Unavailable as error:
            return await self._after_outage(request, error, successes)
        request.finished = True
        return follow_ups

    async def _ask(self, request: _Request, model: Model) -> list[_Request]:
        items = request.items
        question = self._agent.question(items, self._lines, bare=request.bare)
        expected = round(self._agent.reply_share * source_tokens(items))
        context, needed = await model.context_tokens(), estimate_tokens(question.prompt) + expected
        if context and needed > context and len(items) > 1:
            return request.halves()
        limit = longest_reply(items, self._lines.language) if self._agent.writes_text else None
        question = question.model_copy(update={"expected_output_tokens": expected, "max_output_tokens": limit})
        try:
            answer = await model.ask(question, self._meter(len(items)))
        except TooLong as error:
            if not (error.partial and first_pass(error.partial.text, len(items))):
                raise
            answer = error.partial
        data = self._agent.data_of(answer, items)
        verdicts = list(zip(items, self._agent.read(data, items, self._lines), strict=True))
        wrong = [(item, fault) for item, fault in verdicts if isinstance(fault, Wrong)]
        if good := [(item, made) for item, made in verdicts if isinstance(made, Made)]:
            await self._store(good, answer.request_id, was_refused=request.to_fallback)
            self._breaker.succeeded(len(items) if len(good) >= len(wrong) else 0)
        elif self._is_fair_test(request) and not self._breaker.successes:  # Else these lines are just hard.
            self._breaker.useless(wrong[0][1])
        if len(wrong) > len(good) and not request.is_follow_up:
            self._breaker.too_many(len(items))
        return await self._ask_again(request, wrong)

    async def _ask_again(self, request: _Request, wrong: Sequence[tuple[Item, Wrong]]) -> list[_Request]:
        """First in smaller requests that say what was wrong. The last try is alone, with nothing around the line."""
        together: list[Item] = []
        follow_ups: list[_Request] = []
        for item, fault in wrong:
            item.fault, item.tries = fault, item.tries + 1
            is_declined, is_spent = isinstance(fault, Declined), item.tries >= self._most_tries
            item.unit.kept_apart |= is_declined
            if is_declined and request.bare and len(request.items) == 1:
                follow_ups += await self._give_up(request, [item], Outcome.REFUSED)
            elif is_spent and not isinstance(fault, Doubt | Declined):
                follow_ups += await self._give_up(request, [item], Outcome.SET_ASIDE)
            elif is_declined or item.tries >= self._most_tries - 1:
                follow_ups.append(request.follow_up([item], bare=True))
            else:
                together.append(item)
        size = -(-len(request.items) // _SMALLER_BY)
        return follow_ups + [request.follow_up(group) for group in evenly(together, size)]

    async def _after_useless_reply(self, request: _Request, error: RentlError) -> list[_Request]:
        if self._is_fair_test(request):
            self._breaker.useless(error.info.message)
        if len(request.items) == 1:
            if isinstance(error, TooLong) and request.items[0].tries:
                request.bare = True  # It may be the context that does not fit.
            return await self._ask_again(request, [(request.items[0], Wrong(error.info.message))])
        self._breaker.too_many(len(request.items))
        return request.halves()

    async def _after_refusal(self, request: _Request, error: Refused) -> list[_Request]:
        """The cause may be a line, or something sent along with it. Asking without the rest tells which."""
        items = request.items
        if not request.bare and (len(items) == 1 or not request.holds_refused_line):
            return [request.follow_up(items, bare=True)]
        for item in items:
            item.unit.kept_apart = True  # Until it is answered, each is a suspect, and serves no other as context.
        if len(items) > 1:
            return request.halves(bare=False, holds_refused_line=True)
        items[0].fault = error.info.message
        return await self._give_up(request, items, Outcome.REFUSED)

    async def _after_outage(self, request: _Request, error: Unavailable, successes_before: int) -> list[_Request]:
        """The server may choke on one line. Halves tell: in an outage they fail too, and trip the breaker."""
        items, successes = request.items, self._breaker.successes
        if len(items) == 1 and request.failed_at is not None and successes > request.failed_at:
            items[0].fault = f"The endpoint fails on this line, while it answers others. {error.info.message}"
            return await self._give_up(request, items, Outcome.REFUSED)
        self._outage = error
        if successes == successes_before:
            self._breaker.exhausted(error)
        if len(items) == 1:
            is_first_try = self._agent.most_lines == 1 and request.failed_at is None
            return [replace(request.follow_up(items, bare=True), failed_at=successes)] if is_first_try else []
        for item in items:
            item.unit.kept_apart = True
        return [replace(half, failed_at=successes_before, bare=len(half.items) == 1) for half in request.halves()]

    async def _require_innocent_prompt(self, model: Model, error: Refused) -> None:
        """If what every request carries is refused, splitting would set the whole game aside, line by line."""
        if self._breaker.successes or self._breaker.prompt_was_tried or self._fallback:
            return
        self._breaker.prompt_was_tried = True
        harmless = Line(line_id="", text="OK")
        item = Item(Draft(Unit(0, 0, harmless, self._lines.state.markup_of(harmless))), 0, Reason.NEW)
        try:
            with suppress(TooLong, Unreadable, Unavailable):
                await model.ask(self._agent.question([item], self._lines, bare=True), self._meter(1))
        except Refused:
            message = f"{error.info.message} It refuses a harmless line too, so the cause is in the prompt."
            raise Refused(message, "Reword the style guide, the game's name or the agent's profile.") from None

    def _is_fair_test(self, request: _Request) -> bool:
        """Whether a useless reply speaks against the model, and not against a line that has been singled out."""
        return len(request.items) > 1 or (self._agent.most_lines == 1 and not request.is_follow_up)

    def _meter(self, line_count: int) -> RequestMeter:
        return RequestMeter(self._resources, self._shard, line_count)

    async def _give_up(self, request: _Request, items: Sequence[Item], outcome: Outcome) -> list[_Request]:
        if self._fallback and not request.to_fallback:
            for item in items:
                item.fault, item.tries = None, 0
            return [replace(request.follow_up(items, to_fallback=True, bare=False), failed_at=None)]
        if not self._breaker.tripped:
            reasons = [(item, Made(storable(item.fault or ""), outcome=outcome)) for item in items]
            await self._store(reasons, None, was_refused=outcome is Outcome.REFUSED)
            for item in items:
                message = f"{self._agent.name} set {item.unit.line.line_id} aside. {item.fault}"
                self._resources.reporter.log("warn", "line_set_aside", message, self._shard.step)
        return []

    async def _store(self, made: Sequence[tuple[Item, Made]], request_id: str | None, *, was_refused: bool) -> None:
        work, agent = self._shard.work, self._agent
        results = [work.result_of(item, each) for item, each in made]
        add = self._resources.store.results.add
        await asyncio.to_thread(add, agent.result_kind, self._lines.language, agent.name, results, request_id)
        items = [item for item, _ in made]
        for item in items:
            item.unit.kept_apart &= was_refused
        work.take(items, results)
        self._resources.reporter.count(self._shard.step, lines=len(items))


def _same_scene(first: Item, second: Item) -> bool:
    return first.unit.is_spoken and first.unit.line.scene_id == second.unit.line.scene_id
