"""A real Prefect server for the whole test session, and workers for it. Mark tests that use them `slow`."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from flows.local_server import api_url, free_port, is_up

FINAL_STATES = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")
_SCRIPTS = Path(sysconfig.get_path("scripts"))
RENTL, PREFECT = str(_SCRIPTS / "rentl"), str(_SCRIPTS / "prefect")


def wait_for(look, what, seconds=180):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}."
        time.sleep(0.25)
    return found


@dataclass
class PrefectServer:
    home: Path
    port: int

    @property
    def url(self):
        """That of the API."""
        return api_url(self.port)

    @property
    def ui_url(self):
        return self.url.removesuffix("/api")

    def environment(self, **more):
        """For a subprocess. None removes a variable."""
        variables = {
            **{name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")},
            "PYTHONDONTWRITEBYTECODE": None,
            "DO_NOT_TRACK": "1",
            "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
            "PREFECT_HOME": self.home,
            "PREFECT_API_URL": self.url,
            "PREFECT_WORKER_QUERY_SECONDS": 1,
            "PREFECT_RUNNER_POLL_FREQUENCY": 1,
            **more,
        }
        return {name: str(value) for name, value in variables.items() if value is not None}

    def api(self, path, method="POST", listed=None, **body):
        """`listed` is for the few routes whose body is a list."""
        data = None if method == "GET" else json.dumps(listed or body).encode()
        request = Request(f"{self.url}/{path}", data, {"Content-Type": "application/json"}, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    def command(self, *arguments, cwd=None, **variables):
        """Runs to its end, as in `server.command(RENTL, "deploy", ...)`."""
        return subprocess.run(
            list(map(str, arguments)),
            cwd=cwd or self.home,
            env=self.environment(**variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=280,
        )

    def flow_run(self, run_id):
        return self.api(f"flow_runs/{run_id}", "GET")

    def ended(self, run_id):
        """The flow run, once its state is final."""
        wait_for(lambda: self.flow_run(run_id)["state_type"] in FINAL_STATES, "the run to end")
        return self.flow_run(run_id)

    def task_runs(self, run_id):
        """By name; of a retried run, the newest."""
        found = self.api("task_runs/filter", flow_runs={"id": {"any_": [run_id]}}, sort="EXPECTED_START_TIME_ASC")
        return {each["name"]: each for each in found}

    def subflows(self, run_id):
        return self.api("flow_runs/filter", flow_runs={"parent_flow_run_id": {"any_": [run_id]}})

    def logs(self, run_id):
        return self.api("logs/filter", logs={"flow_run_id": {"any_": [run_id]}})

    def artifacts(self, run_id):
        return self.api("artifacts/filter", artifacts={"flow_run_id": {"any_": [run_id]}})


class Background(subprocess.Popen):
    """A command in a process group of its own."""

    def __init__(self, arguments, environment, cwd):
        self._log = tempfile.NamedTemporaryFile(suffix=".log", delete=False)  # noqa: SIM115 (closed on exit)
        streams = {"stdin": subprocess.DEVNULL, "stdout": self._log, "stderr": self._log}
        super().__init__(list(map(str, arguments)), cwd=cwd, env=environment, start_new_session=True, **streams)

    @property
    def output(self):
        return Path(self._log.name).read_text(encoding="utf-8", errors="replace")

    def kill_all(self):
        """It and its children at once, as a power cut would."""
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.wait()

    def __exit__(self, *error):
        self.kill_all()
        print(self.output[-6000:])  # pytest shows it if the test fails.
        self._log.close()
        Path(self._log.name).unlink()


def background(server, *arguments, cwd=None, **variables):
    """A context manager that kills the command and its children at its end."""
    return Background(arguments, server.environment(**variables), cwd or server.home)


@contextmanager
def worker(server, pool, *arguments, cwd=None, **variables):
    """A stock worker of an existing pool. `variables` go into its environment."""
    command = [PREFECT, "worker", "start", "--pool", pool, *arguments]
    with background(server, *command, cwd=cwd, **variables) as process:
        yield process


@contextmanager
def serving_ui(home):
    server = PrefectServer(home, free_port())
    with background(server, RENTL, "ui", "--port", server.port, PREFECT_API_URL=None) as process:
        wait_for(lambda: process.poll() is not None or is_up(server.url), "rentl ui", 280)
        assert process.poll() is None, process.output
        yield server


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    with serving_ui(tmp_path_factory.mktemp("prefect")) as server:
        yield server
