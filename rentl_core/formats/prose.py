"""Guesses about writing that engine formats share: what is prose, where a sentence ends, where a space belongs."""

import re
from functools import cache

import regex

_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3000-\u303f\u30fb\u30fc\uff00-\uffef]"
)
_NOT_LATIN = regex.compile(r"[\p{Letter}--\p{Latin}]", regex.V1)
_LATIN_PROSE = regex.compile(r"(?<![\w$.])\p{Letter}{2,}+[,.!?]? \p{Lowercase}{2}|[\p{Letter}--\p{ASCII}]", regex.V1)
_SENTENCE_END = re.compile(r"[.!?。！？♪」』）)”»\"]\s*$")


@cache
def _script(language: str) -> str | None:
    import langcodes  # Slow to import.

    return langcodes.get(language).maximize().script


def uses_spaces(language: str) -> bool:
    return _script(language) not in ("Jpan", "Hans", "Hant", "Thai", "Laoo", "Khmr", "Mymr")


def uses_latin(language: str) -> bool:
    return _script(language) == "Latn"


def uses_ruby(language: str) -> bool:
    return _script(language) in ("Jpan", "Hans", "Hant")


def holds_prose(code: str, language: str) -> bool:
    """Whether a piece of code seems to hold words of the language. In Latin letters, one word could be any name."""
    return (_LATIN_PROSE if uses_latin(language) else _NOT_LATIN).search(code) is not None


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text) is not None


def joiner(before: str, after: str) -> str:
    """What stands between two rows of one sentence."""
    if not before or not after or before[-1].isspace() or after[0].isspace():
        return ""
    # Punctuation such as an ellipsis belongs to no script, so the nearest letters have a say too.
    return "" if _UNSPACED.search(before[-3:] + after[:3]) else " "
