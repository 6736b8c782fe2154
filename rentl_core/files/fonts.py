"""Which characters a font can draw."""

import io
from typing import Any

from rentl_core.files.errors import BadFile


def glyphs_in(data: bytes, name: str, number: int = 0) -> frozenset[int]:
    """The code points of a TrueType, OpenType or WOFF font. `number` picks one from a collection."""
    from fontTools import ttLib  # pyright: ignore[reportMissingTypeStubs]  # Slow to import, and seldom needed.

    try:
        font: Any = ttLib.TTFont(io.BytesIO(data), fontNumber=number, lazy=True)
        glyphs: dict[int, str] | None = font.getBestCmap()
    except Exception as error:  # fontTools lets errors of any type out of a damaged file.
        raise BadFile(name, f"It cannot be read as a font: {error}.", "Name a .ttf, .otf or .woff file.") from error
    if not glyphs:
        raise BadFile(name, "The font has no Unicode table.", "Name another font.")
    return frozenset(glyphs)
