"""Stops everyone who waits for a model, once asking it has become pointless."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager

from rentl_core.llm.errors import Fatal


class Halt:
    def __init__(self) -> None:
        self._error: Fatal | None = None
        self._waits: set[asyncio.Timeout] = set()

    def trigger(self, error: Fatal) -> None:
        if self._error is None:
            self._error = error
            for wait in self._waits:
                wait.reschedule(0)

    def check(self) -> None:
        if self._error is not None:
            info = self._error.info
            raise Fatal(info.message, info.next_action, code=info.code) from None

    @asynccontextmanager
    async def interrupts(self) -> AsyncGenerator[None]:
        """For waits only. A request that is on the wire may be paid for, so it is left to finish."""
        self.check()
        try:
            async with asyncio.timeout(None) as wait:
                self._waits.add(wait)
                try:
                    yield
                finally:
                    self._waits.remove(wait)
        except TimeoutError:
            self.check()
            raise
