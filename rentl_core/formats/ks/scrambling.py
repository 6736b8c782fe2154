"""KiriKiri's scrambled text files, which start with FE FE."""

import codecs
import struct
import zlib

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import MAX_FILE_BYTES, MEGABYTE

_MARK = b"\xfe\xfe"
_SWAPPED_BITS = bytes((byte & 0xAA) >> 1 | (byte & 0x55) << 1 for byte in range(256))
_SIZES = 16
_MEND = "Take the file from the game again."


def unscrambled(data: bytes, name: str) -> bytes:
    """UTF-16 with a BOM, which the engine reads as well. Any other file comes back as it is."""
    if not data.startswith(_MARK):
        return data
    mode, bom, body = data[2:3], data[3:5], data[5:]
    if bom != codecs.BOM_UTF16_LE or mode not in (b"\0", b"\1", b"\2"):
        message = "It starts like KiriKiri's scrambled text, but is scrambled in a way of the game's own."
        raise BadFile(name, message, "Decode it with a tool for that game.")
    if mode == b"\2":
        return bom + _inflated(body[_SIZES:], name)
    if len(body) % 2:
        raise BadFile(name, "The scrambled text is cut off.", _MEND)
    if mode == b"\1":
        return bom + body.translate(_SWAPPED_BITS)
    units = (unit ^ (unit & 0xFE) << 8 ^ 1 if unit >= 0x20 else unit for (unit,) in struct.iter_unpack("<H", body))
    return bom + struct.pack(f"<{len(body) // 2}H", *units)


def _inflated(packed: bytes, name: str) -> bytes:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(packed, MAX_FILE_BYTES)
    except zlib.error as error:
        raise BadFile(name, "The compressed text is damaged.", _MEND) from error
    if not inflater.eof:
        limit = f"{MAX_FILE_BYTES // MEGABYTE} MB"
        raise BadFile(name, f"The compressed text is cut off, or unpacks to more than the limit of {limit}.", _MEND)
    return text
