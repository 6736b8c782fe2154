"""How often the guards on models' answers would stop a person's translation, and how many moved rows they notice.

python -m benchmarks.answer_guards --from en fr.po de.po --from ja pairs.jsonl
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from random import Random

from benchmarks.check_accuracy import read_sample
from rentl_core.agents.alignment import misplaced_rows
from rentl_core.checks.answers import ANSWER_CHECKS, rules_out
from rentl_core.checks.base import Subject
from rentl_core.checks.suite import CheckSuite, default_setup
from rentl_core.planning.packing import evenly

_ROWS = 16


def _shift(texts: list[str], chance: Random) -> None:
    """From some row on, each holds the next one's text."""
    texts.append(texts.pop(chance.randrange(len(texts) // 2)))


def _swap(texts: list[str], chance: Random) -> None:
    at = chance.randrange(len(texts) - 1)
    texts[at], texts[at + 1] = texts[at + 1], texts[at]


_MOVES: dict[str, Callable[[list[str], Random], None]] = {"shifted": _shift, "swapped": _swap}


def measure(subjects: Sequence[Subject], *, show: bool) -> Counter[str]:
    suite, counts, chance = CheckSuite(default_setup(), ANSWER_CHECKS), Counter[str](), Random(1)
    for batch in evenly(subjects, _ROWS):
        sources, texts = [each.plain_source for each in batch], [each.plain_target for each in batch]
        languages = batch[0].source_language, batch[0].target_language
        doubted = misplaced_rows(sources, texts, *languages)
        for place, subject in enumerate(batch):
            findings = suite.inspect(subject)
            faults = [finding for finding in findings if rules_out(finding)]
            counts.update(lines=1, rejected=bool(faults), doubted=not faults and bool(findings or place in doubted))
            for fault in faults if show else ():
                print(f"{fault.check}: {fault.message}\n  {subject.line.text!r}\n  {subject.target!r}")
        for name, move in _MOVES.items() if len(batch) > 1 else ():
            move(spoilt := list(texts), chance)
            moved = {place for place, text in enumerate(spoilt) if text != texts[place]}
            counts.update(
                {name: len(moved), f"{name} noticed": len(moved & misplaced_rows(sources, spoilt, *languages))}
            )
    return counts


def _row(name: str, counts: Counter[str]) -> str:
    alarms = (f"{counts[kind] / counts['lines']:.2%}" for kind in ("rejected", "doubted"))
    noticed = (f"{counts[f'{kind} noticed'] / max(counts[kind], 1):.0%}" for kind in _MOVES)
    return f"| {' | '.join([name, format(counts['lines'], ','), *alarms, *noticed])} |"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--from", dest="groups", action="append", nargs="+", required=True, metavar=("LANGUAGE", "PATH")
    )
    parser.add_argument("--markup", default="generic", help="the markup dialect of the JSONL files")
    parser.add_argument("--show", action="store_true", help="print each rejected translation")
    given = parser.parse_args(arguments)
    print("| Translations | Lines | Rejected | Asked again | Shifted rows noticed | Swapped rows noticed |")
    print("|---|---:|---:|---:|---:|---:|")
    total = Counter[str]()
    for source, *paths in given.groups:
        for path in paths:
            sample, language = read_sample(Path(path), source, given.markup, None), attrgetter("target_language")
            by_language = groupby(sorted(sample.subjects, key=language), language)
            counts = sum((measure(list(subjects), show=given.show) for _, subjects in by_language), Counter[str]())
            if counts:
                print(_row(sample.name, counts))
            total += counts
    if not total:
        parser.error("the files hold no translations")
    print(_row("All", total))


if __name__ == "__main__":
    main()
