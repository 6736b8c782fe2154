import base64
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rentl_core.config.loading import load_project
from rentl_core.doctor.prefect_server import check_pools, check_server
from tests.support.projects import make_project

POOLS = {"busy": {}, "idle": {}, "resting": {"is_paused": True}}


class Api(BaseHTTPRequestHandler):
    """The few routes of Prefect's API that doctor uses, with its CSRF protection on."""

    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        status, content = self.route(self.path.partition("?")[0].split("/")[1:], body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST = answer  # noqa: N815

    def route(self, path, body):
        if self.command == "POST" and self.path.startswith("/api/") and not self.headers["Prefect-Csrf-Token"]:
            return 403, {"detail": "Missing CSRF token."}
        if self.headers["Authorization"] != self.server.authorization:
            return 401, {}
        match path:
            case ["api", "csrf-token"]:
                return 200, {"token": "granted"}
            case ["api", "deployments", "filter"]:
                ours = body["deployments"]["tags"]["all_"] == ["project:test"]
                return 200, [{"work_pool_name": pool} for pool in self.server.deployed if ours]
            case ["api", "work_pools", name] if name in POOLS:
                return 200, POOLS[name]
            case ["api", "work_pools", name, "workers", "filter"]:
                return 200, [{}] if name == "busy" else []
        return 404, {}

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.authorization, server.deployed = None, []
        server.url = f"http://127.0.0.1:{server.server_port}/api"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def project_at(folder, url, config=None, **variables):
    return replace(load_project(make_project(folder, config=config)), environment={"PREFECT_API_URL": url, **variables})


def test_no_server_is_fine(tmp_path):
    project = project_at(tmp_path, "")
    assert (check_server(project).status, check_pools(project).status) == ("PASS", "PASS")


@pytest.mark.parametrize(
    ("pool", "status", "fix"),
    [
        (None, "PASS", ""),
        ("busy", "PASS", ""),
        ("idle", "WARN", 'prefect worker start --pool "idle"'),
        ("resting", "WARN", 'prefect work-pool resume "resting"'),
        ("gone", "WARN", 'prefect work-pool create "gone"'),
    ],
)
def test_the_pool_of_a_deployment_needs_an_online_worker(tmp_path, server, pool, status, fix):
    server.deployed = [pool]
    result = check_pools(project_at(tmp_path, server.url))
    assert (result.status, fix in result.fix) == (status, True)


def test_the_shard_pool_is_checked_too(tmp_path, server):
    config = {"prefect": {"shard_pool": "idle"}, "store": {"url_env": "DB"}}
    assert "no online worker" in check_pools(project_at(tmp_path, server.url, config)).message


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"PREFECT_API_KEY": "pnu_1"}, "Bearer pnu_1"),
        ({"PREFECT_API_KEY": "pnu_1", "PREFECT_API_AUTH_STRING": "a:b"}, f"Basic {base64.b64encode(b'a:b').decode()}"),
    ],
)
def test_credentials_are_sent_as_prefect_sends_them(tmp_path, server, variables, header):
    server.authorization = header
    assert check_server(project_at(tmp_path, server.url, **variables)).status == "PASS"
    assert "PREFECT_API_AUTH_STRING" in check_server(project_at(tmp_path, server.url)).fix


def test_an_address_without_its_api_path_is_explained(tmp_path, server):
    result = check_server(project_at(tmp_path, server.url.removesuffix("/api")))
    assert (result.status, result.is_connectivity, "/api" in result.fix) == ("FAIL", True, True)
