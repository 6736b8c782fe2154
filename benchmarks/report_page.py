"""Measures the HTML report of a large game: python -m benchmarks.report_page [--lines N] [--languages N]"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.browser import offline_chromium
from rentl_core.outcomes import LineOutcome
from rentl_core.report.page import render_report
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.lines import Line
from rentl_schemas.primitives import now
from rentl_schemas.reports import RunReport

_FINDING = Finding(check="glossary", category=Category.TERMINOLOGY, severity=Severity.MAJOR, message="Use 'Aoi'.")


def _sentences(count: int, letters: str, words: int, joiner: str, seed: str) -> list[str]:
    """Words drawn by Zipf's law, so that they compress about as badly as real text."""
    dice = random.Random(seed)
    vocabulary = ["".join(dice.choices(letters, k=dice.randint(2, 7 if joiner else 3))) for _ in range(8000)]
    drawn = dice.choices(vocabulary, [1 / rank for rank in range(1, 8001)], k=count * words)
    return [joiner.join(drawn[at : at + words]) for at in range(0, len(drawn), words)]


def _outcomes(count: int, languages: list[str]) -> dict[str, list[LineOutcome]]:
    kana = "".join(map(chr, range(0x3042, 0x3094)))
    lines = [
        Line(line_id=f"line_{at}", text=text, scene_id=f"scene_{at // 100}", speaker="葵")
        for at, text in enumerate(_sentences(count, kana, 10, "", "ja"))
    ]
    return {
        language: [
            LineOutcome(lines[at], text, "model", () if at % 20 else (_FINDING,), run_id="run")
            for at, text in enumerate(_sentences(count, "abcdefghiklmnoprstuw", 12, " ", language))
        ]
        for language in languages
    }


def _measure_in_browser(path: Path) -> None:
    with offline_chromium() as browser:
        page = browser.new_page(offline=True)
        devtools: Any = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_seconds() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

        def measure(name: str, action: Callable[[], object], count: str) -> None:
            """The page's own CPU time depends less on what else the machine is doing."""
            cpu_before, start = cpu_seconds(), time.perf_counter()
            action()
            page.locator("#count", has_text=count).wait_for()
            seconds = time.perf_counter() - start
            print(f"{name}: {cpu_seconds() - cpu_before:.2f} s of the page's CPU, {seconds:.1f} s on the clock")

        measure("open", lambda: page.goto(path.as_uri()), "1–200")
        measure("next page", lambda: page.keyboard.press("n"), "201–")
        measure("search", lambda: page.fill("input", "no such words"), "0 lines")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--languages", type=int, default=1, choices=range(1, 6))
    arguments = parser.parse_args()
    outcomes = _outcomes(arguments.lines, ["en", "de", "fr", "es", "it"][: arguments.languages])
    report = RunReport(run_id="run", project_name="Benchmark", status="completed", started_at=now())
    start = time.process_time()
    html = render_report(report, outcomes, "ja")
    print(f"write: {time.process_time() - start:.1f} s of CPU, {len(html) / 1e6:.1f} MB")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.html"
        path.write_bytes(html)
        _measure_in_browser(path)


if __name__ == "__main__":
    main()
