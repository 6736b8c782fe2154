"""Shards on a real Prefect server and stock workers that never see the project's folder."""

import json
import signal
import sys

import pytest

from benchmarks.simulation.replies import error
from tests.support.endpoint import serving
from tests.support.pools import Pooled
from tests.support.postgres import PASSWORD
from tests.support.prefect import wait_for
from tests.support.projects import KEY

pytestmark = pytest.mark.slow


@pytest.fixture
def pooled(game, prefect_server, postgres):
    """One shard, which is 20 requests in a row."""
    return Pooled(game, prefect_server, postgres.new_database(), lines=400, shards=1)


def test_a_killed_workers_shard_is_finished_by_another(pooled):
    with serving(base_seconds=1, key=KEY) as first, serving(key=KEY) as second, pooled.running() as run:
        with pooled.worker("first", first):
            wait_for(lambda: len(first.requests) >= 3, "the first worker's requests")
        with pooled.worker("second", second):
            assert run.wait(240) == 0, run.output
            crashed, completed = pooled.ended_shards()

    assert (crashed["state_name"], completed["state_name"]) == ("Crashed", "Completed")
    assert crashed["state"]["message"] == "The worker first went silent."
    subflows = [each["state_name"] for job in (crashed, completed) for each in pooled.server.subflows(job["id"])]
    assert subflows == ["Crashed", "Completed"]
    assert all(text.startswith("en ") for text in pooled.game.exported(folder="latest").values())
    assert len(first.texts_sent()) + len(second.texts_sent()) <= 400 + 20
    assert pooled.game.endpoint.requests == []

    both = [completed, *pooled.server.subflows(completed["id"])]
    for each in both:
        assert each["name"] == "translate en: scene_1 to scene_40"
        assert {f"project:{pooled.name}", "phase:translate", "language:en"} <= set(each["tags"])
    link = pooled.server.api(f"task_runs/{completed['parent_task_run_id']}", "GET")
    phase = pooled.server.task_runs(link["flow_run_id"])["translate en"]
    assert [parent["id"] for parent in link["task_inputs"]["__parents__"]] == [phase["id"]]
    known_to_prefect = json.dumps([(each, pooled.server.logs(each["id"])) for each in both], ensure_ascii=False)
    assert not any(private in known_to_prefect for private in (KEY, PASSWORD, "灯台"))


def test_prefect_retries_a_shard_on_its_worker(game, prefect_server, postgres):
    retry = {"shard_retries": 1, "max_retries": 0}
    pooled = Pooled(game, prefect_server, postgres.new_database(), lines=10, shards=1, retry=retry)
    game.write(["朝だ。"])  # More lines would be asked for again in halves, within the first attempt.
    with serving() as own, pooled.running() as run, pooled.worker("only", own):
        own.script(error(503, "Busy"))
        assert run.wait(240) == 0, run.output
        (job,) = pooled.ended_shards()
    assert [(each["run_count"], each["state_name"]) for each in pooled.server.subflows(job["id"])] == [(2, "Completed")]


@pytest.mark.skipif(sys.platform == "win32", reason="It cannot send Ctrl-C to one process.")
def test_interrupting_the_run_cancels_its_shards(pooled):
    with serving(base_seconds=5) as own, pooled.running() as run, pooled.worker("only", own):
        wait_for(lambda: own.requests, "a request")
        run.send_signal(signal.SIGINT)
        assert run.wait(120) == 130, run.output
        sent = len(own.requests)
        (shard,) = pooled.ended_shards()
        logs = pooled.server.logs
        wait_for(lambda: any("The run has ended" in line["message"] for line in logs(shard["id"])), "the shard to stop")
    assert (shard["state_name"], len(own.requests)) == ("Cancelled", sent)
