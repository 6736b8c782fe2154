import json
import re
import sys
from itertools import pairwise
from operator import itemgetter

import pytest

from benchmarks.simulation.replies import error
from tests.support.games import DRAFT_ONLY, script
from tests.support.operating import save_block
from tests.support.prefect import wait_for
from tests.support.projects import KEY

pytestmark = pytest.mark.slow


def messages(game, run_id, task=None):
    task_id = task and game.server.task_runs(run_id)[task]["id"]
    return "\n".join(each["message"] for each in game.server.logs(run_id) if task_id in (None, each["task_run_id"]))


def recorded_edges(game, run_id):
    """Those from which Prefect draws the run's graph."""
    tasks = game.server.task_runs(run_id)
    names = {task["id"]: name for name, task in tasks.items()}
    return {
        (names[edge["id"]], name) for name, task in tasks.items() for edge in task["task_inputs"].get("wait_for", ())
    }


def test_languages_fail_apart_and_the_failed_phase_explains_itself(operated, webhook):
    settings = {"prefect": {"notify_block": webhook.block}, "retry": {"max_retries": 0}}
    languages = ("de", "fr", "es")
    operated.configure(languages=languages, disabled=("context", "pretranslation"), config=settings)
    broken = {("translations", "de"), ("reviews", "fr")}
    rejection = error(503, f"No access with {KEY}")
    operated.endpoint.rewrite = lambda _, asked: rejection if (asked.reply_name, asked.language) in broken else None

    assert operated.rentl("run-pipeline").returncode == 99

    [run] = operated.flow_runs()
    states = operated.phase_states(run["id"], 13)
    assert run["state_type"] == "FAILED"
    assert [states[f"{phase} de"] for phase in ("translate", "qa", "edit", "export")] == ["Failed", *["NotReady"] * 3]
    assert (states["qa fr"], states["export fr"], states["export es"]) == ("Failed", "Completed", "Completed")
    assert "Not run, because translate de failed." in messages(operated, run["id"], "export de")
    assert "No access" in messages(operated, run["id"], "translate de")
    explanation = operated.artifacts(run["id"])["failed-translate-de"]
    assert all(part in explanation for part in ("No access", "What to do", r"line\_4", script(4)[3]["text"]))
    [notice] = webhook.notices
    assert f"{operated.name} failed" in notice
    assert f"{operated.server.ui_url}/v2/runs/flow-run/{run['id']}" in notice
    everything = json.dumps([run, operated.server.logs(run["id"]), operated.server.artifacts(run["id"]), notice])
    assert KEY not in everything
    assert "Traceback" not in everything
    assert operated.server.task_runs(run["id"])["translate de"]["run_count"] == 1
    chains = [["ingest", *(f"{phase} {code}" for phase in ("translate", "qa", "edit", "export"))] for code in languages]
    assert recorded_edges(operated, run["id"]) == {edge for chain in chains for edge in pairwise(chain)}


def test_a_shard_and_a_phase_are_retried_and_a_quiet_night_is_up_to_date(operated):
    operated.configure(config={"retry": {"max_retries": 0}})
    operated.write(["朝だ。"])  # More lines would be asked for again in halves, within the first attempt.
    operated.endpoint.script(error(503, "Busy"))
    operated.put("out", "A file where the output folder should be.")
    assert operated.rentl("run-pipeline").returncode == 22
    [run] = operated.flow_runs()
    assert operated.phase_states(run["id"], 3)["export en"] == "Failed"
    assert operated.server.task_runs(run["id"])["export en"]["run_count"] == 2
    assert [(each["run_count"], each["state_name"]) for each in operated.server.subflows(run["id"])] == [
        (2, "Completed")
    ]

    (operated.folder / "out").unlink()
    operated.endpoint.take()
    assert operated.rentl("run-pipeline", "-t", "en", "--max-tokens", 9000).returncode == 0
    run = operated.flow_runs()[-1]
    assert (run["parameters"]["languages"], run["parameters"]["max_tokens"]) == (["en"], 9000)
    assert operated.phase_states(run["id"], 3)["translate en"] == "UpToDate"
    assert operated.endpoint.requests == []
    assert operated.server.subflows(run["id"]) == []


