"""Reads single files out of an `.rpa` archive, which may hold gigabytes of pictures beside them."""

import os
import re
from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple

from rentl_core.files.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MEGABYTE
from rentl_core.formats.renpy.pickles import MAX_PICKLE_BYTES, Inert, Unreadable, inflate, unpickle

_HEADER = re.compile(rb"RPA-(?:2\.0 ([0-9a-fA-F]{16})|3\.0 ([0-9a-fA-F]{16}) ([0-9a-fA-F]{8}))")
_NOT_IN_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class _Part(NamedTuple):
    start: int
    length: int
    prefix: bytes


def read_members(archive: BinaryIO, wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """Raises `Unreadable`. The names are the archive's word: never use one as a path."""
    size = archive.seek(0, os.SEEK_END)
    members = _index(archive, size, wanted)
    sizes = [sum(part.length + len(part.prefix) for part in parts) for parts in members.values()]
    if any(part.start + part.length > size for parts in members.values() for part in parts):
        raise Unreadable("its index points past its end, so it is cut short or scrambled")
    if max(sizes, default=0) > MAX_FILE_BYTES or sum(sizes) > MAX_UNPACKED_BYTES:
        limits = f"{MAX_FILE_BYTES // MEGABYTE} MB each, and {MAX_UNPACKED_BYTES // MEGABYTE} MB in all"
        raise Unreadable(f"its scripts are larger than the limit of {limits}")

    def content(part: _Part) -> bytes:
        archive.seek(part.start)
        return part.prefix + archive.read(part.length)

    return {name: b"".join(map(content, parts)) for name, parts in members.items()}


def _index(archive: BinaryIO, size: int, wanted: Callable[[str], bool]) -> dict[str, list[_Part]]:
    archive.seek(0)
    header = _HEADER.match(archive.read(34))
    if header is None:
        raise Unreadable("it is neither RPA-3.0 nor RPA-2.0; its maker may have changed the format to protect it")
    start, key = int(header[1] or header[2], 16), int(header[3] or b"0", 16)
    if start >= size:
        raise Unreadable("it is cut short")
    archive.seek(start)
    index = unpickle(inflate(archive.read(MAX_PICKLE_BYTES)))
    try:
        names = ((_NOT_IN_A_NAME.sub("_", name), parts) for name, parts in index.items())
        return {name: [_part(each, key) for each in parts] for name, parts in names if wanted(name)}
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        raise Unreadable("its index is not one that Ren'Py writes") from None


def _part(entry: Any, key: int) -> _Part:
    start, length = entry[0] ^ key, entry[1] ^ key
    if start < 0 or length < 0:
        raise ValueError
    prefix: Any = entry[2] if len(entry) > 2 else None
    if isinstance(prefix, Inert):  # Python 3 pickles bytes as a call, with their Latin-1 text.
        prefix = prefix.arguments[0].encode("latin-1") if prefix.arguments else b""
    elif isinstance(prefix, str):
        prefix = prefix.encode(errors="surrogateescape")
    return _Part(start, length, b"" + (prefix or b""))
