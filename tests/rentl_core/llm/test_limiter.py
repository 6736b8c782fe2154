import asyncio
import random
import selectors

import pytest

from rentl_core.llm.limiter import Limiter
from rentl_core.llm.slots import Slots
from rentl_core.llm.waits import asked_wait, backoff
from rentl_schemas.config.pipeline import RetryConfig


async def waiting(*coroutines):
    tasks = [asyncio.create_task(each) for each in coroutines]
    await asyncio.sleep(0)
    return tasks


async def test_a_free_slot_goes_to_whoever_is_most_urgent_just_then():
    slots, served = Slots(1), []
    urgency = {"a": 1, "b": 2, "c": 2, "d": 3}

    async def work(name):
        await slots.acquire(lambda: (urgency[name],))
        served.append(name)
        slots.release()

    await slots.acquire()
    tasks = await waiting(*map(work, urgency))
    urgency["d"] = 0
    slots.release()
    await asyncio.gather(*tasks)
    assert served == ["d", "a", "b", "c"]


@pytest.mark.parametrize("cancelled_first", [True, False])
async def test_a_slot_that_meets_a_cancellation_goes_to_the_next_in_line(cancelled_first):
    slots = Slots(1)
    await slots.acquire()
    first, second = await waiting(slots.acquire(), slots.acquire())
    for step in (first.cancel, slots.release)[:: 1 if cancelled_first else -1]:
        step()
    await asyncio.wait_for(second, 30)
    assert (first.cancelled(), slots.taken) == (True, 1)


class VirtualTime(asyncio.SelectorEventLoop):
    """Skips every wait, so that hours pass at once and the same way each time."""

    def __init__(self):
        self.now = 0.0
        selector = selectors.SelectSelector()
        selector.select = self._skip
        super().__init__(selector)

    def _skip(self, seconds):
        self.now += seconds
        return []

    def time(self):
        return self.now


def in_virtual_time(coroutine):
    with asyncio.Runner(loop_factory=VirtualTime) as runner:
        return runner.run(coroutine)


async def work_through(limiter, requests, is_limited):
    """The seconds it took, and how often each request was turned away. An answer takes about 4 s."""
    clock, dice, on_the_wire = asyncio.get_running_loop().time, random.Random(0), 0

    async def one():
        nonlocal on_the_wire
        await limiter.slots.acquire()
        times = 0
        while await limiter.admit(0, times) and is_limited(on_the_wire):
            await asyncio.sleep(0.05)
            times += 1
            wait = 2 ** (times - 1) * dice.uniform(0.5, 1)
            limiter.rate_limited(wait, times)
            limiter.leave()
            await asyncio.sleep(wait)
        on_the_wire += 1
        await asyncio.sleep(dice.uniform(2, 6))
        on_the_wire -= 1
        limiter.answered()
        limiter.leave()
        limiter.slots.release()
        return times

    started = clock()
    times_limited = await asyncio.gather(*(one() for _ in range(requests)))
    return clock() - started, times_limited


@pytest.mark.parametrize("accepted", [1, 3, 10])
def test_it_eases_off_to_what_the_endpoint_accepts_and_recovers_afterwards(accepted):
    async def scenario():
        limiter = Limiter(16)
        seconds, times_limited = await work_through(limiter, 300, lambda on_the_wire: on_the_wire >= accepted)
        assert max(times_limited) <= RetryConfig().max_retries
        assert seconds <= 1.25 * 300 * 4 / accepted
        await work_through(limiter, 150, lambda on_the_wire: False)
        seconds, _ = await work_through(limiter, 16, lambda on_the_wire: False)
        assert seconds <= 6

    in_virtual_time(scenario())


def test_one_rate_limit_in_five_at_random_costs_little_speed():
    dice = random.Random(1)
    seconds, _ = in_virtual_time(work_through(Limiter(16), 600, lambda on_the_wire: dice.random() < 0.2))
    assert seconds <= 1.4 * 600 * 4 / 16


def test_everyone_waits_while_the_endpoint_turns_all_away():
    async def scenario():
        limiter = Limiter(4)
        for _ in range(3):
            await limiter.admit(0)
            limiter.rate_limited(45, 1)
            limiter.leave()
        return await limiter.admit(0)

    assert in_virtual_time(scenario()).sent_at == 45


def test_requests_per_minute_are_not_passed():
    async def scenario():
        limiter = Limiter(9, requests_per_minute=2)
        return [(await limiter.admit(0)).sent_at for _ in range(5)]

    assert in_virtual_time(scenario()) == [0, 0, 60, 60, 120]


def test_tokens_per_minute_count_what_was_really_used_and_let_a_large_request_go_alone():
    async def scenario():
        limiter = Limiter(9, tokens_per_minute=100)
        large = await limiter.admit(500)
        large.tokens = 90
        return [ticket.sent_at for ticket in (large, await limiter.admit(10), await limiter.admit(10))]

    assert in_virtual_time(scenario()) == [0, 0, 60]


NOON = {"date": "Fri, 25 Dec 2026 12:00:00 GMT"}


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after": "1.5"}, "", 1.5),
        ({"retry-after": "9", "retry-after-ms": "250"}, "", 0.25),
        ({"retry-after": "Fri, 25 Dec 2026 12:00:30 GMT", **NOON}, "", 30),
        ({"retry-after": "Fri, 25 Dec 2026 11:00:00 GMT", **NOON}, "", 0),
        ({"x-ratelimit-reset": "1798200020000", **NOON}, "", 20),
        ({}, '{"details":[{"retryDelay": "17s"}]}', 17),
        ({}, "Please try again in 1m30.5s.", 90.5),
        ({}, "Please retry after 20 seconds.", 20),
        ({"retry-after": "soon"}, "", None),
        ({"retry-after": "nan"}, "", None),
    ],
)
def test_the_wait_is_read_in_all_its_forms(headers, body, seconds):
    assert asked_wait(headers, body, rate_limited=True) == seconds


def test_backoff_doubles_up_to_its_limit_but_never_undercuts_the_endpoint():
    retry = RetryConfig(backoff_s=1, max_backoff_s=30)
    assert 2 <= backoff(retry, 3, None) <= 4
    assert 15 <= backoff(retry, 5000, None) <= 30
    assert backoff(retry, 1, 100) >= 100
