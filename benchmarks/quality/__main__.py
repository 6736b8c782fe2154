"""Score rentl, and the same model asked line by line, against people's translations.

python -m benchmarks.quality --base-url http://127.0.0.1:8080/v1 --model local

Replies are cached, so only a changed request is asked again. Time is the sum of what the requests took when they were
first asked. To see what an agent earns, run it with and without that agent in --agents.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.quality.bare import translate_alone
from benchmarks.quality.cache import Call, ReplyCache, caching
from benchmarks.quality.corpus import DEBIAN_GAMES, Pair, read_pairs
from benchmarks.quality.pipeline import run_rentl
from benchmarks.quality.scores import Score, score
from rentl_schemas.phases import Phase
from rentl_schemas.reports import StepReport
from rentl_schemas.usage import Usage

_LOCAL_SETTINGS = '{"temperature": 0, "chat_template_kwargs": {"enable_thinking": false}}'
_COLUMNS = ("chrF", "Names", "Untranslated", "Misplaced", "Ruined", "Unflagged", "Tokens in", "Out", "Seconds")


def compare(source: str, target: str, cache: ReplyCache, options: argparse.Namespace, folder: Path) -> None:
    pairs = read_pairs(options.games, options.part, source, target)[: options.lines]
    run = run_rentl(folder, pairs, source, target, cache.url, options.model, options.agents)
    calls, cache.calls = cache.calls, []
    texts, settings = [pair.line.text for pair in pairs], json.loads(options.bare_settings)
    alone, usage = translate_alone(
        texts, source, target, cache.url, options.model, slots=options.slots, extra_body=settings
    )
    bare_calls, cache.calls = cache.calls, []

    print(f"\n| {source} to {target}, {len(pairs)} lines | {' | '.join(_COLUMNS)} |\n|---{'|---:' * len(_COLUMNS)}|")
    _print_row("The model alone", score(alone, pairs, target), set(), usage, bare_calls)
    # qa changes no text, and the phases before translate show only in its score.
    scores = {Phase.TRANSLATE: score(run.drafts, pairs, target), Phase.EDIT: score(run.exported, pairs, target)}
    for step in run.report.steps:
        if step.phase.has_agents:
            during = [call for call in calls if _is_during(call, step)]
            _print_row(step.phase.value, scores.get(step.phase), run.flagged, step.usage, during)
    total = sum((step.usage for step in run.report.steps), Usage())
    _print_row("All of rentl", scores[Phase.EDIT], run.flagged, total, calls)
    _write_texts(folder / "texts.txt", pairs, {"alone": alone, "draft": run.drafts, "export": run.exported})


def _is_during(call: Call, step: StepReport) -> bool:
    started, completed = step.started_at, step.completed_at
    return bool(started and completed and started.timestamp() <= call.at < completed.timestamp())


def _print_row(title: str, scored: Score | None, flagged: set[int], usage: Usage, calls: Sequence[Call]) -> None:
    cells = [""] * 6
    if scored:
        faults = (scored.untranslated, scored.misplaced, scored.ruined)
        names = "" if scored.names is None else f"{scored.names:.0%}"
        cells = [
            f"{scored.chrf:.1f}",
            names,
            *(str(len(each)) for each in (*faults, set[int]().union(*faults) - flagged)),
        ]
    cells += [f"{usage.input_tokens:,}", f"{usage.output_tokens:,}", f"{sum(call.seconds for call in calls):,.0f}"]
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def _write_texts(path: Path, pairs: Sequence[Pair], texts: dict[str, list[str]]) -> None:
    columns = {"source": [pair.line.text for pair in pairs], "person": [pair.reference for pair in pairs], **texts}
    blocks = ("".join(f"{name:>6}: {column[at]}\n" for name, column in columns.items()) for at in range(len(pairs)))
    path.write_text("\n".join(blocks), encoding="utf-8")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--key-env", help="the variable that holds the endpoint's key")
    parser.add_argument("--pairs", nargs="+", default=["ja:en", "en:fr"], metavar="FROM:TO")
    parser.add_argument("--part", choices=["tuning", "report"], default="report", help="try prompts on tuning only")
    parser.add_argument("--lines", type=int, help="only the first so many")
    parser.add_argument("--agents", nargs="*", help="the model agents beside the translator; by default, init's")
    parser.add_argument("--slots", type=int, default=4, help="requests in flight for the model alone")
    parser.add_argument("--bare-settings", default=_LOCAL_SETTINGS, help="JSON added to those requests")
    parser.add_argument("--games", type=Path, default=DEBIAN_GAMES)
    parser.add_argument("--cache", type=Path, default=Path(".cache/quality"))
    parser.add_argument("--keep", type=Path, help="a new folder for the projects, and the texts side by side")
    options = parser.parse_args(arguments)
    key = os.environ[options.key_env] if options.key_env else None
    with caching(options.base_url, key, options.cache) as cache, tempfile.TemporaryDirectory() as scratch:
        for source, target in (pair.split(":") for pair in options.pairs):
            compare(source, target, cache, options, (options.keep or Path(scratch)) / f"{source}-{target}" / "game")


if __name__ == "__main__":
    main()
