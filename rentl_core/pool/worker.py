"""A shard on a worker that has the package, the database and a key, but not the project's folder."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from pydantic import JsonValue

from rentl_core.agents.model_agent import ModelAgent
from rentl_core.errors import ConfigError, RentlError, RunError, StoreError
from rentl_core.execution.resources import Shard, ShardResources
from rentl_core.indexed_script import IndexedScript
from rentl_core.llm.keys import own_address
from rentl_core.pool import messages
from rentl_core.pool.limits import endpoints_of, most_sharers
from rentl_core.pool.messages import Heartbeat, Lease, Messages, ShardParameters
from rentl_core.redaction import Redactor
from rentl_core.state.script import ScriptState
from rentl_core.store.database import postgres_url
from rentl_core.store.store import Store
from rentl_schemas.config import Config
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.events import Level
from rentl_schemas.phases import Phase, Step
from rentl_schemas.usage import Usage

_SITTING_OUT_SECONDS = 300


class Withdrawn(RunError):
    code = "cancelled"

    def __init__(self, why: str = "The run has ended, or has given this shard to another worker.") -> None:
        super().__init__(why, "What was stored is kept. To go on, run or retry the project's run, not this shard.")


@dataclass(frozen=True)
class Worker:
    """The worker that a shard runs on."""

    name: str
    environment: Mapping[str, str]
    log: Callable[[Level, str], None]
    add_keys: Callable[[Config, Mapping[str, str]], Awaitable[Mapping[str, str]]]
    work: Callable[[ShardResources, Shard], Awaitable[ErrorInfo | None]]
    """Runs a shard with its retries, as the run itself would."""


async def run_on_worker(parameters: ShardParameters, worker: Worker) -> None:
    """Raises `Withdrawn` if the run no longer wants the shard, and another `RentlError` if it fails here."""
    with await asyncio.to_thread(_open_store, parameters, worker.environment) as store:
        await _WorkerAttempt(parameters, worker, store).run()


def _open_store(parameters: ShardParameters, environment: Mapping[str, str]) -> Store:
    # A worker of a later release must not migrate the store under the run.
    store = Store(postgres_url(parameters.store_variable, environment), migrate=False)
    try:
        if store.database.revision() is None or store.notes.get("project_name") != parameters.project:
            raise ConfigError(
                f"The database {store.database.place} is not that of the project {parameters.project!r}.",
                f"Set {parameters.store_variable} on this worker to the database that the run uses.",
            )
    except BaseException:
        store.close()
        raise
    return store


class _WorkerAttempt:
    """It is also the shard's `Reporter`."""

    def __init__(self, parameters: ShardParameters, worker: Worker, store: Store) -> None:
        self._parameters, self._store, self._worker = parameters, store, worker
        self._run_messages = Messages(store, parameters.run_id)
        self._messages = Messages(store, parameters.run_id, parameters.attempt)
        self._heartbeat = Heartbeat(worker=worker.name)
        self._run_is_alive = asyncio.Event()
        self._redact = Redactor()

    def log(self, level: Level, event: str, message: str, step: Step | None = None, **data: JsonValue) -> None:
        self._worker.log(level, self._redact(f"{step}: {message}" if step else message))

    def warn(self, message: str) -> None:
        self.log("warn", "run_warning", message)

    def count(self, step: Step, *, lines: int = 0, usage: Usage | None = None) -> None:
        self._amend(lines=self._heartbeat.lines + lines, usage=self._heartbeat.usage + (usage or Usage()))

    async def require_lease(self) -> None:
        """Beats alone would not do: a laptop that wakes up has requests under way before its next one."""
        if not await asyncio.to_thread(self._messages.has, "order"):
            raise Withdrawn

    async def run(self) -> None:
        await self.require_lease()
        working, beating = asyncio.create_task(self._work()), asyncio.create_task(self._beat_while_wanted())
        try:
            await asyncio.wait([working, beating], return_when=asyncio.FIRST_COMPLETED)
            if not working.done():
                raise beating.result()
            working.result()
            self._amend(has_ended=True)
            # After an error, the run leaves the lease standing while sound workers are online. Holding on to this
            # worker's place keeps it from taking the shard, and every other, only to fail again.
            await asyncio.wait([beating], timeout=_SITTING_OUT_SECONDS)
            if error := self._heartbeat.error:
                raise RentlError.of(error)
        finally:
            for task in (working, beating):
                task.cancel()
            await asyncio.wait([working, beating])

    def _amend(self, **changes: object) -> None:
        self._heartbeat = self._heartbeat.model_copy(update=changes)

    async def _beat_while_wanted(self) -> Withdrawn:
        heard: str | None = None
        with suppress(TimeoutError):
            async with asyncio.timeout(messages.SILENT_RUN_SECONDS) as patience:
                while True:
                    self._amend(beat=self._heartbeat.beat + 1)
                    with suppress(StoreError):
                        is_wanted, beat = await asyncio.to_thread(self._exchange, self._heartbeat)
                        if not is_wanted:
                            return Withdrawn()
                        if heard not in (None, beat):
                            self._run_is_alive.set()
                            patience.reschedule(asyncio.get_running_loop().time() + messages.SILENT_RUN_SECONDS)
                        heard = beat
                    await asyncio.sleep(messages.BEAT_SECONDS)
        return Withdrawn("The run has gone silent: it was killed, or its database cannot be reached.")

    def _exchange(self, heartbeat: Heartbeat) -> tuple[bool, str | None]:
        if not self._messages.has("order"):
            return False, None
        self._messages.write("pulse", heartbeat.model_dump_json(exclude_defaults=True))
        return True, self._run_messages.read("beat")

    async def _work(self) -> None:
        try:
            lease, shard = await asyncio.to_thread(self._rebuild)
            config = lease.setup.config
            environment = await self._worker.add_keys(config, self._worker.environment)
            self._redact = Redactor.for_project(config, environment)
            _require_room(config, lease, environment)
            await self._run_is_alive.wait()  # A killed run's shards may start hours later.
            run_id = self._parameters.run_id
            resources = ShardResources(run_id, config, lease.options, environment, self._store, self, lease.share)
            resources.require_lease = self.require_lease
            try:
                error = await self._worker.work(resources, shard)
            finally:
                await resources.pool.aclose()
            reached, tripped = resources.budget.reached, resources.breaker(shard.step).tripped
            # An error that neither tripped the breaker nor followed a request is in this worker's set-up.
            is_fatal = bool(tripped) or not self._heartbeat.usage.request_count
            self._amend(budget_reached=reached and reached.info.message)
        except RentlError as raised:
            error, is_fatal = raised.info, True
        if error and error.code == Withdrawn.code:
            raise Withdrawn
        if error:
            self._amend(error=error.model_copy(update={"message": self._redact(error.message)}), is_fatal=is_fatal)

    def _rebuild(self) -> tuple[Lease, Shard]:
        theirs, ours = _wanted(self._run_messages, "version"), messages.own_version()
        if theirs != ours:
            raise ConfigError(
                f"The run uses rentl {theirs}, but this worker has {ours}.",
                f"Install rentl-flows=={theirs} on the worker, and start it again.",
            )
        lease = Lease.model_validate_json(_wanted(self._messages, "order"))
        stored = dict(self._store.lines.current(lease.keys_to_read))
        script = IndexedScript.of(list(stored.values()), lease.setup.config.project.formats.markup_patterns)
        state = ScriptState(lease.setup, script, list(stored), self._store, lease.options, self._parameters.run_id)
        turn = state.teams.turns(lease.phase)[lease.turn]
        agent = turn.agent
        assert isinstance(agent, ModelAgent)
        keys = set(lease.keys)
        if lease.phase is not Phase.CONTEXT:
            lines = state.window(lease.language, [index for index, key in enumerate(stored) if key in keys])
            work = lines.open(turn, keys)
            state.read_context([item.unit for item in work.items])
        elif agent.works_on_script:
            work = state.window("", range(len(stored))).open(turn, keys)
        else:
            by_language = {each.language: each for each in state.own_windows(turn)}
            work = by_language[lease.lines_language].open(turn, keys)
        step = Step(lease.phase, lease.language)
        return lease, Shard(self._parameters.shard, lease.name, step, agent, work, work.items)


def _wanted(stored: Messages, name: str) -> str:
    if (value := stored.read(name)) is None:
        raise Withdrawn
    return value


def _require_room(config: Config, lease: Lease, environment: Mapping[str, str]) -> None:
    """The run counts on workers' own servers where the config offers them, and may then send out more shards."""
    for endpoint in endpoints_of(config, [lease.phase]):
        most = most_sharers(config, endpoint)
        if endpoint.base_url_env and not own_address(endpoint, environment) and lease.share > most:
            raise ConfigError(
                f"{endpoint.base_url_env} is not set, and the limit of the shared endpoint {endpoint.provider_name!r} "
                f"cannot be divided among {lease.share} shards.",
                f"Set {endpoint.base_url_env} on the worker, or lower prefect.shards_in_flight to {most}.",
            )
