"""What a judge was paid for, kept in a file of its own so that a comparison needs no project."""

import asyncio
import hashlib
from pathlib import Path
from typing import Self

import aiofiles
import aiofiles.os
from pydantic import ValidationError

from rentl_schemas.base import Record
from rentl_schemas.comparison import Verdict
from rentl_schemas.config.endpoints import StructuredMode


class _Entry(Record):
    key: str
    verdict: Verdict | None = None
    mode: StructuredMode | None = None


class VerdictFile:
    """JSON lines, only ever appended. It is also the judge's `ModeMemory`."""

    def __init__(self, path: Path, data: bytes) -> None:
        self._path = path
        self._writing = asyncio.Lock()
        self._is_torn = data[-1:] not in (b"", b"\n")
        self.verdicts: dict[str, Verdict | None] = {}
        """None where the judge refused."""
        self._modes: dict[str, StructuredMode] = {}
        for row in data.splitlines():
            try:
                self._note(_Entry.model_validate_json(row))
            except ValidationError:  # Cut off by a crash: that one verdict is asked for again.
                continue

    @classmethod
    async def open(cls, path: Path) -> Self:
        """Makes the file, so that a folder that cannot be written shows before anything is paid."""
        await aiofiles.os.makedirs(path.parent, exist_ok=True)
        async with aiofiles.open(path, "a+b") as file:
            await file.seek(0)
            return await asyncio.to_thread(cls, path, await file.read())

    async def keep(self, key: str, verdict: Verdict | None) -> None:
        await self._append(_Entry(key=key, verdict=verdict))

    async def recall_mode(self, key: str) -> StructuredMode | None:
        return self._modes.get(fingerprint(key))

    async def remember_mode(self, key: str, mode: StructuredMode) -> None:
        await self._append(_Entry(key=fingerprint(key), mode=mode))

    def _note(self, entry: _Entry) -> None:
        if entry.mode:
            self._modes[entry.key] = entry.mode
        else:
            self.verdicts[entry.key] = entry.verdict

    async def _append(self, entry: _Entry) -> None:
        async with self._writing, aiofiles.open(self._path, "ab") as file:
            await file.write(b"\n" * self._is_torn + entry.model_dump_json(exclude_none=True).encode() + b"\n")
            self._is_torn = False
        self._note(entry)


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
