"""One language's folder in `translations/`: which file a line belongs in, and which files the store has seen."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Protocol

from rentl_core.files.limits import read_bytes
from rentl_core.project import Project
from rentl_core.store.store import Store
from rentl_schemas.base import Record
from rentl_schemas.lines import Line

SUFFIX = ".rentl.jsonl"
"""A game may keep its own catalogues in a folder of the same name. rentl touches only these files."""
TERMS = f"_terms{SUFFIX}"

_LONGEST_NAME = 60
_MOST_LINES = 20_000
_LINES_PER_PART = 2_000
_FEW_SCENES = 200
_LINES_PER_REAL_SCENE = 5
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


class KeyedLine(Protocol):
    key: int
    line: Line
    fingerprint: int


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


def files_for(script: Sequence[KeyedLine]) -> dict[str, list[int]]:
    """Each file's lines, by their places in the script: a file for each of the game's, or else for each scene."""
    files, scenes = [each.line.file for each in script], [each.line.scene_id for each in script]
    has_real_scenes = len(set(scenes)) <= max(_FEW_SCENES, len(script) // _LINES_PER_REAL_SCENE)
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for place, label in enumerate(scenes if len(set(files)) == 1 and has_real_scenes else files):
        groups[_stem(label or "")].append(place)
    return {stem + part + SUFFIX: places for stem, group in groups.items() for part, places in _parts(group, script)}


def _parts(group: list[int], script: Sequence[KeyedLine]) -> Iterator[tuple[str, list[int]]]:
    """A huge group is cut at lines that their own text picks, so that a new line moves no other to another file."""
    parts: dict[str, list[int]] = {"": group}
    if len(group) > _MOST_LINES:
        parts, name = {}, ""
        for place in group:
            if script[place].fingerprint % _LINES_PER_PART == 0:
                name = f".{script[place].fingerprint >> 32 & 0xFFFFFFFF:08x}"
            parts.setdefault(name, []).append(place)
    yield from parts.items()


@cache
def _stem(label: str) -> str:
    """Safe on every system. Labels that give the same name share the file."""
    words = re.findall(r"\w+", unicodedata.normalize("NFC", label).casefold())
    stem = "-".join(words)[-_LONGEST_NAME:].strip("-_") or "script"
    return f"{stem}-" if _WINDOWS_DEVICE.fullmatch(stem) else stem
