"""What matching and checks need to know about writing systems."""

import re
import unicodedata
from functools import cache
from typing import cast

import langcodes
import regex


def unicode_pattern(pattern: str) -> re.Pattern[str]:
    """`re` knows no scripts or letter cases, and the type hints of `regex` are incomplete."""
    return cast("re.Pattern[str]", regex.compile(pattern))


_MIXED = {"Jpan": ("Hani", "Hira", "Kana"), "Hans": ("Hani",), "Hant": ("Hani",), "Kore": ("Hang",)}
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_SPACED_LETTER = unicode_pattern(rf"(?![{_UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}]")
_BREAK_INSIDE_WORD = unicode_pattern(rf"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])")


def base_language(language: str) -> str:
    return language.partition("-")[0].lower()


@cache
def scripts_of(language: str) -> frozenset[str]:
    """The ISO 15924 codes of the scripts that a language is written in."""
    script = langcodes.Language.get(language).maximize().script or "Latn"
    return frozenset(_MIXED.get(script, (script,)))


@cache
def letters_of(scripts: frozenset[str]) -> re.Pattern[str]:
    """Matches a run of letters. A script that Unicode does not know matches nothing."""
    classes = "".join(filter(_compiles, (rf"\p{{Script={script}}}" for script in sorted(scripts))))
    return unicode_pattern(rf"(?:(?=\p{{L}})[{classes}][\p{{M}}ー]*)+" if classes else "(?!)")


def _compiles(pattern: str) -> bool:
    try:
        unicode_pattern(pattern)
    except regex.error:
        return False
    return True


@cache
def is_spaced_letter(character: str) -> bool:
    """Whether it is a letter or digit of a script that puts spaces between words."""
    return bool(_SPACED_LETTER.match(character))


def comparable(text: str) -> str:
    """Evens out what does not change a word: character width, the kind of apostrophe and line breaks."""
    if "\n" in text:
        rows = "\n".join(filter(None, map(str.strip, text.split("\n"))))
        text = _BREAK_INSIDE_WORD.sub("", rows).replace("\n", " ")
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("’", "'")


def lowered(text: str) -> str:
    """Lower case of the same length, so that positions still hold."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def key_of(text: str) -> str:
    """Equal for spellings that match the same text."""
    return lowered(comparable(text)).strip()
