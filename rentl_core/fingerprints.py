"""Fingerprints decide what is paid for again. Changing how one is made would make every user pay twice."""

from hashlib import blake2b

_EMPTY = blake2b(digest_size=8)


def fingerprint(*parts: str | int | None) -> int:
    """Fits a signed 64-bit column."""
    digest = _EMPTY.copy()  # Faster than making one.
    digest.update("\0".join(["\1" if part is None else f"{part}" for part in parts]).encode("utf-8", "surrogatepass"))
    return int.from_bytes(digest.digest(), signed=True)
