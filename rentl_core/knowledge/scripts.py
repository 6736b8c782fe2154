"""What matching and checks need to know about writing systems."""

import unicodedata
from functools import cache

import langcodes
import regex

_MIXED = {"Jpan": ("Hani", "Hira", "Kana"), "Hans": ("Hani",), "Hant": ("Hani",), "Kore": ("Hang",)}
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_SPACED_LETTER = regex.compile(rf"(?![{_UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}]")
_BREAK_INSIDE_WORD = regex.compile(rf"(?<=[{_UNSPACED}])\s*\n\s*(?=[{_UNSPACED}])")
_BREAK = regex.compile(r"\s*\n\s*")


def base_language(language: str) -> str:
    return language.partition("-")[0].lower()


@cache
def scripts_of(language: str) -> frozenset[str]:
    """The ISO 15924 codes of the scripts that a language is written in."""
    script = langcodes.Language.get(language).maximize().script or "Latn"
    return frozenset(_MIXED.get(script, (script,)))


@cache
def letters_of(scripts: frozenset[str]) -> regex.Pattern[str]:
    """Matches a run of letters. A script that Unicode does not know matches nothing."""
    classes = "".join(filter(_compiles, (rf"\p{{Script={script}}}" for script in sorted(scripts))))
    return regex.compile(rf"(?:(?=\p{{L}})[{classes}][\p{{M}}ー]*)+" if classes else "(?!)")


def _compiles(pattern: str) -> bool:
    try:
        regex.compile(pattern)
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
        text = _BREAK.sub(" ", _BREAK_INSIDE_WORD.sub("", text))
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("’", "'")


def lowered(text: str) -> str:
    """Lower case of the same length, so that positions still hold."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def key_of(text: str) -> str:
    """Equal for spellings that match the same text."""
    return lowered(comparable(text)).strip()
