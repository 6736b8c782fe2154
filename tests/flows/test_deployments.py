import os
import shutil
import signal
import sys
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.prefect import PREFECT, wait_for, worker

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
ROOT = Path(__file__).parents[2]


def test_prefect_deploy_gives_a_night_that_fires_pulls_and_exports(operated):
    server = operated.server
    copy = {
        "id": "copy",
        "script": f"\"{sys.executable}\" -c \"import shutil; print(shutil.copy('new', 'script.jsonl'))\"",
    }
    note = {"script": f"\"{sys.executable}\" -c \"open('{{{{ copy.stdout }}}}.pulled', 'w')\""}
    pull = [{"prefect.deployments.steps.run_shell_script": step} for step in (copy, note)]
    operated.configure(
        config={"schedule": {"cron": "* * * * * */15", "timezone": "Asia/Tokyo"}, "prefect": {"pull": pull}}
    )
    (operated.folder / "script.jsonl").rename(operated.folder / "new")
    operated.put("flows/__init__.py", "raise SystemExit('the game has flows of its own')")
    operated.put("tasks.py", "raise SystemExit('and tasks')")
    with worker(server, "rentl", "--type", "process", "--limit", "1", cwd=operated.folder):
        wait_for(lambda: server.api("work_pools/filter", work_pools={"name": {"any_": ["rentl"]}}), "the pool")
        deployed = server.command(PREFECT, "deploy", "--all", cwd=ROOT, RENTL_CONFIG=operated.config_path)
        assert deployed.returncode == 0, deployed.stdout + deployed.stderr
        nightly = operated.deployment("nightly")
        assert nightly["schedules"][0]["schedule"]["timezone"] == "Asia/Tokyo"
        assert operated.deployment("manual")["schedules"] == []
        run = server.ended(wait_for(operated.flow_runs, "the schedule to fire")[0]["id"])
        server.api(f"deployments/{nightly['id']}", "DELETE")
    assert run["state_name"] == "Completed", run["state"]["message"]
    assert run["auto_scheduled"]
    assert len(operated.exported(folder="latest")) == 4
    assert (operated.folder / "script.jsonl.pulled").exists()


def night(game, **state):
    """A run such as the scheduler makes."""
    path = f"deployments/{game.deployment('nightly')['id']}/create_flow_run"
    return game.server.api(path, tags=["auto-scheduled"], state={"type": "SCHEDULED", "state_details": state})["id"]


def stalled_run(game):
    game.stalled.clear()
    run_id = game.start()
    wait_for(game.stalled.is_set, "a request")
    return run_id


@posix_only
def test_serve_keeps_nights_apart_and_outlives_kills_cancels_and_restarts(operated, webhook):
    server = operated.server
    operated.configure(config={"prefect": {"notify_block": webhook.block}, "schedule": {"cron": "0 0 29 2 *"}})
    release = operated.stall_after(0)
    with operated.starting("serve") as serving:
        wait_for(lambda: "UI is at" in serving.output, "serve")
        first = stalled_run(operated)
        overlapping = server.ended(night(operated))
        assert overlapping["state_name"] == "Skipped"
        assert "is still working on this project" in overlapping["state"]["message"]

        os.killpg(int(server.flow_run(first)["infrastructure_pid"].rpartition(":")[2]), signal.SIGKILL)
        assert server.ended(first)["state_type"] == "CRASHED"
        assert operated.phase_states(first, 2)["translate en"] == "Crashed"
        assert [each["state_type"] for each in server.subflows(first)] == ["CRASHED"]
        [notice] = wait_for(lambda: webhook.notices, "the notice")
        assert "ended Crashed" in notice
        assert first in notice

        second = stalled_run(operated)
        serving.terminate()  # It cancels the run through Prefect, as the UI's Cancel does.
        assert serving.wait(60) == 0
        assert "Traceback" not in serving.output
        assert (operated.last_report()["flow_run_id"], operated.last_report()["status"]) == (second, "cancelled")
        assert server.flow_run(second)["state_type"] == "CANCELLED"
        assert operated.phase_states(second, 2)["translate en"] == "Cancelled"
        assert "interrupted" in operated.artifacts(second)["summary"]
    release.set()

    for days in (1, 2):
        night(operated, scheduled_time=(datetime.now(UTC) - timedelta(days=days)).isoformat())
    with operated.starting("serve") as serving:
        wait_for(lambda: "UI is at" in serving.output, "serve")
        assert "Missed runs skipped: 2." in serving.output
    nightly = operated.deployment("nightly")
    assert not nightly["paused"]
    assert [each["active"] for each in nightly["schedules"]] == [True]


