"""One job on one worker, on two, and on two of which one is killed midway. It needs PostgreSQL's programs.

python -m benchmarks.workers
"""

# The tests' servers and workers, which this uses, carry no annotations.
# pyright: basic

import argparse
import io
import os
import sys
import tempfile
import time
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.support.endpoint import serving
from tests.support.games import Game
from tests.support.pools import Pooled
from tests.support.postgres import serving_postgres
from tests.support.prefect import RENTL, serving_ui, wait_for

SLOTS = 2
LEAST_SPEED_UP = 1.6


class Measured(NamedTuple):
    seconds: float
    arrived: int
    sent: list[int]
    """Lines, by worker."""
    load: float


def measure(pooled: Pooled, workers: int, reply_seconds: float, kill_after_lines: int | None) -> Measured:
    """From the start of `rentl run-pipeline` to its end, with the workers online beforehand."""
    deployed = pooled.server.command(RENTL, "deploy", "--pool", "unused", cwd=pooled.game.folder)
    assert deployed.returncode == 0, deployed.stderr
    with ExitStack() as stack:
        endpoints = [stack.enter_context(serving(base_seconds=reply_seconds, slots=SLOTS)) for _ in range(workers)]
        lives = [stack.enter_context(ExitStack()) for _ in endpoints]
        for number, (life, endpoint) in enumerate(zip(lives, endpoints, strict=True)):
            life.enter_context(pooled.worker(f"worker-{number}", endpoint))
        wait_for(lambda: len(pooled.server.api(f"work_pools/{pooled.name}/workers/filter")) == workers, "the workers")
        started = time.monotonic()
        run = stack.enter_context(pooled.running())
        if kill_after_lines:
            wait_for(lambda: len(endpoints[0].texts_sent()) >= kill_after_lines, "the time to kill", 3600)
            lives[0].close()
        assert run.wait() == 0, run.output
        seconds = time.monotonic() - started
    arrived = sum(text.startswith("en ") for text in pooled.game.exported(folder="latest").values())
    return Measured(seconds, arrived, [len(each.texts_sent()) for each in endpoints], psutil.getloadavg()[0])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workers", description=__doc__)
    parser.add_argument("--lines", type=int, default=4000, help="a multiple of ten times the shards")
    parser.add_argument("--shards", type=int, default=2)
    parser.add_argument("--reply-seconds", type=float, default=2.0)
    options = parser.parse_args()
    trials = {"One worker": (1, None), "Two workers": (2, None), "Two, one killed": (2, options.lines // 4)}
    found: list[Measured] = []
    print(f"{os.cpu_count()} cores\n\n| | Seconds | Speed-up | Lines exported | Lines sent, by worker | Load |")
    print("|---|---|---|---|---|---|", flush=True)
    table = sys.stdout
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(io.StringIO()))  # The output of each process, printed as it ends.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "prefect").mkdir()
        postgres, server = stack.enter_context(serving_postgres()), stack.enter_context(serving_ui(folder / "prefect"))
        shared = stack.enter_context(serving())
        for name, (workers, kill_after_lines) in trials.items():
            game = Game(folder / f"trial-{len(found)}" / "game", shared)
            size = {"lines": options.lines, "shards": options.shards, "slots": SLOTS}
            pooled = Pooled(game, server, postgres.new_database(), **size)
            found.append(each := measure(pooled, workers, options.reply_seconds, kill_after_lines))
            sent = " + ".join(f"{count:,}" for count in each.sent)
            row = f"{each.seconds:.0f} | {found[0].seconds / each.seconds:.2f} | {each.arrived:,} | {sent}"
            print(f"| {name} | {row} | {each.load:.1f} |", file=table, flush=True)
    if any(each.arrived != options.lines for each in found):
        sys.exit("Lines are missing.")
    if found[0].seconds < LEAST_SPEED_UP * found[1].seconds:
        sys.exit(f"Two workers were less than {LEAST_SPEED_UP} times as fast as one.")


if __name__ == "__main__":
    main()
