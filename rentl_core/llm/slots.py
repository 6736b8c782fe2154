"""A semaphore that serves its waiters by priority."""

import asyncio
from collections.abc import Callable

Priority = Callable[[], tuple[int, ...]]


class Slots:
    """Priorities are read each time a slot comes free, so they may change during the wait. Ties go by arrival."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.taken = 0
        self._waiting: dict[asyncio.Future[None], Priority] = {}

    async def acquire(self, priority: Priority = tuple) -> None:
        if self.taken < self.capacity:
            self.taken += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting[turn] = priority
        try:
            await turn
        except BaseException:
            if self._waiting.pop(turn, None) is None and not turn.cancelled():
                self.release()  # The slot arrived together with the cancellation.
            raise

    def release(self) -> None:
        self.taken -= 1
        self._hand_out()

    def resize(self, capacity: int) -> None:
        """Slots that are taken stay taken."""
        self.capacity = capacity
        self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting and self.taken < self.capacity:
            turn = min(self._waiting, key=lambda waiter: self._waiting[waiter]())
            del self._waiting[turn]
            if not turn.cancelled():
                self.taken += 1
                turn.set_result(None)
