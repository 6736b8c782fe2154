"""How long `rentl plan` takes on a large game, in each state that a project gets into.

python -m benchmarks.plan plain full formats
"""

import json
import random
import shutil
import statistics
from collections.abc import Callable, Generator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.simulation.answers import spelled
from benchmarks.speed import ALL, Bench, run_chosen, script, sentence

_LINES = 100_000
_REPEATS = 5
_TERMS = ["".join(kana) for kana in product("アカサタナハ", "リルレロミムメ", "ンスクトドグズ")]
_GLOSSARY = '[knowledge]\nglossary = "glossary.csv"\n'
_CURATED = 'phase = "context"\nagents = ["scene_summarizer", "glossary_curator"]'


def plain(bench: Bench) -> Path:
    return bench.project("plain", script(_LINES), ALL)


def full(bench: Bench) -> Path:
    """Two languages, a glossary, the curator, and tags in a quarter of the lines."""
    dice, lines = random.Random(1), script(_LINES)
    for line in lines:
        if dice.random() < 0.3:
            line["text"] = line["text"].replace("番の", f"番の {dice.choice(_TERMS)} の")
        if dice.random() < 0.25:
            line["text"] = line["text"].replace("「", "「{b}").replace("」", "{/b}」")
    folder = bench.project("full", lines, ALL)
    config = (folder / "rentl.toml").read_text(encoding="utf-8")
    config = config.replace('["en"]', '["en", "de"]').replace('phase = "context"', _CURATED)
    (folder / "rentl.toml").write_text(config + _GLOSSARY, encoding="utf-8")
    rows = "".join(f"{term},{spelled(term)},{spelled(term)}\n" for term in _TERMS)
    (folder / "glossary.csv").write_text(f"term,en,de\n{rows}", encoding="utf-8")
    return folder


def patched(rows: str) -> str:
    """1% of the lines: seven rewritten for every two inserted and one removed."""
    dice, lines = random.Random(2), [json.loads(row) for row in rows.splitlines()]
    for number in range(_LINES // 100):
        place, text = dice.randrange(len(lines)), sentence(500_000 + number)
        if number % 10 < 7:
            lines[place]["text"] = text
        elif number % 10 < 9:
            lines.insert(place, {**lines[place], "line_id": f"new_{number}", "text": text})
        else:
            del lines[place]
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


@contextmanager
def edited(path: Path, edit: Callable[[str], str]) -> Generator[None]:
    before = path.read_text(encoding="utf-8") if path.exists() else ""
    path.write_text(edit(before), encoding="utf-8")
    yield
    path.write_text(before, encoding="utf-8")


def report_plan(bench: Bench, folder: Path, state: str) -> None:
    times = [bench.rentl(folder, "plan").cpu_seconds for _ in range(_REPEATS)]
    spread = f"{min(times):.1f} to {max(times):.1f}"
    print(f"{folder.name}, {state}: {statistics.median(times):.1f} s CPU ({spread})", flush=True)


def formats(bench: Bench) -> None:
    lines = script(_LINES)
    files = {
        "csv": "".join(f"{','.join(row)}\n" for row in (lines[0].keys(), *(line.values() for line in lines))),
        "name_message": json.dumps([{"name": line["speaker"], "message": line["text"]} for line in lines]),
        "ks": "".join(f"{line['text']}[p]\n" for line in lines),
    }
    for name, text in files.items():
        folder, file = bench.project(name, [], ALL), "script.json" if name == "name_message" else f"script.{name}"
        (folder / file).write_text(text, encoding="utf-8")
        config = (folder / "rentl.toml").read_text(encoding="utf-8").replace("script.jsonl", file)
        (folder / "rentl.toml").write_text(config.replace('"jsonl"', f'"{name}"'), encoding="utf-8")
        report_plan(bench, folder, "never run")


def measure(project: Callable[[Bench], Path], bench: Bench) -> None:
    folder = project(bench)
    report = partial(report_plan, bench, folder)
    config = folder / "rentl.toml"
    report("never run")
    bench.rentl(folder, "run-pipeline")
    report("unchanged")
    with edited(folder / "script.jsonl", patched):
        report("1% patch")
    with (
        edited(folder / "glossary.csv", lambda rows: (rows or "term,en\n") + "100123番,the last one\n"),
        edited(config, lambda text: text if _GLOSSARY in text else text + _GLOSSARY),
    ):
        report("a new term")
    with edited(config, lambda text: text.replace('model_id = "simulated"', 'model_id = "another"')):
        report("another model")
    with edited(config, lambda text: text + "[checks.numbers]\nenabled = false\n"):
        report("a check changed")
    shutil.rmtree(folder / ".rentl")
    for export in (folder / "out" / "latest").iterdir():
        bench.rentl(folder, "import", str(export))
    report("just imported")


def main() -> None:
    run_chosen({"plain": partial(measure, plain), "full": partial(measure, full), "formats": formats}, __doc__)


if __name__ == "__main__":
    main()
