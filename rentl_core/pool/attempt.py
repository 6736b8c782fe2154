"""One attempt at a shard on a worker, as the run sees it."""

import asyncio
from typing import Literal, NamedTuple, Protocol

from rentl_core.errors import RentlError, RunError
from rentl_core.execution.resources import Shard
from rentl_core.pool import messages
from rentl_core.pool.messages import Heartbeat, Lease, Messages, ShardParameters
from rentl_core.runs.run import Run
from rentl_schemas.primitives import new_id

_START_SECONDS = 120
_BEATS_PER_LOOK = 3
_NO_WORKER_WARNING_SECONDS = 10
_NO_WORKER_MINUTES = 30
_ADVICE = "Look at the worker's output, and run again."


class JobState(NamedTuple):
    stage: Literal["waiting", "taken", "ended"]
    message: str = ""


class Pool(Protocol):
    """A work pool. What only looks gives None if the pool cannot be asked just now."""

    name: str

    async def submit(self, parameters: ShardParameters, name: str) -> str: ...

    async def state(self, job: str) -> JobState | None: ...

    async def online_workers(self) -> set[str] | None: ...

    async def end(self, job: str, how: Literal["cancelled", "crashed"], why: str) -> None: ...


class Lost(RunError):
    """The attempt ended without a word from its worker."""


class PoolAttempt:
    def __init__(self, run: Run, pool: Pool, shard: Shard, share: int) -> None:
        self._run, self._pool, self._shard, self._share = run, pool, shard, share
        self._attempt = new_id()
        self._messages = Messages(run.store, run.run_id, self._attempt)
        self._heartbeat: Heartbeat | None = None
        self._job: str | None = None

    async def run(self) -> Heartbeat | None:
        """The worker's last heartbeat, or None if the shard was not needed after all. Follow it with `withdraw`."""
        try:
            await self._send()
            last_heartbeat = await self._watch()
        except RentlError as error:
            await self._give_up("crashed" if isinstance(error, Lost) else "cancelled", error.info.message)
            await self._take_results()
            raise
        except BaseException:
            await self._give_up("cancelled", "The run was stopped.")
            raise
        if last_heartbeat is None:
            await self._give_up("cancelled", "The phase has stopped.")
        await self._take_results()
        return last_heartbeat

    async def withdraw(self) -> None:
        await asyncio.to_thread(self._messages.wipe)

    async def _give_up(self, how: Literal["cancelled", "crashed"], why: str) -> None:
        ending = [self._pool.end(self._job, how, why)] if self._job else []
        # If the store is out of reach, the worker stops at the run's silence.
        await asyncio.gather(*ending, self.withdraw(), return_exceptions=True)

    async def _send(self) -> None:
        run, shard, config = self._run, self._shard, self._run.project.config
        await run.survey.state.in_thread(self._write_lease)
        parameters = ShardParameters(
            project=config.project.project_name,
            store_variable=config.store.url_env or "",
            run_id=run.run_id,
            shard=shard.number,
            attempt=self._attempt,
        )
        self._job = await self._pool.submit(parameters, shard.name)

    def _write_lease(self) -> None:
        run, shard, state = self._run, self._shard, self._run.survey.state
        units = [item.unit for item in shard.undone]
        to_read = state.read_with(units) if shard.agent.works_on_script else None
        lease = Lease(
            name=shard.name,
            phase=shard.step.phase,
            language=shard.step.language,
            turn=shard.work.turn.position,
            lines_language=shard.work.lines.language,
            keys=[unit.key for unit in units],
            keys_to_read=to_read,
            share=self._share,
            setup=state.setup.for_lines(to_read or ()),
            options=run.options,
        )
        self._messages.write("order", lease.model_dump_json(exclude_unset=True))

    async def _watch(self) -> Heartbeat | None:
        """It counts beats and reads no clock, so that time in which this process was suspended does not count."""
        state, quiet_beats, silent, unattended = JobState("waiting"), 0, 0.0, 0.0
        while True:
            await asyncio.sleep(messages.BEAT_SECONDS)
            has_beaten = await self._listen()
            if self._heartbeat and self._heartbeat.has_ended:
                return self._heartbeat
            if state.stage == "ended":
                raise Lost(state.message, _ADVICE)
            is_waiting = state.stage == "waiting" and self._heartbeat is None
            if is_waiting and self._run.resources.is_stopped(self._shard.step):
                return None
            silent = 0 if has_beaten or is_waiting else silent + messages.BEAT_SECONDS
            self._require_life(silent)
            quiet_beats = 0 if has_beaten else quiet_beats + 1
            if quiet_beats and quiet_beats % _BEATS_PER_LOOK == 0:
                state = await self._pool.state(self._job or "") or state
                has_none = state.stage == "waiting" and await self._pool.online_workers() == set()
                unattended = unattended + _BEATS_PER_LOOK * messages.BEAT_SECONDS if has_none else 0
                self._require_workers(unattended)

    async def _listen(self) -> bool:
        said = await asyncio.to_thread(self._messages.read, "pulse")
        heartbeat = said and Heartbeat.model_validate_json(said)
        if not heartbeat or heartbeat == self._heartbeat:
            return False
        before, self._heartbeat = self._heartbeat, heartbeat
        if before is None:
            message = f"“{self._shard.name}” is with the worker {heartbeat.worker}."
            self._run.journal.log("info", "shard_taken", message, self._shard.step)
            before = Heartbeat(worker=heartbeat.worker)
        if (heartbeat.lines, heartbeat.usage) != (before.lines, before.usage):
            lines, usage = heartbeat.lines - before.lines, heartbeat.usage - before.usage
            self._run.journal.count(self._shard.step, lines=lines, usage=usage)
        return True

    async def _take_results(self) -> None:
        """The store has the last word, since a lost worker may have done more than it told."""
        run, shard, undone = self._run, self._shard, self._shard.undone
        stored = run.survey.state.results(shard.work.lines.language, {item.unit.key for item in undone})
        latest = (await asyncio.to_thread(stored.of, shard.agent.result_kind)).latest
        found = {item: latest(item.unit.key, item.input_fingerprint, item.draft.terms_fingerprint) for item in undone}
        made = {item: result for item, result in found.items() if result and result.run_id == run.run_id}
        shard.work.take(list(made), list(made.values()))
        run.journal.count(shard.step, lines=len(made) - (self._heartbeat.lines if self._heartbeat else 0))

    def _require_life(self, silent_seconds: float) -> None:
        if self._heartbeat and silent_seconds > messages.SILENT_SHARD_SECONDS:
            raise Lost(f"The worker {self._heartbeat.worker} went silent.", _ADVICE)
        if silent_seconds > _START_SECONDS:
            raise Lost("A worker took the shard, but never started it.", _ADVICE)

    def _require_workers(self, no_worker_seconds: float) -> None:
        name = self._pool.name
        advice = f"Start one with `prefect worker start --pool {name} --limit 1`, or resume the pool if it is paused."
        if no_worker_seconds > _NO_WORKER_MINUTES * 60:
            raise RunError(f"The work pool {name} has had no worker online for {_NO_WORKER_MINUTES} minutes.", advice)
        journal = self._run.journal
        warning = f"No worker of the pool {name} is online; shards wait up to {_NO_WORKER_MINUTES} minutes. {advice}"
        if no_worker_seconds > _NO_WORKER_WARNING_SECONDS and warning not in journal.report.warnings:
            journal.warn(warning)
            journal.announce("run_waiting", message=warning)
