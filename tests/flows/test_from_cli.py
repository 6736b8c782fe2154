import os
import signal
import sys

import pytest

from tests.support.games import script
from tests.support.prefect import wait_for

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
    assert process.wait(60) == 130
    assert "Traceback" not in process.output
    assert game.last_report()["status"] == "cancelled"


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
    assert halfway.phase_states(run["id"], 2) == {"ingest": "Completed", "translate en": "Crashed"}
    assert [each["state_type"] for each in halfway.server.subflows(run["id"])] == ["CRASHED"]
    assert any("interrupted" in each["message"] for each in halfway.server.logs(run["id"]))
    halfway.endpoint.rewrite = None
    halfway.run()
    assert len(halfway.sent()) == 20


@posix_only
def test_a_second_run_is_refused_and_sigterm_stops_the_first(halfway):
    with halfway.starting("run-pipeline") as process:
        wait_for(halfway.stalled.is_set, "the second request")
        second = halfway.rentl("run-pipeline")
        process.terminate()
        assert_interrupted(halfway, process)
    assert second.returncode == 20
    assert halfway.last_report()["run_id"] in second.stdout


def test_cancel_in_prefect_stops_a_run_of_the_command_line(halfway):
    with halfway.starting("run-pipeline") as process:
        wait_for(halfway.stalled.is_set, "the second request")
        [run] = halfway.flow_runs()
        halfway.server.api(f"flow_runs/{run['id']}/set_state", state={"type": "CANCELLING"})
        assert_interrupted(halfway, process)
    assert halfway.server.flow_run(run["id"])["state_type"] == "CANCELLED"
