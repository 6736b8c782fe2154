"""Sending a run's shards to a work pool, and deciding what a failure there costs."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress
from itertools import count

from rentl_core.errors import RentlError, RunError, StoreError
from rentl_core.ledger.setup import Setup
from rentl_core.running import handover
from rentl_core.running.handover import Notes, Pulse
from rentl_core.running.outpost import Lost, Outpost, Pool
from rentl_core.running.run import Run, ShardRunner
from rentl_core.running.sharing import shards_at_once
from rentl_core.running.workbench import Shard
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.phases import Step

_MOST_FRUITLESS_ATTEMPTS = 5


@asynccontextmanager
async def dispatching(run: Run, pool: Pool) -> AsyncGenerator[ShardRunner]:
    notes = Notes(run.store, run.run_id)
    await asyncio.to_thread(lambda: notes.write("version", handover.own_version()))
    await asyncio.to_thread(notes.write, "options", run.options.model_dump_json())
    beating = asyncio.create_task(_keep_beating(notes))
    try:
        yield _Dispatcher(run, pool, notes).run_shard
    finally:
        beating.cancel()
        with suppress(StoreError):
            await asyncio.to_thread(notes.wipe)


async def _keep_beating(notes: Notes) -> None:
    for beat in count():
        with suppress(StoreError):
            await asyncio.to_thread(notes.write, "beat", str(beat))
        await asyncio.sleep(handover.BEAT_SECONDS)


class _Dispatcher:
    def __init__(self, run: Run, pool: Pool, notes: Notes) -> None:
        self._run, self._pool, self._notes = run, pool, notes
        self._share = shards_at_once(run.project.config, {step.phase for step in run.steps})
        self._gate = asyncio.Semaphore(self._share)
        self._published: Setup | None = None
        self._publishing = asyncio.Lock()
        self._failing: defaultdict[Step, set[str]] = defaultdict(set)
        self._sitting_out: list[tuple[str, Outpost]] = []

    async def run_shard(self, shard: Shard) -> ErrorInfo | None:
        async with self._gate:
            try:
                await self._publish(shard.work.board.ledger.setup)
                return await self._try_until_done(shard)
            except RentlError as error:
                self._run.bench.breaker(shard.step).trip(error)
                return error.info

    async def _publish(self, setup: Setup) -> None:
        async with self._publishing:
            if setup is not self._published:
                await asyncio.to_thread(lambda: self._notes.write("setup", setup.to_json()))
                self._published = setup

    async def _try_until_done(self, shard: Shard) -> ErrorInfo | None:
        """An attempt that a worker's own trouble ended is free, as long as lines still arrive from somewhere."""
        bench, retry = self._run.bench, self._run.project.config.retry_for(shard.step.phase)
        retries, fruitless = retry.shard_retries, 0
        error: ErrorInfo | None = None
        while shard.undone and not (bench.breaker(shard.step).tripped or bench.budget.reached):
            lines_before = self._lines_done()
            error, is_free = await self._attempt(shard)
            if error is None:
                break
            if is_free:
                fruitless = 0 if self._lines_done() > lines_before else fruitless + 1
                if fruitless >= _MOST_FRUITLESS_ATTEMPTS:
                    message = f"Gave up after {fruitless} attempts on the pool {self._pool.name}. {error.message}"
                    raise RentlError.of(error.model_copy(update={"message": message}))
                self._run.journal.warn(f"{error.message} Its shard goes back to the pool.", shard.step)
            elif retries:
                retries -= 1
                await asyncio.sleep(retry.backoff_s)
            else:
                break
        return error if shard.undone and not bench.budget.reached else None

    def _lines_done(self) -> int:
        return sum(self._run.journal.step(step).lines_done for step in self._run.steps)

    async def _attempt(self, shard: Shard) -> tuple[ErrorInfo | None, bool]:
        """Its error, and whether another worker is likely to fare better."""
        outpost = Outpost(self._run, self._pool, shard, self._share)
        try:
            pulse = await outpost.see_through()
        except Lost as lost:
            return RunError(lost.info.message, "Look at the worker's output, and run again.").info, True
        if pulse is None:
            return None, False
        if pulse.budget_reached:
            self._run.bench.budget.stop(pulse.budget_reached)
        if pulse.error is None:
            self._failing[shard.step].discard(pulse.worker)
            await outpost.withdraw()
            return None, False
        error = pulse.error.model_copy(update={"message": f"On the worker {pulse.worker}: {pulse.error.message}"})
        if await self._others_may_do_better(shard.step, pulse, outpost):
            return error, True
        await outpost.withdraw()
        if pulse.is_fatal:
            raise RentlError.of(error)
        return error, False

    async def _others_may_do_better(self, step: Step, pulse: Pulse, outpost: Outpost) -> bool:
        """A worker that got nowhere sits out, by keeping its order, while there are others to do the work."""
        if pulse.lines and not pulse.is_fatal:
            return False
        self._failing[step].add(pulse.worker)
        others = (await self._pool.online_workers() or set[str]()) - self._failing[step]
        self._sitting_out.append((pulse.worker, outpost))
        if not others - {worker for worker, _ in self._sitting_out}:
            released, self._sitting_out = self._sitting_out, []
            for _, each in released:
                await each.withdraw()
        return bool(others)
