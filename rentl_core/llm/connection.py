"""What all models of one endpoint share."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rentl_core.llm.base import Notice
from rentl_core.llm.dialects import OLLAMA, UNKNOWN, dialect_at
from rentl_core.llm.errors import Fatal
from rentl_core.llm.halt import Halt
from rentl_core.llm.limiter import Limiter
from rentl_core.llm.servers import Server, examine
from rentl_core.redaction import Redactor
from rentl_schemas.config.endpoints import EndpointConfig

if TYPE_CHECKING:
    from rentl_core.llm.transport import Transport


@dataclass(repr=False)
class Connection:
    endpoint: EndpointConfig
    transport: "Transport"
    limiter: Limiter
    redact: Redactor
    notify: Callable[[Notice], None]
    general_limit: int | None
    """The `max_parallel_requests` of `[concurrency]`, if the user wrote one."""
    share: int
    _servers: dict[str, Server] = field(default_factory=dict[str, Server])
    _examining: asyncio.Lock = field(default_factory=asyncio.Lock)
    _told: set[tuple[str, str]] = field(default_factory=set[tuple[str, str]])
    _halts: dict[str, Halt] = field(default_factory=dict[str, Halt])
    _fatal: Fatal | None = None
    _unfinished: set[asyncio.Task[None]] = field(default_factory=set[asyncio.Task[None]])

    async def server_of(self, model_id: str) -> Server:
        """Asks the server when a model is first needed, and fits the endpoint's slots to it."""
        if model_id not in self._servers:
            was_being_asked = self._examining.locked()
            async with self._examining:
                # If it is down, one try serves all who waited for it.
                if model_id not in self._servers and (self._servers or not was_being_asked):
                    await self._examine(model_id)
        return self._servers.get(model_id) or Server(UNKNOWN)

    def make_room(self, model_id: str, slots: int) -> None:
        self.limiter.resize(min(slots, self.limiter.slots.capacity))
        message = f"The slots of {model_id} share a context that is too small for all of them, so fewer are used."
        remedy = f"{self._servers.get(model_id, Server(UNKNOWN)).dialect.more_context} to use them all."
        self.tell(Notice(level="warn", model=model_id, message=f"{message} {remedy}"), "room")

    def tell(self, notice: Notice, topic: str) -> None:
        """Once for each model and topic."""
        if (notice.model, topic) not in self._told:
            self._told.add((notice.model, topic))
            self.notify(notice)

    def halt_of(self, model_id: str) -> Halt:
        halt = self._halts.setdefault(model_id, Halt())
        if self._fatal:
            halt.trigger(self._fatal)
        return halt

    def stop(self, error: Fatal) -> None:
        self._fatal = self._fatal or error
        for halt in self._halts.values():
            halt.trigger(error)

    async def see_through(self, work: Coroutine[None, None, None]) -> None:
        """The work is finished even if the caller is cancelled."""
        task = asyncio.create_task(work)
        self._unfinished.add(task)
        task.add_done_callback(self._unfinished.discard)
        await asyncio.shield(task)

    async def aclose(self) -> None:
        await asyncio.gather(*self._unfinished, return_exceptions=True)
        await self.transport.aclose()

    async def _examine(self, model_id: str) -> None:
        dialect = dialect_at(self.endpoint.base_url)
        server = await examine(self.transport, model_id) if dialect is UNKNOWN else Server(dialect)
        if server is None:
            return
        self._servers[model_id] = server
        if slots := self._slots_for(server):
            self.limiter.resize(max(1, slots // self.share))
        if server.dialect.is_local:
            at_once = f"Requests go {self.limiter.slots.capacity} at a time."
            self.tell(Notice(level="info", model=model_id, message=f"{model_id} runs on {server}. {at_once}"), "server")

    def _slots_for(self, server: Server) -> int | None:
        """None leaves them as configured."""
        if self.endpoint.max_parallel_requests:
            return None
        if server.slots:
            return min(server.slots, self.general_limit or server.slots)
        # Ollama does not tell, and has one unless its user has changed that.
        return 1 if server.dialect is OLLAMA and not self.general_limit else None
