"""Score the embedded translator against people's translations, through the `rentl` command.

The corpus is JSONL in English: `line_id`, `text`, `references` (language code to text), and optionally `scene_id` and
`speaker`. It is translated with and without the glossary, each with and without the safe repairs.
"""

import argparse
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path

import tomlkit

from rentl_core.formats.table import read_translated
from rentl_schemas.base import Record
from rentl_schemas.comparison import Comparison
from rentl_schemas.lines import Line, TranslatedLine
from rentl_schemas.phases import Phase

_RENTL = Path(sysconfig.get_path("scripts")) / "rentl"


class Pair(Record):
    line_id: str
    scene_id: str | None = None
    speaker: str | None = None
    text: str
    references: dict[str, str]


def rentl(folder: Path, *arguments: str | Path) -> None:
    done = subprocess.run([_RENTL, *arguments], cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise SystemExit(f"rentl {arguments[0]} failed: {done.stdout or done.stderr}")


def write_rows(path: Path, rows: Iterable[Record]) -> None:
    path.write_text("".join(f"{row.model_dump_json(exclude_unset=True)}\n" for row in rows), encoding="utf-8")


def write_config(folder: Path, language: str, *, glossary: Path | None, repairs: bool) -> None:
    phases: dict[Phase, dict[str, object]] = {phase: {"phase": phase.value} for phase in Phase}
    for phase in (Phase.CONTEXT, Phase.PRETRANSLATION, Phase.QA, Phase.EDIT):
        phases[phase]["agents"] = []
    phases[Phase.EDIT]["skip_agents"] = [] if repairs else ["safe_repairs"]
    config = {
        "project": {
            "schema_version": {"major": 0, "minor": 1, "patch": 0},
            "project_name": "embedded-quality",
            "paths": {"input_path": "script.jsonl"},
            "formats": {"input_format": "jsonl", "output_format": "jsonl"},
            "languages": {"source_language": "en", "target_languages": [language]},
        },
        "knowledge": {"glossary": Path(shutil.copy(glossary, folder)).name} if glossary else {},
        "endpoint": {"provider_name": "embedded", "kind": "embedded"},
        "pipeline": {"default_model": {"model_id": "google-t5/t5-small"}, "phases": list(phases.values())},
    }
    (folder / "rentl.toml").write_text(tomlkit.dumps(config), encoding="utf-8")  # pyright: ignore[reportUnknownMemberType]


def measure(pairs: list[Pair], language: str, glossary: Path, root: Path) -> None:
    exports: dict[str, Path] = {}
    for name, terms in (("No glossary", None), ("Glossary", glossary)):
        folder = root / name
        folder.mkdir()
        write_rows(folder / "script.jsonl", (Line(**pair.model_dump(exclude={"references"})) for pair in pairs))
        for repairs in (False, True):  # The second run translates nothing, so only the repairs differ.
            write_config(folder, language, glossary=terms, repairs=repairs)
            rentl(folder, "run-pipeline")
            title = f"{name}{' and repairs' if repairs else ''}"
            exports[title] = Path(shutil.copy(folder / "out" / "latest" / f"{language}.jsonl", root / f"{title}.jsonl"))
    reference, scores = root / "reference.jsonl", root / "scores.json"
    human = (pair for pair in pairs if language in pair.references)
    write_rows(reference, (TranslatedLine(line_id=pair.line_id, text=pair.references[language]) for pair in human))
    rentl(root / "Glossary", "benchmark", "compare", *exports.values(), "--reference", reference, "--output", scores)
    print_scores(Comparison.model_validate_json(scores.read_bytes()), exports)


def print_scores(comparison: Comparison, exports: dict[str, Path]) -> None:
    print("| Set-up | Lines | chrF | Terms as in the glossary | Lines repaired |\n|---|---:|---:|---:|---:|")
    rows = {title: read_translated(path.read_bytes(), path.name) for title, path in exports.items()}
    for title, score in zip(exports, comparison.reference_scores, strict=True):
        pairs = zip(rows[title], rows[title.removesuffix(" and repairs")], strict=True)
        repaired = sum(after.text != before.text for after, before in pairs)
        terms = f"{round((score.term_consistency or 0) * score.term_uses)} of {score.term_uses}"
        print(f"| {title} | {score.lines} | {score.chrf:.1f} | {terms} | {repaired} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.embedded_quality", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("glossary", type=Path)
    parser.add_argument("--language", default="fr")
    options = parser.parse_args()
    pairs = [Pair.model_validate_json(row) for row in options.corpus.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as root:
        measure(pairs, options.language, options.glossary, Path(root))


if __name__ == "__main__":
    main()
