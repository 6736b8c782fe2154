"""Fingerprints decide what is paid for again. Changing how one is made would make every user pay twice."""

from hashlib import blake2b


def fingerprint(*parts: str | int | None) -> int:
    """Fits a signed 64-bit column."""
    joined = "\0".join(["\1" if part is None else f"{part}" for part in parts])
    return int.from_bytes(blake2b(joined.encode("utf-8", "surrogatepass"), digest_size=8).digest(), signed=True)
