"""One language's folder in `translations/`: which file a line belongs in, and which files the store has seen."""

import hashlib
import os
import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from rentl_core.files.limits import read_bytes
from rentl_core.indexed_script import IndexedScript
from rentl_core.project import Project
from rentl_core.store.store import Store
from rentl_schemas.base import Record

SUFFIX = ".rentl.jsonl"
"""A game may keep its own catalogues in a folder of the same name. rentl touches only these files."""
TERMS = f"_terms{SUFFIX}"

_LONGEST_NAME = 60
_MOST_LINES = 20_000
_LINES_PER_PART = 2_000
_FEW_SCENES = 200
_LINES_PER_REAL_SCENE = 5
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


class Seen(Record):
    """What the store last read from the folder, or wrote to it."""

    last_row: int = 0
    """Results after this one are not in the files yet."""
    digests: dict[str, str] = {}
    signatures: dict[str, str] = {}
    """Of the lines that each file was written from."""


class Folder:
    """Its methods block. `language` is empty for the source, whose folder holds the summaries and notes."""

    def __init__(self, project: Project, setting: str, language: str) -> None:
        self.language = language
        self.name = f"{setting}/{language or project.config.source_language}"
        self.path = project.resolve(self.name, "store.translations")

    @staticmethod
    def of(project: Project, languages: Sequence[str]) -> list["Folder"]:
        """None of them, if the project has switched them off."""
        setting = project.config.store.translations
        return [Folder(project, setting, language) for language in languages] if setting else []

    def names(self) -> list[str]:
        listed = os.listdir(self.path) if self.path.is_dir() else []  # noqa: PTH208 (there may be thousands)
        return sorted(name for name in listed if name.endswith(SUFFIX) and not name.startswith("."))

    def read(self, name: str) -> bytes:
        data = read_bytes(self.path / name)
        return data.replace(b"\r\n", b"\n") if b"\r" in data else data  # Git on Windows may have changed them.

    def seen(self, store: Store | None) -> Seen:
        return Seen.model_validate_json((store and store.translation_files.get(self.language)) or "{}")

    def note(self, store: Store, seen: Seen) -> None:
        store.translation_files.put(self.language, seen.model_dump_json())


def has_translations(project: Project, languages: Sequence[str]) -> bool:
    """Blocks."""
    return any(folder.names() for folder in Folder.of(project, languages))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def files_for(script: IndexedScript) -> dict[str, Sequence[int]]:
    """Each file's units, by their indexes: a file for each of the game's, or else for each scene."""
    files, scenes = [each.file for each in script.traits], [each.scene_id for each in script.traits]
    has_real_scenes = len(set(scenes)) <= max(_FEW_SCENES, len(scenes) // _LINES_PER_REAL_SCENE)
    groups: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
    labels = scenes if len(set(files)) == 1 and has_real_scenes else files
    for label, indexes in groupby(range(len(labels)), labels.__getitem__):
        groups[_stem(label or "")].extend(indexes)
    return {
        stem + part + SUFFIX: indexes
        for stem, group in groups.items()
        for part, indexes in _parts(group, script.fingerprints)
    }


def _parts(group: Sequence[int], fingerprints: Sequence[int]) -> Iterator[tuple[str, Sequence[int]]]:
    """A huge group is cut at lines that their own text picks, so that a new line moves no other to another file."""
    if len(group) <= _MOST_LINES:
        yield "", group
        return
    parts, name = dict[str, list[int]](), ""
    for index in group:
        if fingerprints[index] % _LINES_PER_PART == 0:
            name = f".{fingerprints[index] >> 32 & 0xFFFFFFFF:08x}"
        parts.setdefault(name, []).append(index)
    yield from parts.items()


@cache
def _stem(label: str) -> str:
    """Safe on every system. Labels that give the same name share the file."""
    words = re.findall(r"\w+", unicodedata.normalize("NFC", label).casefold())
    stem = "-".join(words)[-_LONGEST_NAME:].strip("-_") or "script"
    return f"{stem}-" if _WINDOWS_DEVICE.fullmatch(stem) else stem
