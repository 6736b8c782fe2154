"""How hard one endpoint is pressed, over all models, phases and languages."""

import asyncio
from collections import deque
from dataclasses import dataclass

from rentl_core.llm.slots import Slots

_MINUTE_SECONDS = 60
_LIMITS_IN_A_ROW = 3
_ANSWERS_PER_STEP_UP = 8


def _now() -> float:
    return asyncio.get_running_loop().time()


@dataclass
class Ticket:
    """Leave to send one request."""

    sent_at: float
    tokens: int
    """An estimate, until the endpoint has reported the real count."""


class Limiter:
    """`slots` is what callers hold, retries included. Behind it, `admit` decides when a request goes on the wire."""

    def __init__(
        self,
        slots: int,
        requests_per_minute: int | None = None,
        tokens_per_minute: int | None = None,
    ) -> None:
        self.slots = Slots(slots)
        self._wire = Slots(slots)
        self._requests_per_minute = requests_per_minute
        self._tokens_per_minute = tokens_per_minute
        self._last_minute: deque[Ticket] = deque()
        self._queue = asyncio.Lock()
        self._limits_in_a_row = 0
        self._answers = 0
        self._paused_until = 0.0
        self._steady_until = 0.0

    def resize(self, slots: int) -> None:
        self.slots.resize(slots)
        self._wire.resize(slots)

    async def admit(self, tokens: int, times_limited: int = 0) -> Ticket:
        """Follow it with `leave`. Requests that were turned away before go first, since their tries are running out."""
        await self._wire.acquire(lambda: (-times_limited,))
        try:
            async with self._queue:
                while (wait := self._wait_for_room(tokens)) > 0:  # noqa: ASYNC110 (it waits for the clock)
                    await asyncio.sleep(wait)
                ticket = Ticket(_now(), tokens)
                if self._requests_per_minute or self._tokens_per_minute:
                    self._last_minute.append(ticket)
                return ticket
        except BaseException:
            self._wire.release()
            raise

    def leave(self) -> None:
        self._wire.release()

    def answered(self) -> None:
        self._limits_in_a_row = 0
        if self._wire.capacity < self.slots.capacity and _now() >= self._steady_until:
            self._answers += 1
            if self._answers >= _ANSWERS_PER_STEP_UP:
                self._answers = 0
                self._wire.resize(min(self.slots.capacity, self._wire.capacity * 5 // 4 + 1))

    def rate_limited(self, wait_seconds: float, times_limited: int) -> None:
        """Call it before `leave`. A lone rate limit changes nothing: it delays only the request that met it."""
        self._limits_in_a_row += 1
        persistent = self._limits_in_a_row >= _LIMITS_IN_A_ROW
        if not persistent and times_limited < 2:
            return
        # What is still on the wire shows how much the endpoint accepts.
        accepted = self._wire.taken - 1
        self._wire.resize(max(1, self._wire.capacity // 2, min(accepted, self._wire.capacity)))
        until = _now() + wait_seconds
        if times_limited > 2:
            self._answers, self._steady_until = 0, max(self._steady_until, until)
        if persistent and not accepted:
            self._paused_until = max(self._paused_until, until)

    def _wait_for_room(self, tokens: int) -> float:
        now = _now()
        recent = self._last_minute
        while recent and recent[0].sent_at <= now - _MINUTE_SECONDS:
            recent.popleft()
        full = (self._requests_per_minute and len(recent) >= self._requests_per_minute) or (
            # A request that is larger than the limit goes alone.
            self._tokens_per_minute and recent and tokens + sum(t.tokens for t in recent) > self._tokens_per_minute
        )
        # At most a second: a reply that is shorter than estimated frees tokens sooner.
        return min(1, max(self._paused_until, recent[0].sent_at + _MINUTE_SECONDS if full else 0) - now)
