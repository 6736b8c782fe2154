"""A run and its workers through a real PostgreSQL and HTTP. Only Prefect's queue is stood in for."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import pytest

from rentl_core.errors import RentlError, StoreError
from rentl_core.execution.runner import run_shard
from rentl_core.phases.ending import end_run
from rentl_core.phases.export import export
from rentl_core.phases.ingest import ingest
from rentl_core.phases.phase import perform
from rentl_core.phases.team import work_as_team
from rentl_core.pool import attempt, messages, worker
from rentl_core.pool.attempt import JobState
from rentl_core.pool.dispatch import dispatching
from rentl_core.pool.worker import Withdrawn, Worker, run_on_worker
from rentl_core.runs.run import open_run
from rentl_core.store.lines import LineStore
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from tests.support.endpoint import serving
from tests.support.games import DRAFT_ONLY, Game, script, sentence
from tests.support.postgres import STORE_VARIABLE
from tests.support.projects import KEY, KEY_VARIABLE

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def quick_beats(monkeypatch):
    monkeypatch.setattr(messages, "BEAT_SECONDS", 0.03)


@dataclass
class Job:
    parameters: object
    name: str
    state: JobState = field(default_factory=lambda: JobState("waiting"))
    outcome: str | None = None
    worker: str | None = None
    task: asyncio.Task | None = None


class Pool:
    """Each worker takes one job at a time."""

    name = "volunteers"

    def __init__(self, url, **workers):
        base = {STORE_VARIABLE: url, KEY_VARIABLE: KEY}
        self.workers = {name: base | variables for name, variables in workers.items()}
        self.jobs, self.logs = [], []
        self.queue = asyncio.Queue()

    async def submit(self, parameters, name):
        self.jobs.append(Job(parameters, name))
        self.queue.put_nowait(self.jobs[-1])
        return str(len(self.jobs) - 1)

    async def state(self, job):
        return self.jobs[int(job)].state

    async def online_workers(self):
        return set(self.workers)

    async def end(self, job, how, why):
        self.jobs[int(job)].outcome = how

    def host(self, name):
        async def add_keys(config, environment):
            return environment

        async def work(resources, shard):
            try:
                await run_shard(resources, shard)
            except RentlError as error:
                return error.info

        return Worker(name, self.workers[name], lambda level, message: self.logs.append(message), add_keys, work)

    async def serve(self, name):
        while True:
            job = await self.queue.get()
            job.state, job.worker, job.task = JobState("taken"), name, asyncio.current_task()
            try:
                await run_on_worker(job.parameters, self.host(name))
                job.state = JobState("ended")
            except RentlError as error:
                job.state = JobState("ended", str(error.info))


@pytest.fixture
def pool(postgres_url):
    return partial(Pool, postgres_url)


def pooled(game, lines=40, *, shards=2, chunk=20, config=None, disabled=DRAFT_ONLY, **settings):
    config = {
        "store": {"url_env": STORE_VARIABLE},
        "prefect": {"shard_pool": Pool.name, "shards_in_flight": shards},
        "phases": {"translate": {"execution": {"strategy": "chunk", "chunk_size": chunk}}},
        **(config or {}),
    }
    game.configure(config=config, disabled=disabled, **settings)
    game.write(script(lines))
    (game.folder / ".env").unlink()  # Workers bring their own keys.


async def work_through(run, runner, language):
    for step in (step for step in run.steps if step.language == language):
        work = {Phase.INGEST: partial(ingest, run), Phase.EXPORT: partial(export, run, language)}
        try:
            await perform(run, step, work.get(step.phase, partial(work_as_team, run, step, runner)))
        except RentlError as error:
            if error.info.code == "phase_execution_failed":
                raise
            return


async def the_run(project, pool, **options):
    async with open_run(project, RunOptions(**options)) as run, dispatching(run, pool) as runner:
        await work_through(run, runner, "")
        await asyncio.gather(*(work_through(run, runner, language) for language in project.config.target_languages))
        return await end_run(run)


def run_on(game, pool, meanwhile=None, **options):
    async def everything():
        workers = [asyncio.create_task(pool.serve(name)) for name in pool.workers]
        running = asyncio.create_task(the_run(project, pool, **options))
        try:
            async with asyncio.timeout(120):
                if meanwhile:
                    await meanwhile(running)
                return None if running.cancelled() else await running
        finally:
            for task in workers:
                task.cancel()

    project = game.project
    game.report = asyncio.run(everything())
    return game.report


async def until(look):
    while not look():  # noqa: ASYNC110
        await asyncio.sleep(0.01)


def one_at_a_time(**endpoint):
    """A shard of 200 lines is then ten requests in a row."""
    return {"endpoint": {"base_url_env": "OWN_URL", "max_parallel_requests": 1, **endpoint}}


def test_a_worker_reads_only_the_scenes_of_its_shard(game, pool, monkeypatch):
    read, current = [], LineStore.current

    def noting(store, keys=None):
        read.append([line.scene_id for _, line in current(store, keys)])
        return current(store, keys)

    monkeypatch.setattr(LineStore, "current", noting)
    pooled(game)
    run_on(game, pool(one={}), lines=["line_12"])
    assert (read, len(game.sent())) == ([["scene_2"] * 10], 1)


def test_a_worker_shows_a_neighbours_correction_and_borrows_its_summary(game, pool, endpoint):
    pooled(game, 10, disabled=("qa", "edit"))
    run_on(game, pool(one={}))
    lines = script(10)
    entry = f'scene = "scene_1"\nspeaker = "葵"\nsource = "{sentence(4)}"\ntext = "Ours."'
    game.put("knowledge/corrections.en.toml", f"[[correction]]\n{entry}\n")
    lines[5]["text"] = sentence(500)
    game.write(lines)
    endpoint.take()
    run_on(game, pool(one={}))
    notes, translation = endpoint.asked
    assert "The friends meet" in notes.user
    assert "The friends meet" in translation.user
    assert "=> Ours." in translation.user


def test_a_worker_shows_the_stored_lines_as_earlier_turns(game, pool, endpoint):
    pooled(game, 10, config={"phases": {"translate": {"agents": ["line_translator"]}}})
    run_on(game, pool(one={}), limit=3)
    run_on(game, pool(one={}))
    assert [len(request.body["messages"]) for request in endpoint.asked] == [2 + 2 * turns for turns in range(10)]


def test_every_agent_gives_on_workers_what_it_gives_at_home(game, pool, tmp_path, endpoint):
    endpoint.flag_rate = 0.3
    config = {
        "phases": {"context": {"agents": ["glossary_curator", "scene_summarizer"]}},
        "quality": {"edit_rounds": 2},
    }
    home = Game(tmp_path / "home", endpoint)
    home.configure(languages=("en", "de"), config=config)
    home.write(script(40))
    home.run()
    asked_at_home = Counter((each.system, each.reply_name, len(each.rows)) for each in endpoint.take())

    pooled(game, languages=("en", "de"), disabled=(), config=config)
    report = run_on(game, pool(one={}, two={}))

    assert (report.status, report.warnings) == ("completed", home.report.warnings)
    assert [game.exported(language) for language in ("en", "de")] == [home.exported("en"), home.exported("de")]
    asked = endpoint.take()
    assert Counter((each.system, each.reply_name, len(each.rows)) for each in asked) == asked_at_home
    assert sum(step.usage.request_count for step in report.steps) == len(asked)
    assert [step.lines_done for step in report.steps] == [step.lines_done for step in home.report.steps]

    idle = pool(one={})
    assert run_on(game, idle).message == "Everything is up to date."
    assert idle.jobs == []


def test_a_shared_endpoints_limit_holds_over_all_workers_and_languages(game, pool, endpoint):
    endpoint.base_seconds = 0.2
    config = {"concurrency": {"max_parallel_requests": 2}}
    pooled(game, 160, shards=4, chunk=80, languages=("en", "de"), config=config)

    report = run_on(game, pool(one={}, two={}, three={}, four={}))

    assert [language.translated for language in report.languages] == [160, 160]
    assert endpoint.peak_in_flight == 2


def test_a_worker_without_its_own_server_cannot_overrun_the_shared_one(game, pool, endpoint):
    pooled(game, config=one_at_a_time())
    with serving() as own:
        report = run_on(game, pool(plain={}, gpu={"OWN_URL": own.url}))
    assert (report.languages[0].translated, len(own.texts_sent()), endpoint.requests) == (40, 40, [])
    assert "On the worker plain: OWN_URL is not set" in report.warnings[0]


def test_the_budget_holds_over_all_workers(game, pool):
    pooled(game, 1000, chunk=500, config={"pipeline": {"default_model": {"max_output_tokens": 1000}}})
    report = run_on(game, pool(one={}, two={}), max_tokens=15_000)
    assert 0 < report.token_usage.total_tokens <= 15_000
    assert "budget of 15,000 tokens" in report.message


@pytest.mark.parametrize(
    ("trouble", "told"),
    [
        ({KEY_VARIABLE: "sk-wrong-9876543210fedcba98765432"}, "On the worker bad"),
        ({KEY_VARIABLE: ""}, f"{KEY_VARIABLE}, which is empty"),
        ({"OWN_URL": "dead"}, "On the worker bad"),
    ],
)
def test_one_volunteers_trouble_costs_one_attempt(game, pool, endpoint, trouble, told):
    endpoint.key = KEY
    pooled(game, 100, config={"retry": {"shard_retries": 0}, "endpoint": {"base_url_env": "OWN_URL"}})
    with serving(fault_rate=1, faults=["500"]) as dead:
        workers = pool(bad={name: dead.url if value == "dead" else value for name, value in trouble.items()}, good={})

        async def all_workers_are_free_after(running):
            await until(lambda: running.done() and all(job.state.stage == "ended" for job in workers.jobs))

        report = run_on(game, workers, all_workers_are_free_after)

    assert (report.status, report.languages[0].translated) == ("completed", 100)
    assert [job.worker for job in workers.jobs].count("bad") == 1
    assert told in report.warnings[0]
    assert "sk-wrong" not in report.model_dump_json() + "".join(workers.logs)


def test_a_key_that_fails_on_every_worker_stops_the_phase(game, pool, endpoint):
    endpoint.key = "another"
    pooled(game, 400)
    workers = pool(one={}, two={})
    report = run_on(game, workers)
    assert (report.status, report.error.code) == ("failed", "endpoint_rejected")
    assert len(endpoint.requests) <= 4


def test_a_worker_of_another_release_refuses(game, pool, endpoint, monkeypatch):
    versions = iter(["1.2.0"])
    monkeypatch.setattr(messages, "own_version", lambda: next(versions, "1.1.0"))
    pooled(game)
    report = run_on(game, pool(old={}))
    assert "On the worker old: The run uses rentl 1.2.0, but this worker has 1.1.0." in report.error.message
    assert endpoint.requests == []


def test_a_worker_with_the_wrong_database_says_so_and_leaves_it_empty(game, pool, postgres):
    pooled(game)
    workers = pool(lost={STORE_VARIABLE: postgres.new_database()})
    report = run_on(game, workers)
    assert "is not that of the project 'test'" in report.error.message
    assert len(workers.jobs) <= 10


def test_a_killed_workers_shard_goes_to_another_which_pays_only_for_the_rest(game, pool, monkeypatch):
    monkeypatch.setattr(messages, "SILENT_SHARD_SECONDS", 2)
    pooled(game, 200, chunk=200, config={"retry": {"shard_retries": 0}, **one_at_a_time()})
    with serving(base_seconds=0.2) as first, serving() as second:
        workers = pool(first={"OWN_URL": first.url}, second={"OWN_URL": second.url})

        async def kill(_):
            await until(lambda: len(first.requests) >= 3)
            workers.jobs[0].task.cancel()

        report = run_on(game, workers, kill)

    assert (report.languages[0].translated, report.steps[1].lines_done) == (200, 200)
    assert (workers.jobs[0].outcome, report.warnings) == (
        "crashed",
        ["The worker first went silent. Its shard goes back to the pool."],
    )
    assert len(set(first.texts_sent()) & set(second.texts_sent())) <= 20


def test_a_failure_names_only_the_lines_that_its_worker_has_not_stored(game, pool, endpoint, monkeypatch):
    listen = attempt.PoolAttempt._listen

    async def until_some_are_done(pool_attempt):
        if pool_attempt._heartbeat and pool_attempt._heartbeat.lines:
            raise StoreError("The connection was lost.", "Run again.")
        return await listen(pool_attempt)

    monkeypatch.setattr(attempt.PoolAttempt, "_listen", until_some_are_done)
    endpoint.base_seconds = 0.3
    pooled(game, 200, chunk=200, config={"concurrency": {"max_parallel_requests": 1}})
    step = run_on(game, pool(one={})).steps[1]
    assert 0 < step.lines_done == 200 - step.failed_shards[0].line_count


def test_a_shard_that_was_given_up_pays_for_nothing_more_even_before_its_next_beat(game, pool, monkeypatch):
    asleep, exchange = [], worker._WorkerAttempt._exchange

    def unless_asleep(worker_attempt, heartbeat):
        return (
            (True, str(heartbeat.beat)) if worker_attempt._parameters in asleep else exchange(worker_attempt, heartbeat)
        )

    monkeypatch.setattr(worker._WorkerAttempt, "_exchange", unless_asleep)
    monkeypatch.setattr(messages, "SILENT_SHARD_SECONDS", 1.5)
    pooled(game, 200, chunk=200, config=one_at_a_time())
    with serving(base_seconds=0.5) as first, serving() as second:
        workers = pool(first={"OWN_URL": first.url}, second={"OWN_URL": second.url})

        async def stop_its_beats(_):
            await until(lambda: first.requests)
            asleep.append(workers.jobs[0].parameters)

        report = run_on(game, workers, stop_its_beats)

    assert report.languages[0].translated == 200
    assert len(set(first.texts_sent()) & set(second.texts_sent())) <= 20
    assert len(first.requests) < 10


def test_cancelling_the_run_stops_its_shards_and_those_that_wait(game, pool, endpoint):
    endpoint.base_seconds = 0.3
    pooled(game, 800, chunk=400, config={"concurrency": {"max_parallel_requests": 2}})
    workers = pool(one={})

    async def cancel(running):
        await until(lambda: endpoint.requests and len(workers.jobs) == 2)
        running.cancel()
        await until(lambda: running.done() and all(job.state.stage == "ended" for job in workers.jobs))

    run_on(game, workers, cancel)

    assert [job.outcome for job in workers.jobs] == ["cancelled", "cancelled"]
    assert all("The run has ended" in job.state.message for job in workers.jobs)
    assert len(endpoint.requests) < 20


def test_the_shard_of_a_killed_run_sends_nothing(game, pool, endpoint, monkeypatch):
    monkeypatch.setattr(messages, "SILENT_RUN_SECONDS", 1)
    monkeypatch.setattr(messages.Messages, "wipe", lambda self: None)  # A killed run tidies nothing.
    pooled(game)
    workers = pool()

    async def kill(running):
        await until(lambda: workers.jobs)
        running.cancel()
        await until(running.done)

    run_on(game, workers, kill)

    with pytest.raises(Withdrawn, match="gone silent"):
        asyncio.run(run_on_worker(workers.jobs[0].parameters, pool(late={}).host("late")))
    assert endpoint.requests == []


def test_without_workers_the_run_says_so_and_gives_up_in_the_end(game, pool, monkeypatch):
    monkeypatch.setattr(attempt, "_NO_WORKER_WARNING_SECONDS", 0)
    monkeypatch.setattr(attempt, "_NO_WORKER_MINUTES", 0.01)
    pooled(game)
    workers = pool()
    report = run_on(game, workers)
    assert "No worker of the pool volunteers is online" in report.warnings[0]
    assert "prefect worker start --pool volunteers" in report.error.next_action
    assert {job.outcome for job in workers.jobs} == {"cancelled"}