def test_deployed_runs_plan_notice_a_lost_store_and_tell_of_a_bad_config(operated, webhook):
    server = operated.server
    operated.configure(config={"prefect": {"notify_block": webhook.block}})
    assert operated.rentl("deploy", "--pool", operated.name).returncode == 0
    assert operated.deployment("nightly")["schedules"][0]["schedule"]["cron"] == "0 2 * * *"
    server.api(f"deployments/{operated.deployment('nightly')['id']}", "DELETE")
    with worker(server, operated.name):
        planned = server.ended(operated.start(dry_run=True))
        assert planned["state_name"] == "Planned"
        assert "4 new" in operated.artifacts(planned["id"])["plan"]
        assert operated.endpoint.requests == []

        operated.put("out/run-of-0.1/en.jsonl", "{}")
        assert "rentl import" in server.ended(operated.start())["state"]["message"]
        assert operated.endpoint.requests == []

        assert server.ended(operated.start(start_over=True))["state_name"] == "Completed"
        for folder in (".rentl", "out", "translations"):
            shutil.rmtree(operated.folder / folder)
        operated.endpoint.take()
        assert "missing or empty" in server.ended(operated.start())["state"]["message"]
        assert operated.endpoint.requests == []

        operated.put("rentl.toml", "[project")
        assert server.ended(operated.start())["state_name"] == "BadConfig"
        wait_for(lambda: len(webhook.notices) == 3, "the notices")
    for cause in ("store lacks", "missing or empty", "ended BadConfig"):
        assert sum(cause in notice for notice in webhook.notices) == 1


def test_a_run_whose_heartbeat_stops_ends_crashed(operated):
    server = operated.server
    assert operated.rentl("deploy", "--pool", operated.name).returncode == 0
    [automation] = [each for each in server.api("automations/filter") if operated.name in each["name"]]
    sooner = {**automation["trigger"], "within": 10}
    server.api(f"automations/{automation['id']}", "PUT", name="sooner", trigger=sooner, actions=automation["actions"])
    path = f"deployments/{operated.deployment('manual')['id']}/create_flow_run"
    run_id = server.api(path, state={"type": "RUNNING"})["id"]
    time.sleep(2)  # The server loads a changed automation in the background.
    heartbeat = {
        "id": str(uuid.uuid4()),
        "event": "prefect.flow-run.heartbeat",
        "occurred": datetime.now(UTC).isoformat(),
        "resource": {"prefect.resource.id": f"prefect.flow-run.{run_id}"},
        "related": [{"prefect.resource.id": f"prefect.tag.project:{operated.name}", "prefect.resource.role": "tag"}],
    }
    server.api("events", listed=[heartbeat])
    assert server.ended(run_id)["state_type"] == "CRASHED"


def test_deploying_again_keeps_what_was_set_in_the_ui_and_refuses_a_pool_without_rentl(operated):
    server, pool = operated.server, operated.name
    assert operated.rentl("deploy", "--pool", pool).returncode == 0
    nightly = operated.deployment("nightly")
    path = f"deployments/{nightly['id']}"
    server.api(f"work_pools/{pool}/queues", name="urgent")
    edits = {
        "parameters": {**nightly["parameters"], "max_cost_usd": 2.5},
        "job_variables": {"env": {**nightly["job_variables"]["env"], "TZ": "UTC"}, "stream_output": False},
        "tags": sorted([*nightly["tags"], "mine"]),
        "description": "Ours.",
        "work_queue_name": "urgent",
        "paused": True,
    }
    server.api(path, "PATCH", **edits, work_pool_name=pool, concurrency_limit=1)
    server.api(f"{path}/schedules/{nightly['schedules'][0]['id']}", "PATCH", active=False, parameters={"max_tokens": 9})
    server.api(f"{path}/schedules", listed=[{"schedule": {"cron": "0 0 29 2 *"}}])

    operated.configure(config={"schedule": {"cron": "0 3 29 2 *"}})
    assert "now follows [schedule]" in operated.rentl("deploy", "--pool", pool).stderr
    nightly = operated.deployment("nightly")
    assert {name: nightly[name] for name in edits} == edits
    assert nightly["global_concurrency_limit"]["limit"] == 1
    schedules = sorted((each["schedule"]["cron"], each["active"], each["parameters"]) for each in nightly["schedules"])
    assert schedules == [("0 0 29 2 *", True, {}), ("0 3 29 2 *", False, {"max_tokens": 9})]

    template = {
        "job_configuration": {"image": "{{ image }}"},
        "variables": {"properties": {"image": {"type": "string"}}},
    }
    server.api("work_pools/", name=f"{pool}-docker", type="docker", base_job_template=template)
    refused = operated.rentl("deploy", "--pool", f"{pool}-docker")
    assert (refused.returncode, "type docker" in refused.stderr) == (10, True)
    assert operated.deployment("nightly")["work_pool_name"] == pool


def test_a_copy_of_a_project_cannot_take_its_deployments(operated, tmp_path):
    assert operated.rentl("deploy", "--pool", operated.name).returncode == 0
    operated.config_path = shutil.copytree(operated.folder, tmp_path / "copy") / "rentl.toml"
    refused = operated.rentl("deploy", "--pool", operated.name)
    assert refused.returncode == 10
    assert "another project_name" in refused.stderr
