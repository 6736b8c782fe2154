"""A game that is run by the real commands, against the session's Prefect server."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.games import DRAFT_ONLY, Game, script
from tests.support.prefect import RENTL, background, wait_for


class OperatedGame(Game):
    def __init__(self, folder, endpoint, server):
        self.server, self.name = server, f"game-{uuid.uuid4().hex[:6]}"
        super().__init__(folder, endpoint)
        self.write(script(4))

    def configure(self, disabled=DRAFT_ONLY, config=None, **settings):
        super().configure(
            disabled=disabled, config={"project": {"project_name": self.name}, **(config or {})}, **settings
        )

    def rentl(self, *arguments, **variables):
        return self.server.command(RENTL, *arguments, "--config", self.config_path, **variables)

    def starting(self, *arguments, **variables):
        return background(self.server, RENTL, *arguments, "--config", self.config_path, **variables)

    def flow_runs(self):
        """Those that have started, oldest first, without shards."""
        mine = {"tags": {"all_": [f"project:{self.name}"]}, "start_time": {"is_null_": False}}
        return self.server.api(
            "flow_runs/filter", flow_runs=mine, flows={"name": {"any_": ["rentl"]}}, sort="START_TIME_ASC"
        )

    def deployment(self, kind):
        return self.server.api(f"deployments/name/rentl/{self.name}-{kind}", "GET")

    def start(self, **parameters):
        """A run of the manual deployment."""
        return self.server.api(f"deployments/{self.deployment('manual')['id']}/create_flow_run", parameters=parameters)[
            "id"
        ]

    def phase_states(self, run_id, count):
        """State names by task, once the server has heard the end of so many."""

        def settled():
            tasks = {name: task for name, task in self.server.task_runs(run_id).items() if "shard" not in name}
            states = {name: task["state_name"] for name, task in tasks.items()}
            under_way = {None, "Pending", "Running", "AwaitingRetry", "Retrying"}
            return len(states) >= count and under_way.isdisjoint(states.values()) and states

        return wait_for(settled, "the phases' states", 60)

    def artifacts(self, run_id):
        found = self.server.artifacts(run_id)
        return {each["key"].removeprefix(f"{self.name}-"): each["data"] for each in found if each["key"]}

    def last_report(self):
        newest = max((self.folder / "logs" / "reports").glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
        return json.loads(newest.read_text(encoding="utf-8"))

    def stall_after(self, count):
        """So many requests are answered; later ones wait until the returned event is set."""
        release, self.stalled = threading.Event(), threading.Event()
        answers = iter(range(count))

        def rewrite(data, request):
            if next(answers, None) is None:
                self.stalled.set()
                release.wait(200)

        self.endpoint.rewrite = rewrite
        return release


@pytest.fixture
def operated(tmp_path, endpoint, prefect_server):
    return OperatedGame(tmp_path / "ゲーム folder", endpoint, prefect_server)


def save_block(server, slug, **data):
    """Returns the block's name."""
    kind = server.api(f"block_types/slug/{slug}", "GET")["id"]
    schema = server.api("block_schemas/filter", block_schemas={"block_type_id": {"any_": [kind]}})[0]["id"]
    name = f"block-{uuid.uuid4().hex[:6]}"
    server.api("block_documents/", name=name, data=data, block_type_id=kind, block_schema_id=schema)
    return name


@pytest.fixture
def webhook(prefect_server):
    """`.block` names a notification block, whose notices gather in `.notices`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            listener.notices.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            self.send_response(listener.status)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.notices, listener.status = [], 200
        url, body = f"http://127.0.0.1:{listener.server_port}/secret-path", {"text": "{{subject}}\n{{body}}"}
        listener.block = "custom-webhook/" + save_block(
            prefect_server, "custom-webhook", name="t", url=url, json_data=body
        )
        threading.Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        yield listener
        listener.shutdown()
