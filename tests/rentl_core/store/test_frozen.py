"""Stores that earlier releases wrote still open, and nothing in them is paid for again.

If this fails, a change would cost every user their translations: add a migration, or keep the old fingerprint.
Never write a dump again. To add one, for a release that changes what is stored:

python -m tests.rentl_core.store.test_frozen NAME
"""

import asyncio
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from rentl_core.config.loading import load_project
from rentl_core.store.store import Store, sqlite_path
from rentl_schemas.options import RunOptions
from tests.support.endpoint import serving
from tests.support.games import run_in_order

FROZEN = Path(__file__).with_name("frozen")


def project_in(folder):
    return load_project(shutil.copytree(FROZEN / "game", folder / "game") / "rentl.toml")


def run(project):
    report = asyncio.run(run_in_order(project, RunOptions()))
    rows = (project.output_dir / f"run-{report.run_id}" / "en.jsonl").read_text(encoding="utf-8").splitlines()
    return report, {row["line_id"]: row["text"] for row in map(json.loads, rows)}


@pytest.mark.parametrize("dump", sorted(FROZEN.glob("*.sql")), ids=lambda path: path.stem)
def test_a_run_on_an_earlier_releases_store_sends_nothing(dump, tmp_path, endpoint, monkeypatch):
    monkeypatch.setenv("FROZEN_URL", endpoint.url)
    project = project_in(tmp_path)
    project.state_dir.mkdir()
    with closing(sqlite3.connect(sqlite_path(project))) as database:
        database.executescript(dump.read_text(encoding="utf-8"))

    report, texts = run(project)

    assert (report.status, report.script.any, endpoint.requests) == ("completed", False, [])
    assert texts == json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))
    with Store.open(project) as store:
        assert store.runs()[-1].token_usage.request_count > 0


def freeze(name):
    """Every built-in agent leaves results, and one line is refused."""
    with tempfile.TemporaryDirectory() as folder, serving(flag_rate=0.5, refuse_text="口にしてはならない") as endpoint:
        os.environ["FROZEN_URL"] = endpoint.url
        project = project_in(Path(folder))
        _, texts = run(project)
        with closing(sqlite3.connect(sqlite_path(project))) as database:
            dump = "\n".join(database.iterdump())
    dump = dump.replace(str(project.workspace), "/game").replace(endpoint.url, "http://endpoint.invalid/v1")
    for suffix, text in {".sql": dump, ".json": json.dumps(texts, ensure_ascii=False, indent=2)}.items():
        with (FROZEN / f"{name}{suffix}").open("x", encoding="utf-8", newline="\n") as file:
            file.write(f"{text}\n")


if __name__ == "__main__":
    freeze(sys.argv[1])
