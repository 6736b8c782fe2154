"""How fast the editor answers on a large game, through the real command and Chromium, after a simulated run.

python -m benchmarks.editor [--lines N]
"""

import argparse
import asyncio
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.browser import offline_chromium
from benchmarks.simulation.server import Server
from benchmarks.speed import DRAFT, Bench, MeteredSimulator, script
from rentl_core.config.loading import load_project
from rentl_core.execution.runner import run_shard
from rentl_core.phases.ending import end_run
from rentl_core.phases.ingest import ingest
from rentl_core.phases.team import work_as_team
from rentl_core.project import Project
from rentl_core.review.approving import approve
from rentl_core.review.selecting import Selection
from rentl_core.runs.run import open_run
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase, Step

_REPEATS = 11


async def _translate(project: Project) -> None:
    """Without Prefect, which the editor does not use."""
    async with open_run(project, RunOptions(last_phase=Phase.TRANSLATE)) as run:
        await ingest(run)
        await work_as_team(run, Step(Phase.TRANSLATE, "en"), lambda shard: run_shard(run.resources, shard))
        await end_run(run)


def _timed(name: str, action: Callable[[int], object], before: Callable[[], object] = lambda: None) -> None:
    times: list[float] = []
    for number in range(_REPEATS):
        before()
        start = time.perf_counter()
        action(number)
        times.append(1000 * (time.perf_counter() - start))
    median, load = statistics.median(times), psutil.getloadavg()[0]
    print(f"  {name}: {median:,.0f} ms, at most {max(times):,.0f}, at a load of {load:.1f}", flush=True)


def _measure(address: str, process: psutil.Process) -> None:
    with httpx.Client(base_url=f"{address}api/en/", trust_env=False, timeout=600) as client:

        def get(path: str, **query: str) -> Any:
            return client.get(path, params=query).raise_for_status().json()

        def save(row: dict[str, str]) -> None:
            typed = {"line_id": row["line_id"], "version": row["version"], "text": f"{row['text']}!"}
            assert client.post("save", json=typed).raise_for_status().json()["lines"] == 1

        get("overview")
        print(f"  start: {time.time() - process.create_time():.1f} s, {sum(process.cpu_times()[:2]):.1f} s of CPU")
        rows = get("lines", show="unreviewed")["rows"]
        _timed("save", lambda number: save(rows[number]))
        _timed("search", lambda number: get("lines", q=f"{100_500 + number}"))
        _timed("search with many hits", lambda _: get("lines", q="灯台", show="unreviewed"))
        _timed("side panel", lambda number: get("details", line=rows[number]["line_id"]))
        _timed("look for changes", lambda _: get("pulse"))
    with offline_chromium() as browser:
        page = browser.new_page()

        def leave() -> None:
            """Or the last visit's requests for its side panel would be timed too."""
            page.goto("about:blank")
            page.wait_for_timeout(1_000)

        _timed("first page", lambda _: (page.goto(address), page.wait_for_selector("textarea")), leave)
    print(f"  memory: {process.memory_info().rss / 2**20:,.0f} MB")


def _open(folder: Path) -> None:
    command = [sys.executable, "-P", "-m", "rentl_cli", "review", "open", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            _measure(process.stdout.readline().split()[-1], psutil.Process(process.pid))
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    count: int = parser.parse_args().lines
    simulator, lines = MeteredSimulator(), script(count)
    with tempfile.TemporaryDirectory() as scratch, Server(simulator) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        folder = Bench(Path(scratch), simulator, server.url).project("editor", lines, DRAFT)
        project = load_project(folder / "rentl.toml")
        asyncio.run(_translate(project))
        print(f"{count:,} lines, none reviewed", flush=True)
        _open(folder)
        approve(project, "en", Selection(lines=[line["line_id"] for line in lines[: count // 2]]))
        print(f"{count:,} lines, half reviewed", flush=True)
        _open(folder)


if __name__ == "__main__":
    main()
