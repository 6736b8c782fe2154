"""A reader, or a crash, finds the old file or the new one, never half of one."""

import asyncio
import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import aiofiles
import aiofiles.os


async def write_atomically(path: Path, data: bytes) -> None:
    await aiofiles.os.makedirs(path.parent, exist_ok=True)
    draft = _draft_beside(path)
    try:
        async with aiofiles.open(draft, "xb") as file:
            await file.write(data)
            await file.flush()
            await asyncio.to_thread(os.fsync, file.fileno())
        await asyncio.to_thread(_put_in_place, draft, path)
    except BaseException as error:
        await asyncio.to_thread(_give_up, draft, path, error)
        raise


def replace_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_beside(path)
    try:
        with draft.open("xb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(draft, path)
    except BaseException as error:
        _give_up(draft, path, error)
        raise


def _draft_beside(path: Path) -> Path:
    return path.parent / f".{uuid.uuid4().hex}.tmp"


def _put_in_place(draft: Path, path: Path) -> None:
    with suppress(OSError):  # A file that the user made private stays so.
        shutil.copymode(path, draft)
    draft.replace(path)


def _give_up(draft: Path, path: Path, error: BaseException) -> None:
    with suppress(OSError):
        draft.unlink()
    if isinstance(error, OSError):
        error.filename = str(path)  # The user has never heard of the draft.
