"""Fonts for tests."""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

ASCII = "".join(map(chr, range(0x20, 0x7F)))


def font(characters):
    """A TrueType file that has just these characters."""
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "any"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "any"))
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "any")})
    builder.setupHorizontalMetrics(dict.fromkeys((".notdef", "any"), (500, 0)))
    builder.setupHorizontalHeader()
    builder.setupPost()
    builder.save(out := io.BytesIO())
    return out.getvalue()
