"""Sending a run's shards to a work pool, and deciding what a failure there costs."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress
from itertools import count

from rentl_core.errors import RentlError, StoreError
from rentl_core.execution.resources import Shard
from rentl_core.pool import messages
from rentl_core.pool.attempt import Lost, Pool, PoolAttempt
from rentl_core.pool.limits import shards_at_once
from rentl_core.pool.messages import Heartbeat, Messages
from rentl_core.runs.run import Run, ShardRunner
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.phases import Step

_MOST_FRUITLESS_ATTEMPTS = 5


@asynccontextmanager
async def dispatching(run: Run, pool: Pool) -> AsyncGenerator[ShardRunner]:
    run_messages = Messages(run.store, run.run_id)
    # Apart from the leases, which a worker of another release may be unable to read.
    await asyncio.to_thread(lambda: run_messages.write("version", messages.own_version()))
    beating = asyncio.create_task(_keep_beating(run_messages))
    try:
        yield _Dispatcher(run, pool).run_shard
    finally:
        beating.cancel()
        with suppress(StoreError):
            await asyncio.to_thread(run_messages.wipe)


async def _keep_beating(run_messages: Messages) -> None:
    """The run's report cannot stand in: it is large, and waits for the log files."""
    for beat in count():
        with suppress(StoreError):
            await asyncio.to_thread(run_messages.write, "beat", str(beat))
        await asyncio.sleep(messages.BEAT_SECONDS)


class _Dispatcher:
    def __init__(self, run: Run, pool: Pool) -> None:
        self._run, self._pool = run, pool
        self._share = shards_at_once(run.project.config, {step.phase for step in run.steps})
        self._gate = asyncio.Semaphore(self._share)
        self._failing: defaultdict[Step, set[str]] = defaultdict(set)
        self._sitting_out: list[tuple[str, PoolAttempt]] = []

    async def run_shard(self, shard: Shard) -> ErrorInfo | None:
        async with self._gate:
            try:
                return await self._try_until_done(shard)
            except RentlError as error:
                self._run.resources.breaker(shard.step).trip(error)
                return error.info

    async def _try_until_done(self, shard: Shard) -> ErrorInfo | None:
        """Prefect retries a shard on its worker. It is sent again only if that worker is lost or at fault.

        Prefect cannot do that. Measured: a flow run with retries whose process is killed ends Crashed, and stays so.
        """
        fruitless = 0
        while shard.undone and not self._run.resources.is_stopped(shard.step):
            lines_before = self._lines_done()
            error, is_the_workers = await self._attempt(shard)
            if not (error and is_the_workers):
                return error
            fruitless = 0 if self._lines_done() > lines_before else fruitless + 1
            if fruitless >= _MOST_FRUITLESS_ATTEMPTS:
                message = f"Gave up after {fruitless} attempts on the pool {self._pool.name}. {error.message}"
                raise RentlError.of(error.model_copy(update={"message": message}))
            self._run.journal.warn(f"{error.message} Its shard goes back to the pool.", shard.step)
        return None

    def _lines_done(self) -> int:
        return sum(self._run.journal.step(step).lines_done for step in self._run.steps)

    async def _attempt(self, shard: Shard) -> tuple[ErrorInfo | None, bool]:
        """Its error, and whether another worker is likely to fare better."""
        attempt = PoolAttempt(self._run, self._pool, shard, self._share)
        try:
            heartbeat = await attempt.run()
        except Lost as lost:
            return lost.info, True
        if heartbeat is None:
            return None, False
        if heartbeat.budget_reached:
            self._run.resources.budget.stop(heartbeat.budget_reached)
        if heartbeat.error is None:
            self._failing[shard.step].discard(heartbeat.worker)
            await attempt.withdraw()
            return None, False
        error = heartbeat.error.model_copy(
            update={"message": f"On the worker {heartbeat.worker}: {heartbeat.error.message}"}
        )
        if await self._others_may_do_better(shard.step, heartbeat, attempt):
            return error, True
        await attempt.withdraw()
        if heartbeat.is_fatal:
            raise RentlError.of(error)
        return error, False

    async def _others_may_do_better(self, step: Step, heartbeat: Heartbeat, attempt: PoolAttempt) -> bool:
        """A worker that got nowhere sits out, by keeping its lease, while there are others to do the work."""
        if heartbeat.lines and not heartbeat.is_fatal:
            return False
        self._failing[step].add(heartbeat.worker)
        others = (await self._pool.online_workers() or set[str]()) - self._failing[step]
        self._sitting_out.append((heartbeat.worker, attempt))
        if not others - {worker for worker, _ in self._sitting_out}:
            released, self._sitting_out = self._sitting_out, []
            for _, each in released:
                await each.withdraw()
        return bool(others)