def test_a_key_comes_from_a_secret_block_and_a_broken_notice_fails_nothing(operated, webhook):
    secret = operated.endpoint.key = "hunter2-not-shaped-like-a-key"
    block = save_block(operated.server, "secret", value=secret)
    endpoint = {"api_key_env": None, "api_key_block": block}
    prices = {"default_model": {"input_cost_per_mtok": 1, "output_cost_per_mtok": 2}}
    settings = {"endpoint": endpoint, "prefect": {"notify_block": webhook.block}, "pipeline": prices}
    operated.configure(disabled=("pretranslation", "edit"), config=settings)
    operated.endpoint.refuse_text, operated.endpoint.flag_rate, webhook.status = "1002", 1, 500

    assert operated.rentl("run-pipeline").returncode == 0

    [run] = operated.flow_runs()
    assert run["state_name"] == "NeedsAttention"
    assert "needs attention" in webhook.notices[0]
    assert r"line\_3" in operated.artifacts(run["id"])["set-aside"]
    assert script(4)[0]["text"] in operated.artifacts(run["id"])["findings"]
    rows = re.findall(
        r"^\| (?:en|Shared|Total).*\$([\d.]+) \|$", operated.artifacts(run["id"])["summary"], re.MULTILINE
    )
    own, shared, total = map(float, rows)
    assert own + shared == pytest.approx(total, abs=0.00011)
    said = messages(operated, run["id"])
    assert "was not sent" in said
    assert "secret-path" not in said
    assert secret not in said + json.dumps([run, operated.server.artifacts(run["id"])])
    assert not any(secret.encode() in path.read_bytes() for path in operated.folder.rglob("*") if path.is_file())


def test_a_run_that_cannot_start_says_why_and_notifies(operated, webhook):
    endpoint = {"api_key_env": None, "api_key_block": "absent"}
    operated.configure(config={"endpoint": endpoint, "prefect": {"notify_block": webhook.block}})
    result = operated.rentl("run-pipeline")
    assert result.returncode == 10
    assert "Secret block 'absent'" in json.loads(result.stdout)["error"]["message"]
    assert "Secret block 'absent'" in webhook.notices[0]


def test_a_shard_is_not_retried_after_an_error_that_only_the_user_can_mend(operated):
    operated.endpoint.key = "another"
    assert operated.rentl("run-pipeline").returncode == 99
    [run] = operated.flow_runs()
    assert [(each["run_count"], each["state_name"]) for each in operated.server.subflows(run["id"])] == [(1, "Failed")]


def test_a_fault_of_rentls_own_in_a_request_fails_the_phase_and_is_named(operated):
    faulty = (
        "import runpy; from rentl_core.execution.runner import _Runner; "
        "_Runner._ask = lambda *_: 1 / 0; runpy.run_module('rentl_cli', run_name='__main__')"
    )
    operated.server.command(sys.executable, "-c", faulty, "run-pipeline", "--config", operated.config_path)
    report = operated.last_report()
    assert report["status"] == "failed"
    assert "a fault of its own: ZeroDivisionError" in report["error"]["message"]


def test_shards_start_in_order_and_work_side_by_side(operated):
    execution = {"strategy": "scene"}
    operated.configure(disabled=DRAFT_ONLY, config={"phases": {"translate": {"execution": execution}}})
    operated.write(script(30, per_scene=10))
    release = operated.stall_after(0)
    with operated.starting("run-pipeline") as process:
        wait_for(lambda: operated.endpoint.peak_in_flight == 3, "a request of each shard")
        release.set()
        assert process.wait(120) == 0
    [run] = operated.flow_runs()
    shards = sorted(operated.server.subflows(run["id"]), key=itemgetter("start_time"))
    assert [each["name"] for each in shards] == [f"translate en: scene_{number}" for number in (1, 2, 3)]
