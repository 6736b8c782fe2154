import os
import signal
import sys
from functools import partial
from pathlib import Path
from uuid import uuid4

import pytest
from prefect.client.orchestration import SyncPrefectClient

from flows.from_cli import unrecorded_steps
from rentl_schemas.reports import RunReport
from tests.support.games import script
from tests.support.prefect import background, wait_for
from tests.support.relay import Relay

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture
def halfway(operated):
    """The first of two requests is answered, and the second hangs."""
    operated.configure(config={"concurrency": {"max_parallel_requests": 1}})
    operated.write(script(40, per_scene=20))
    release = operated.stall_after(1)
    yield operated
    release.set()


def assert_interrupted(game, process):
    assert process.wait(50) == 130
    assert "Traceback" not in process.output
    assert game.last_report()["status"] == "cancelled"
    assert_work_is_shown(game)


def assert_work_is_shown(game):
    report = game.last_report()
    assert [(each["changed_this_run"], each["to_do"]) for each in report["languages"]] == [(20, 20)]
    assert "Translations changed: 20" in Path(report["html_report"]).read_text(encoding="utf-8")
    assert report["token_usage"]["total_tokens"] > 0


@posix_only
def test_ctrl_c_keeps_finished_requests_and_the_runs_own_server_keeps_whole_records(halfway):
    # Without the session server's lock file, a run on its database has to start a server of its own.
    database = f"sqlite+aiosqlite:///{halfway.server.home / 'prefect.db'}"
    own = {"PREFECT_HOME": halfway.folder / "home", "PREFECT_SERVER_DATABASE_CONNECTION_URL": database}
    with halfway.starting("run-pipeline", PREFECT_API_URL=None, **own) as process:
        wait_for(halfway.stalled.is_set, "the second request")
        os.killpg(process.pid, signal.SIGINT)
        assert_interrupted(halfway, process)
        with pytest.raises(ProcessLookupError):
            os.killpg(process.pid, 0)

    [run] = halfway.flow_runs()
    assert run["state_type"] == "CANCELLED"
    assert halfway.phase_states(run["id"], 2) == {"ingest": "Completed", "translate en": "Cancelled"}
    assert [each["state_type"] for each in halfway.server.subflows(run["id"])] == ["CANCELLED"]
    assert "20 of 40" in halfway.artifacts(run["id"])["summary"]
    assert any("interrupted" in each["message"] for each in halfway.server.logs(run["id"]))
    halfway.endpoint.rewrite = None
    halfway.run()
    assert len(halfway.sent()) == 20


@posix_only
def test_a_second_run_is_refused_and_sigterm_stops_the_first_even_without_a_server(halfway):
    with Relay(halfway.server) as relay, halfway.starting("run-pipeline", PREFECT_API_URL=relay.url) as process:
        wait_for(halfway.stalled.is_set, "the second request")
        second = halfway.rentl("run-pipeline")
        relay.cut()
        process.terminate()
        assert_interrupted(halfway, process)
    assert second.returncode == 20
    assert halfway.last_report()["run_id"] in second.stdout


def test_cancel_in_prefect_stops_a_run_of_the_command_line(halfway):
    with halfway.starting("run-pipeline") as process:
        wait_for(halfway.stalled.is_set, "the second request")
        [run] = halfway.flow_runs()
        shown = partial(halfway.server.artifacts, run["id"])
        wait_for(lambda: any("translate en: 20 of 40 lines" in each["description"] for each in shown()), "its progress")
        halfway.server.api(f"flow_runs/{run['id']}/set_state", state={"type": "CANCELLING"})
        assert_interrupted(halfway, process)
    assert halfway.server.flow_run(run["id"])["state_type"] == "CANCELLED"


def test_a_run_rides_out_a_restart_of_the_server(operated):
    release = operated.stall_after(0)
    with Relay(operated.server) as relay, operated.starting("run-pipeline", PREFECT_API_URL=relay.url) as process:
        wait_for(operated.stalled.is_set, "a request")
        relay.cut()
        release.set()
        wait_for(lambda: "does not answer" in process.output, "a word of the outage")
        relay.mend()
        assert process.wait(120) == 0
    [run] = operated.flow_runs()
    assert run["state_name"] == "Completed"
    assert set(operated.phase_states(run["id"], 3).values()) == {"Completed"}
    assert (len(operated.exported(folder="latest")), len(operated.sent())) == (4, 4)


def test_a_run_whose_server_is_gone_ends_and_the_next_tells_prefect(halfway):
    impatient = "import flows.server_watch; flows.server_watch.PATIENCE_SECONDS = 2"
    command = [sys.executable, "-c", f"{impatient}; from rentl_cli.main import main; main()", "run-pipeline"]
    with (
        Relay(halfway.server) as relay,
        background(halfway.server, *command, cwd=halfway.folder, PREFECT_API_URL=relay.url) as process,
    ):
        wait_for(halfway.stalled.is_set, "the second request")
        wait_for(lambda: "translate en" in halfway.server.task_runs(halfway.flow_runs()[0]["id"]), "the phase")
        relay.cut()
        assert process.wait(50) == 20  # One call of Prefect's would retry for longer.
        assert "Traceback" not in process.output
    report = halfway.last_report()
    assert (report["status"], report["error"]["code"]) == ("failed", "prefect_server_gone")
    assert "Finished work is kept" in report["error"]["next_action"]
    assert_work_is_shown(halfway)

    halfway.endpoint.rewrite = None
    halfway.endpoint.take()
    assert halfway.rentl("run-pipeline").returncode == 0
    assert len(halfway.sent()) == 20
    first = halfway.flow_runs()[0]
    assert (first["state_type"], "is gone" in first["state"]["message"]) == ("FAILED", True)
    assert halfway.phase_states(first["id"], 2)["translate en"] == "Crashed"


def test_the_end_of_each_step_is_found_among_hundreds_of_shards(operated):
    assert operated.rentl("run-pipeline").returncode == 0
    report = RunReport.model_validate(operated.last_report())
    operated.phase_states(report.flow_run_id, 3)
    for number in range(200):
        shard = {"task_key": "shard", "dynamic_key": str(number), "name": f"shard {number}"}
        operated.server.api("task_runs/", flow_run_id=report.flow_run_id, **shard)
    never_heard_of = report.model_copy(update={"flow_run_id": str(uuid4())})
    with SyncPrefectClient(operated.server.url) as client:
        assert unrecorded_steps(client, report) == set()
        assert unrecorded_steps(client, never_heard_of) == {"ingest", "translate en", "export en"}
