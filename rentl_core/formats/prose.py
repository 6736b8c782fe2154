"""Guesses about writing that engine formats share: what is prose, where a sentence ends, where a space belongs."""

import re
from functools import cache

CJK = r"\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
"""For a character class: Chinese and Japanese, with their punctuation."""
_THAI_LAO_BURMESE_KHMER = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = re.compile(f"[{CJK}{_THAI_LAO_BURMESE_KHMER}]")
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u024f\u1e00-\u1eff]")
_LATIN_PROSE = re.compile(r"(?<![\w$.])[A-Za-z]{2,}+[,.!?]? [a-z]{2}|[^\W\d\x00-\x7f]")
_SENTENCE_END = re.compile(r"[.!?。！？♪」』）)”»\"]\s*$")


@cache
def _script(language: str) -> str | None:
    import langcodes  # Slow to import.

    return langcodes.get(language).maximize().script


def uses_spaces(language: str) -> bool:
    return _script(language) not in ("Jpan", "Hans", "Hant", "Thai", "Laoo", "Khmr", "Mymr")


def is_chinese_or_japanese(language: str) -> bool:
    return _script(language) in ("Jpan", "Hans", "Hant")


def is_unspaced(text: str) -> bool:
    """Whether it has a character of a script that is written without spaces."""
    return _UNSPACED.search(text) is not None


def uses_latin(language: str) -> bool:
    return _script(language) == "Latn"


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
    return "" if is_unspaced(before[-3:] + after[:3]) else " "
