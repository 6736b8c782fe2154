"""The ways in which models and people misspell a mask or a tag, and which can be read in only one way."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

MASK_LIKE = re.compile(r"(?:[<＜〈‹]|&lt;) ?/? ?([0-9０-９]{1,5}) ?/? ?(?:[>＞〉›]|&gt;)")
_FULL_WIDTH_OFFSET = 0xFEE0


def mask_named_by(match: re.Match[str]) -> str:
    return f"<{int(match[1])}>"


def claim(text: str, wanted: Counter[str]) -> Iterator[tuple[str, bool]]:
    """Splits prose into (piece, is markup), taking each token that it finds, however spelt, out of `wanted`."""
    candidates = sorted(+wanted, key=len, reverse=True)
    position = 0
    if candidates:
        for match in re.finditer("|".join(f"({_loosely(token)})" for token in candidates), text):
            token = candidates[(match.lastindex or 1) - 1]
            if wanted[token] > 0:
                wanted[token] -= 1
                yield text[position : match.start()], False
                yield token, True
                position = match.end()
    yield text[position:], False


@lru_cache(maxsize=1024)
def _loosely(token: str) -> str:
    # Only brackets show where a spaced-out tag ends: "% s" is the start of "50% sure".
    gap = " *" if token[-1] in "]}>" else ""
    return gap.join(map(_either_width, token.replace(" ", "") if gap else token))


def _either_width(character: str) -> str:
    if "!" <= character <= "~":
        return f"[{re.escape(character)}{chr(ord(character) + _FULL_WIDTH_OFFSET)}]"
    return re.escape(character)
