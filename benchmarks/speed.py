"""Time, prompt size, slot use and memory of whole runs, through the real command against the simulated endpoint.

python -m benchmarks.speed draft all nightly scale status
python -m benchmarks.speed million  # over an hour
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from benchmarks.simulation.answers import Request
from benchmarks.simulation.replies import Reply
from benchmarks.simulation.server import Server, Simulator
from flows.local_server import api_url, free_port, is_up

SLOTS = 16
_RENTL = [sys.executable, "-P", "-m", "rentl_cli"]
_SPEAKERS = ("葵", "蓮", "灯台守", "")
_PARTS = (
    ("「今夜は", "「たぶん", "「それなら", "「さっきから"),
    ("岬の灯台へ続く坂道で", "港の倉庫に残された箱に", "嵐が来る前の桟橋で"),
    ("番の印を見つけたんだ。」", "番の鍵が要るはずだよ。」", "番の船を待っているの。」"),
)


class MeteredSimulator(Simulator):
    prompt_bytes = 0
    busy_seconds = 0.0

    def serve(self, request: Request, headers: dict[str, str]) -> Reply:
        started = time.monotonic()
        reply = super().serve(request, headers)
        size = len(json.dumps(request.body, ensure_ascii=False).encode())
        with self._turn:
            self.prompt_bytes += size
            self.busy_seconds += time.monotonic() - started
        return reply


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float
    requests: int
    prompt_bytes: int
    busy: float


@dataclass
class Bench:
    folder: Path
    simulator: MeteredSimulator
    url: str

    def project(
        self, name: str, lines: Sequence[dict[str, str]], phases: Sequence[str], languages: Sequence[str] = ("en",)
    ) -> Path:
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        rows = (json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
        (folder / "script.jsonl").write_text("".join(rows), encoding="utf-8")
        (folder / "rentl.toml").write_text(
            f'[project]\nschema_version = {{ major = 0, minor = 1, patch = 0 }}\nproject_name = "{name}"\n'
            'paths = { input_path = "script.jsonl" }\n'
            'formats = { input_format = "jsonl", output_format = "jsonl" }\n'
            f'languages = {{ source_language = "ja", target_languages = {json.dumps(languages)} }}\n'
            f'[endpoint]\nprovider_name = "simulated"\nbase_url = "{self.url}"\n'
            f"[concurrency]\nmax_parallel_requests = {SLOTS}\n"
            '[pipeline]\ndefault_model = { model_id = "simulated" }\n'
            + "".join(f'[[pipeline.phases]]\nphase = "{phase}"\n' for phase in phases),
            encoding="utf-8",
        )
        return folder

    def rentl(self, folder: Path, *arguments: str) -> Measured:
        simulator = self.simulator
        simulator.request_count, simulator.prompt_bytes, simulator.busy_seconds = 0, 0, 0
        started, peak, cpu = time.monotonic(), 0, 0.0
        process = psutil.Popen([*_RENTL, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.02)
        if process.returncode:
            raise SystemExit(f"rentl {' '.join(arguments)} ended with {process.returncode}")
        seconds = time.monotonic() - started
        busy = simulator.busy_seconds / SLOTS / seconds
        return Measured(seconds, cpu, peak / 2**20, simulator.request_count, simulator.prompt_bytes, busy)


DRAFT = ("ingest", "translate", "export")
ALL = ("ingest", "context", "pretranslation", "translate", "qa", "edit", "export")


def sentence(number: int) -> str:
    opening, middle, ending = map(random.Random(number).choice, _PARTS)
    return f"{opening}{middle}{100_000 + number}{ending}"


def script(count: int) -> list[dict[str, str]]:
    return [
        {"line_id": f"line_{n}", "scene_id": f"scene_{n // 40}", "speaker": _SPEAKERS[n % 4], "text": sentence(n)}
        for n in range(count)
    ]


def with_latency(bench: Bench, name: str, phases: Sequence[str]) -> None:
    bench.simulator.base_seconds, bench.simulator.seconds_per_byte = 1, 0.001
    run = bench.rentl(bench.project(name, script(4_000), phases), "run-pipeline")
    bench.simulator.base_seconds = bench.simulator.seconds_per_byte = 0
    size = run.prompt_bytes / 4_000 / 1_000
    print(f"{name}: {run.seconds:.0f} s, {run.requests} requests, {size:.2f} kB a line, slots {run.busy:.0%} busy")


def nightly(bench: Bench) -> None:
    lines = script(4_000)
    folder = bench.project("nightly", lines, ALL)
    first, quiet = bench.rentl(folder, "run-pipeline"), bench.rentl(folder, "run-pipeline")
    for number in random.Random(1).sample(range(len(lines)), len(lines) // 100):
        lines[number]["text"] = sentence(500_000 + number)
    patch = bench.rentl(bench.project("nightly", lines, ALL), "run-pipeline")
    print(f"no change: {quiet.requests} requests, {quiet.seconds:.0f} s")
    share = patch.prompt_bytes / first.prompt_bytes
    print(f"1% patch: {patch.requests} requests, {share:.1%} of the first run's prompt bytes")


def scale(bench: Bench) -> None:
    for count in (10_000, 100_000):
        lines = script(count)
        for label in ("first run", "unchanged", "1% rewritten"):
            for number in random.Random(1).sample(range(count), count // 100) if label == "1% rewritten" else ():
                lines[number]["text"] = sentence(500_000 + number)
            run = bench.rentl(bench.project(f"scale{count}", lines, ALL), "run-pipeline")
            print(f"{count:,} lines, {label}: {run.seconds:.1f} s, {run.cpu_seconds:.1f} s CPU, {run.megabytes:.0f} MB")
    print(f"--help: {min(bench.rentl(bench.folder, '--help').seconds for _ in range(5)):.2f} s")


def two_languages(bench: Bench, counts: Sequence[int]) -> None:
    for count in counts:
        run = bench.rentl(bench.project(f"two{count}", script(count), ALL, ("en", "de")), "run-pipeline")
        print(f"{count:,} lines, two languages: {run.seconds:.0f} s, {run.megabytes:.0f} MB")


def status(bench: Bench) -> None:
    """What it would cost to ask Prefect how the last run went, instead of the store."""
    folder = bench.project("warm", script(40), ALL)
    print(f"rentl status: {min(bench.rentl(folder, 'status').seconds for _ in range(3)):.1f} s")
    ask = [sys.executable, "-m", "prefect", "flow-run", "ls", "--limit", "1"]
    own_server = {"PREFECT_API_URL": "", "PREFECT_SERVER_EPHEMERAL_ENABLED": "true"}
    for label, settings in (("a running server", dict[str, str]()), ("no server", own_server)):
        asking = partial(subprocess.run, ask, env=os.environ | settings, capture_output=True, check=True)
        print(f"Prefect's last flow run, with {label}: {min(timeit.repeat(asking, number=1, repeat=3)):.1f} s")


@contextmanager
def prepared() -> Generator[Bench]:
    """With a Prefect server that is already up and warm, as a scheduled run finds it."""
    simulator, port = MeteredSimulator(), free_port()
    with tempfile.TemporaryDirectory() as scratch, Server(simulator) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ.update(PREFECT_HOME=f"{scratch}/prefect", PREFECT_API_URL=api_url(port))
        with subprocess.Popen([*_RENTL, "ui", "--port", str(port)], stdout=subprocess.DEVNULL) as prefect:
            try:
                while prefect.poll() is None and not is_up(api_url(port)):
                    time.sleep(0.2)
                bench = Bench(Path(scratch), simulator, server.url)
                bench.rentl(bench.project("warm", script(40), ALL), "run-pipeline")
                yield bench
            finally:
                prefect.terminate()


def run_chosen(cases: Mapping[str, Callable[[Bench], None]], description: str | None) -> None:
    """Runs the cases that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", nargs="+", choices=cases)
    chosen: list[str] = parser.parse_args().cases
    with prepared() as bench:
        for name in chosen:
            cases[name](bench)


def main() -> None:
    draft, everything = partial(with_latency, name="draft", phases=DRAFT), partial(with_latency, name="all", phases=ALL)
    million = partial(two_languages, counts=(100_000, 1_000_000))
    cases = {"draft": draft, "all": everything, "nightly": nightly, "scale": scale, "status": status}
    run_chosen({**cases, "million": million}, __doc__)


if __name__ == "__main__":
    main()
