"""`Game.rgssad`, `.rgss2a` and `.rgss3a`. The engine prefers an archive to loose files, so it is packed again."""

import io
import struct
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate, cycle, repeat
from typing import BinaryIO, NamedTuple, NoReturn

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import MAX_UNPACKED_BYTES, MEGABYTE

_MARK = b"RGSSAD\0"
_FIRST_KEY = 0xDEADCAFE
_WORD = 0xFFFFFFFF
_LONGEST_NAME = 1024


class _Entry(NamedTuple):
    name: str
    start: int
    size: int
    key: int
    size_at: int
    """Where the index gives its size. Version 3 gives its start just before."""
    index_key: int


class Archive:
    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream, self._name = stream, name
        self._length = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        header = stream.read(8)
        if header not in (_MARK + b"\1", _MARK + b"\3"):
            message = "This is not an archive as RPG Maker writes it. The game may be protected in a way of its own."
            raise BadFile(name, message, "Unpack it with a tool for that game, and move the archive away.")
        self._has_index = header.endswith(b"\3")
        self._entries = list(self._indexed() if self._has_index else self._in_sequence())

    def members(self, is_wanted: Callable[[str], bool]) -> dict[str, bytes]:
        wanted = [entry for entry in self._entries if is_wanted(entry.name)]
        if sum(entry.size for entry in wanted) > MAX_UNPACKED_BYTES:
            message = f"Its data files are larger than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB."
            raise BadFile(self._name, message, "Check that it is the right file.")
        return {entry.name: _ciphered(self._read(entry.start, entry.size), entry.key) for entry in wanted}

    def repacked(self, changes: Mapping[str, bytes]) -> bytes:
        """No key depends on a member's content, so all other members are copied as they are."""
        out = bytearray(self._read(0, self._length))
        for entry in reversed([entry for entry in self._entries if entry.name in changes]):
            data = _ciphered(changes[entry.name], entry.key)
            struct.pack_into("<I", out, entry.size_at, len(data) ^ entry.index_key)
            if self._has_index:
                struct.pack_into("<I", out, entry.size_at - 4, len(out) ^ entry.index_key)
                out += data
            else:
                out[entry.start : entry.start + entry.size] = data
        return bytes(out)

    def _in_sequence(self) -> Iterator[_Entry]:
        keys, at = _keys(_FIRST_KEY), 8
        while at < self._length:
            length = self._word(at) ^ next(keys)
            name = bytes(byte ^ next(keys) & 0xFF for byte in self._read_name(at + 4, length))
            size_at, key = at + 4 + length, next(keys)
            size = self._word(size_at) ^ key
            yield self._entry(name, size_at + 4, size, _next_key(key), size_at, key)
            at = size_at + 4 + size

    def _indexed(self) -> Iterator[_Entry]:
        key, at = (9 * self._word(8) + 3) & _WORD, 12
        while start := self._word(at) ^ key:
            size, data_key, length = (self._word(at + offset) ^ key for offset in (4, 8, 12))
            pairs = zip(self._read_name(at + 16, length), cycle(struct.pack("<I", key)))
            yield self._entry(bytes(byte ^ mask for byte, mask in pairs), start, size, data_key, at + 4, key)
            at += 16 + length

    def _entry(self, name: bytes, start: int, size: int, key: int, size_at: int, index_key: int) -> _Entry:
        if start + size > self._length:
            self._refuse(size_at)
        return _Entry(name.decode(errors="replace").replace("\\", "/"), start, size, key, size_at, index_key)

    def _read_name(self, at: int, length: int) -> bytes:
        return self._read(at, length) if length <= _LONGEST_NAME else self._refuse(at)

    def _word(self, at: int) -> int:
        return int.from_bytes(self._read(at, 4), "little")

    def _read(self, at: int, length: int) -> bytes:
        self._stream.seek(at)
        return data if len(data := self._stream.read(length)) == length else self._refuse(at)

    def _refuse(self, at: int) -> NoReturn:
        message = f"At byte {at:,}, the archive is cut off, damaged, or encrypted with a key of the game's own."
        raise BadFile(self._name, message, "Take it from the game again, or unpack it and move the archive away.")


def _next_key(key: int, _: object = None) -> int:
    return (7 * key + 3) & _WORD


def _keys(first: int) -> Iterator[int]:
    return accumulate(repeat(0), _next_key, initial=first)


def _ciphered(data: bytes, key: int) -> bytes:
    """Its own inverse."""
    words, keys = (len(data) + 3) // 4, _keys(key)
    mask = struct.pack(f"<{words}I", *(next(keys) for _ in range(words)))[: len(data)]
    return (int.from_bytes(data, "little") ^ int.from_bytes(mask, "little")).to_bytes(len(data), "little")
