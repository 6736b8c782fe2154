import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks.simulation.replies import error
from rentl_core.config.loading import load_project
from rentl_core.store.store import Store, sqlite_path
from tests.support.games import script
from tests.support.invoking import rentl
from tests.support.projects import KEY, KEY_VARIABLE, make_project

OF_RENTL_0_1 = [
    "Python Version",
    "Config File",
    "Config Valid",
    "Workspace Directories",
    "API Keys",
    "LLM Connectivity",
    "Pipeline Readiness",
]


@pytest.fixture
def project(tmp_path, endpoint, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    (tmp_path / "script.jsonl").write_text('{"line_id": "a", "text": "おはよう"}\n', "utf-8")
    return lambda **settings: make_project(tmp_path, url=endpoint.url, **settings)


def doctor(path):
    result = rentl("doctor", "-c", path)
    result.statuses = dict(re.findall(r"^(\w[\w ]+): (PASS|WARN|FAIL)$", result.stdout, re.MULTILINE))
    result.failed = [name for name, status in result.statuses.items() if status == "FAIL" and name != "Overall"]
    assert result.stdout.splitlines()[-1].startswith("Overall: ")
    assert result.stdout.count("\n  Fix: ") >= len(result.failed)
    assert KEY not in result.output
    return result


def test_a_sound_project_passes_and_is_left_as_it_was(project, endpoint, tmp_path):
    path = project()
    before = sorted(tmp_path.rglob("*"))
    result = doctor(path)
    assert (result.exit_code, set(result.statuses.values())) == (0, {"PASS"})
    assert [name for name in result.statuses if name in OF_RENTL_0_1] == OF_RENTL_0_1
    assert len(endpoint.requests) == 1
    assert sorted(tmp_path.rglob("*")) == before


def test_a_new_project_passes_without_a_key_for_a_local_server(tmp_path, endpoint, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    rentl("init", "-c", tmp_path, "--yes", "--base-url", endpoint.url, "--model", "simulated")
    assert doctor(tmp_path).statuses["Overall"] == "PASS"


def test_warnings_alone_exit_with_0(project):
    result = doctor(project(config={"cache": {"enabled": True}}))
    assert (result.exit_code, result.statuses["Overall"]) == (0, "WARN")
    assert "cache.enabled has no effect" in result.stdout


def test_a_rejected_key_alone_exits_with_30(project, endpoint):
    endpoint.script(error(401, f"Incorrect API key provided: {KEY}"))
    result = doctor(project())
    assert (result.exit_code, result.failed) == (30, ["LLM Connectivity"])
    assert KEY_VARIABLE in result.stdout


@pytest.mark.parametrize(
    ("settings", "check", "words"),
    [
        ({"config": {"retry": {"max_retry": 1}}}, "Config Valid", "Did you mean 'max_retries'"),
        ({"config": {"project": {"paths": {"logs_dir": ".env/logs"}}}}, "Workspace Directories", "is a file"),
        ({"input_path": "missing.jsonl"}, "Input", "missing.jsonl"),
        ({"config": {"knowledge": {"glossary": "terms.csv"}}}, "Knowledge Files", "terms.csv"),
        ({"config": {"store": {"url_env": "RENTL_NO_SUCH_DB"}}}, "Store", "RENTL_NO_SUCH_DB"),
        ({"config": {"endpoint": {"api_key_env": "RENTL_NO_SUCH_KEY"}}}, "API Keys", "RENTL_NO_SUCH_KEY"),
        ({"config": {"phases": {"qa": {"agents": ["critic"]}}}}, "Pipeline Readiness", "'critic'"),
    ],
)
def test_each_fault_fails_its_own_check_with_a_fix(project, settings, check, words):
    result = doctor(project(**settings))
    assert (result.exit_code, result.failed) == (10, [check])
    assert words in result.stdout


def test_a_missing_config_fails(tmp_path):
    result = doctor(tmp_path / "rentl.toml")
    assert (result.exit_code, result.failed) == (10, ["Config File"])


def test_a_damaged_store_fails(project):
    path = project()
    Store.open(load_project(path)).close()
    assert doctor(path).statuses["Store"] == "PASS"
    sqlite_path(load_project(path)).write_bytes(b"not a database" * 100)
    assert doctor(path).failed == ["Store"]


@pytest.mark.parametrize("table", ["results", "requests", "notes"])
def test_a_store_that_opens_but_has_a_damaged_page_fails(game, table, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    game.write(script(4))
    game.run()
    assert doctor(game.config_path).failed == []
    with closing(sqlite3.connect(sqlite_path(game.project))) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name LIKE ? LIMIT 1", [f"%{table}"])
        [(size,)] = connection.execute("PRAGMA page_size")
    with sqlite_path(game.project).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    result = doctor(game.config_path)
    assert (result.exit_code, result.failed) == (10, ["Store"])
    assert "damaged" in result.stdout


@pytest.mark.parametrize(
    ("change", "check", "words"),
    [
        (lambda game: game.write(script(4)), "Next Run", "--accept-shrink"),
        (lambda game: game.configure(config={"budget": {"max_cost_usd": 1}}), "Next Run", "has no price"),
        (
            lambda game: [shutil.rmtree(game.folder / name) for name in (".rentl", "translations")],
            "Store",
            "--start-over",
        ),
    ],
)
def test_what_a_run_would_refuse_fails(game, change, check, words, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    game.write(script(10))
    game.run()
    game.write(script(11))
    change(game)
    result = doctor(game.config_path)
    assert (result.failed, words in result.stdout) == ([check], True)
    assert game.run().status == "failed"
