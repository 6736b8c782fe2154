"""Which of the input's files the engine loads, and under which names."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.archives import read_members
from rentl_core.formats.renpy.pickles import Unreadable

_IN_ARCHIVE = re.compile(r"(.*?\.rpa)/(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class CompiledFile:
    name: str
    """Of its source, from the folder `game`."""
    origin: str
    """The file of the input that holds it."""
    data: bytes = field(repr=False)
    is_archived: bool


def unpack(name: str, archive: BinaryIO) -> list[SourceFile]:
    """Its compiled scripts; the engine loads no others from it. If it is unreadable, a nameless one gives the cause."""
    try:
        members = read_members(archive, lambda member: member.endswith(".rpyc"))
    except Unreadable as cause:
        members = {"": str(cause).encode()}
    return [SourceFile(f"{name}/{member}", data) for member, data in members.items()]


class Loaded:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        files = sorted((each for file in files for each in _opened(file)), key=lambda file: file.name)
        origins = {match[1] if (match := _IN_ARCHIVE.match(file.name)) else file.name for file in files}
        holds_game = any(name.startswith("game/") for name in origins) and all("/" in name for name in origins)
        self.prefix = "game/" if holds_game else ""
        """What comes before a name of the game's, in the input."""
        self.sources: list[SourceFile] = []
        self.compiled: dict[str, CompiledFile] = {}
        """By name. A loose file hides an archived one, and so does a later archive."""
        self.unreadable: dict[str, str] = {}
        """From an archive to the cause."""
        for file in sorted(files, key=lambda file: not _IN_ARCHIVE.match(file.name)):
            if file.name.startswith(self.prefix):
                self._add(file)

    def _add(self, file: SourceFile) -> None:
        archived = _IN_ARCHIVE.match(file.name)
        if archived and not archived[2]:
            self.unreadable[archived[1]] = file.data.decode(errors="replace")
        elif archived:
            self.compiled[archived[2][:-1]] = CompiledFile(archived[2][:-1], archived[1], file.data, is_archived=True)
        elif file.name.lower().endswith(".rpyc"):
            name = file.name.removeprefix(self.prefix)[:-1]
            self.compiled[name] = CompiledFile(name, file.name, file.data, is_archived=False)
        else:
            self.sources.append(file)


def _opened(file: SourceFile) -> list[SourceFile]:
    return unpack(file.name, io.BytesIO(file.data)) if file.name.lower().endswith(".rpa") else [file]
