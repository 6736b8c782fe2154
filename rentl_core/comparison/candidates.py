"""The files under comparison, lined up by id."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rentl_core.errors import InvalidInput, some_of
from rentl_core.files.limits import read_bytes
from rentl_core.formats.table import read_translated
from rentl_schemas.lines import TranslatedLine


@dataclass(frozen=True, slots=True)
class Contest:
    """One line, with each candidate's translation by the candidate's name."""

    line_id: str
    source: str
    speaker: str | None
    before: tuple[str, ...]
    """The source of the lines that lead up to it."""
    texts: dict[str, str]


_LINES_BEFORE = 2


def candidate_names(paths: Sequence[Path], given: str | None) -> list[str]:
    names = [path.name for path in paths] if given is None else [name.strip() for name in given.split(",")]
    if len(names) != len(paths) or not all(names):
        raise InvalidInput(f"--candidate-names must name each of the {len(paths)} files.", "Separate names by commas.")
    if len(set(names)) < len(names):
        raise InvalidInput("The candidates' names must differ.", "Name them with --candidate-names, such as old,new.")
    return names


def read_by_id(path: Path) -> dict[str, TranslatedLine]:
    rows = read_translated(read_bytes(path), str(path))
    if not rows:
        raise InvalidInput(f"{path} has no lines.", "Give an export of a finished run.")
    if repeated := [line_id for line_id, count in Counter(row.line_id for row in rows).items() if count > 1]:
        raise InvalidInput(f"{path} repeats these ids: {some_of(repeated)}.", "Keep one row for each.")
    return {row.line_id: row for row in rows}


def read_contests(paths: Sequence[Path], names: Sequence[str]) -> list[Contest]:
    files = [read_by_id(path) for path in paths]
    same_script = "Compare exports of the same version of the script."
    for path, file in zip(paths, files, strict=True):
        if unshared := sorted(file.keys() ^ files[0].keys()):
            raise InvalidInput(f"Only one of {paths[0]} and {path} has these ids: {some_of(unshared)}.", same_script)
    contests: list[Contest] = []
    before: tuple[str, ...] = ()
    scene = None
    for line_id, first in files[0].items():
        rows = [file[line_id] for file in files]
        # Release 0.1 trimmed the source that it exported.
        sources = {row.source_text.strip(): row.source_text for row in rows if row.source_text}
        if len(sources) > 1:
            raise InvalidInput(f"The files have different source texts for {line_id}.", same_script)
        source = next(iter(sources.values()), "")
        before, scene = before if first.scene_id == scene else (), first.scene_id
        texts = {name: row.text for name, row in zip(names, rows, strict=True)}
        contests.append(Contest(line_id, source, first.speaker, before, texts))
        before = (*before, source)[-_LINES_BEFORE:] if source else ()
    return contests


def sample_of(contests: Sequence[Contest], size: int, seed: int) -> list[Contest]:
    """In script order. A larger sample with the same seed holds the smaller one, so its verdicts are reused."""
    ids = [contest.line_id for contest in contests]
    drawn = set(sorted(ids, key=lambda line_id: hashlib.sha256(f"{seed} {line_id}".encode()).digest())[:size])
    return [contest for contest in contests if contest.line_id in drawn]
