"""How often the checks flag a person's translation, and how many planted faults they catch.

python -m benchmarks.check_accuracy --from en story.jsonl ru.po --from ja pairs.jsonl --glossary terms.csv
"""

import argparse
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from pydantic import BaseModel, JsonValue

from benchmarks.planted_faults import BOX_WIDTH, FAULTS, PRIVATE_GLYPH, Fault
from rentl_core.checks.base import Subject
from rentl_core.checks.suite import CheckSuite, default_setup
from rentl_core.formats.base import FORMATS, SourceFile
from rentl_core.knowledge.entries import read_entries
from rentl_core.knowledge.glossary import Glossary, glossary_layout
from rentl_core.knowledge.matching import TermIndex
from rentl_core.markup.base import markup_for
from rentl_schemas.checks import CheckSpec
from rentl_schemas.config.project import FormatsConfig
from rentl_schemas.knowledge import Knowledge
from rentl_schemas.lines import Line, LineKind

_DECLARED_LANGUAGE = re.compile(rb'(?:"Language: |target-language="|trgLang=")([\w-]+)')


class Pair(BaseModel):
    """A row of JSONL."""

    text: str
    references: dict[str, str]
    """People's translations, by language."""
    speaker: str | None = None


@dataclass(frozen=True)
class Sample:
    name: str
    subjects: list[Subject]


def read_sample(path: Path, source_language: str, markup: str, glossary: Path | None) -> Sample:
    subjects: list[Subject] = []
    for line in _lines(path, source_language, markup):
        dialect = markup_for(line.markup)
        for language, target in (line.existing or {}).items():
            terms = _index(glossary, source_language, language).matches(dialect.plain(line.text), line.speaker)
            subjects.append(Subject(line, target, source_language, language, dialect, terms))
    return Sample(f"{path.parent.name}/{path.name}", subjects)


def _lines(path: Path, source_language: str, markup: str) -> Iterator[Line]:
    data = path.read_bytes()
    if path.suffix == ".jsonl":
        for number, pair in enumerate(map(Pair.model_validate_json, data.splitlines()), 1):
            yield Line(
                line_id=str(number), text=pair.text, speaker=pair.speaker, markup=markup, existing=pair.references
            )
    elif declared := _DECLARED_LANGUAGE.search(data):
        name = "po" if path.suffix == ".po" else "xliff"
        settings = FormatsConfig(input_format=name, output_format=name)
        reader = FORMATS.load(name)(settings, source_language, [declared[1].decode().replace("_", "-")])
        yield from reader.read([SourceFile(path.name, data)]).lines
    else:
        raise SystemExit(f"{path} does not say which language it translates into.")


@cache
def _index(path: Path | None, source_language: str, language: str) -> TermIndex:
    glossary = Glossary()
    if path:
        entries = read_entries(path.read_bytes(), path.name, glossary_layout(source_language, [language]))
        glossary.add_file(entries, [language])
    return TermIndex(Knowledge(terms=glossary.terms), language)


def print_alarms(samples: Sequence[Sample], *, show: bool) -> None:
    """Every finding on a person's translation counts as false, although some are real slips."""
    setup = default_setup()
    suite = CheckSuite(setup)
    by_check: Counter[str] = Counter()
    rows: list[tuple[str, int, int]] = []
    for sample in samples:
        found = [(subject, findings) for subject in sample.subjects if (findings := suite.inspect(subject))]
        rows.append((sample.name, len(sample.subjects), len(found)))
        for subject, findings in found:
            by_check.update({finding.check for finding in findings})
            for finding in findings if show else ():
                print(f"{finding.check}: {finding.message}\n  {subject.line.text!r}\n  {subject.target!r}")
    total = sum(lines for _, lines, _ in rows)
    print("| Translations | Lines | Flagged | Share |\n|---|---:|---:|---:|")
    for name, lines, flagged in (*rows, ("All", total, sum(flagged for _, _, flagged in rows))):
        print(f"| {name} | {lines:,} | {flagged} | {flagged / max(lines, 1):.2%} |")
    print("\n| Check | Flagged | Share |\n|---|---:|---:|")
    for spec in setup.checks:
        print(f"| `{spec.id}` | {by_check[spec.id]} | {by_check[spec.id] / total:.2%} |")


def print_catches(subjects: Sequence[Subject], seed: int) -> None:
    suite = _suite_with_every_check({subject.target_language for subject in subjects})
    clean = [subject for subject in subjects if subject.target != subject.line.text and not suite.inspect(subject)]
    print("\n| Planted fault | Check | Planted | Caught | Share |\n|---|---|---:|---:|---:|")
    for fault in FAULTS:
        spoilt = list(_plant(fault, clean, Random(seed)))
        caught = sum(any(finding.check == fault.check for finding in suite.inspect(subject)) for subject in spoilt)
        share = f"{caught / len(spoilt):.1%}" if spoilt else ""
        print(f"| {fault.name} | `{fault.check}` | {len(spoilt):,} | {caught:,} | {share} |")


def _plant(fault: Fault, subjects: Sequence[Subject], chance: Random) -> Iterator[Subject]:
    others: defaultdict[str, list[str]] = defaultdict(list)
    for subject in subjects:
        others[subject.target_language].append(subject.plain_target)
    for subject in subjects:
        spoilt = fault.spoil(subject, others[subject.target_language], chance)
        if spoilt is not None:
            yield replace(subject, target=spoilt) if isinstance(spoilt, str) else spoilt


def _suite_with_every_check(languages: set[str]) -> CheckSuite:
    last = ord(PRIVATE_GLYPH) - 1
    font: JsonValue = {language: [[0, last], [last + 2, 0x10FFFF]] for language in languages}
    allowed: JsonValue = [f"U+0-U+{last:X}", f"U+{last + 2:X}-U+10FFFF"]
    setup = default_setup()
    configured = [
        CheckSpec(
            id="text_box", version=1, parameters={"width": BOX_WIDTH, "kinds": [kind.value for kind in LineKind]}
        ),
        CheckSpec(id="unsupported_characters", version=1, parameters={"allowed_ranges": allowed}),
        CheckSpec(id="font_coverage", version=1, parameters={"path": "font.ttf"}, prepared=font),
    ]
    return CheckSuite(setup.model_copy(update={"checks": setup.checks + configured}))


def print_speed(subjects: Sequence[Subject]) -> None:
    suite = CheckSuite(default_setup())

    def seconds() -> float:
        fresh = [replace(subject) for subject in subjects]  # A subject remembers its plain text.
        start = time.process_time()
        for subject in fresh:
            suite.inspect(subject)
        return time.process_time() - start

    print(f"\nThe default checks take {min(seconds() for _ in range(5)) / len(subjects) * 1e6:.0f} µs a line.")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--from",
        dest="groups",
        action="append",
        nargs="+",
        required=True,
        metavar=("LANGUAGE", "PATH"),
        help='a source language, then its files: PO, XLIFF, or JSONL rows like {"text": "", "references": {"fr": ""}}',
    )
    parser.add_argument("--markup", default="generic", help="the markup dialect of the JSONL files")
    parser.add_argument("--glossary", type=Path, help="a table with a column per language")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each flagged translation")
    given = parser.parse_args(arguments)
    samples = [
        read_sample(Path(path), language, given.markup, given.glossary)
        for language, *paths in given.groups
        for path in paths
    ]
    if not (subjects := [subject for sample in samples for subject in sample.subjects]):
        parser.error("the files hold no translations")
    print_alarms(samples, show=given.show)
    print_catches(subjects, given.seed)
    print_speed(subjects)


if __name__ == "__main__":
    main()
