"""Finds a glossary's rendering in a translation, in whatever form the sentence gave it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from rentl_core.knowledge.scripts import base_language, comparable, is_spaced_letter

_LETTER = r"[^\W\d_]"
# Letters of scripts without spaces, and Korean particles, may touch a word of another script.
_APART = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_JOINED = rf"(?-i:[^\W\d_{_APART}])"
_ANY_APART = re.compile(f"[{_APART}]")
_VOWELS = "aeiouyàáâãäåąèéêëęěìíîïòóôõöùúûüýăаеёиійоуыэюяєїьαάεέηήιίοόυύωώς"
_UMLAUTS = str.maketrans({"a": "[aä]", "o": "[oö]", "u": "[uü]", "A": "[AÄ]", "O": "[OÖ]", "U": "[UÜ]"})

_ROMANCE = {"fr", "es", "pt", "it", "ca", "gl"}
_COMPOUNDING = {"de", "nl", "sv", "da", "no", "nb", "nn", "is", "af"}
_SUFFIXING = {"fi", "et", "hu", "tr", "az", "kk", "uz", "eu", "ka", "mn", "ta", "te", "ml", "kn"}
_PREFIXING = {"ar", "he", "fa", "ur", "am", "id", "ms", "tl", "fil", "sw"}
_UNINFLECTED = {"ja", "zh", "yue", "th", "vi", "lo", "km", "my", "ko"}
_ARTICLES = {
    "en": ("the", "a", "an"),
    "de": ("der", "die", "das"),
    "nl": ("de", "het"),
    "fr": ("le", "la", "les", "l"),
    "es": ("el", "la", "los", "las"),
    "it": ("il", "lo", "la", "i", "gli", "le", "l"),
    "pt": ("o", "a", "os", "as"),
}


def find_rendering(text: str, rendering: str, language: str, case_sensitive: bool) -> Iterator[re.Match[str]]:
    """Give `comparable` text. Where in doubt it accepts, since a false alarm is paid for."""
    # A pattern with those wide ranges takes twenty times as long to compile, and most texts need none.
    joined = _JOINED if _ANY_APART.search(text) else _LETTER
    return _pattern(rendering, language, case_sensitive, joined).finditer(text)


def holds_every_word(text: str, rendering: str, language: str, case_sensitive: bool) -> bool:
    """For a rendering of several words, whose endings agree, and whose order and articles may change."""
    language, words = base_language(language), re.findall(r"\w+", _bare(comparable(rendering), case_sensitive))
    if len(words) < 2 or language in _UNINFLECTED:
        return False
    if words[0].lower() in _ARTICLES.get(language, ()):
        words = words[1:]
        if language == "en" or len(words) == 1:
            rest = re.split(r"[\s']", comparable(rendering), maxsplit=1)[-1]
            return any(find_rendering(text, rest, language, case_sensitive))
    text = _bare(text, case_sensitive)
    edge = "" if language in _COMPOUNDING or language in _PREFIXING else r"(?<!\w)"
    stems = [word if word.isdigit() else word[: max(3, len(word) - 3)] for word in words]
    # A number tells one thing from another; other short words are prepositions.
    needed = [stem for stem in stems if len(stem) > 2 or stem.isdigit() or re.fullmatch("[ivxIVX]+", stem)]
    return language != "en" and len(needed) > 1 and all(re.search(edge + re.escape(stem), text) for stem in needed)


def _bare(text: str, case_sensitive: bool) -> str:
    """Without accents, which come and go with the ending: kámen, kamene."""
    letters = unicodedata.normalize("NFD", text if case_sensitive else text.lower())
    return "".join(each for each in letters if not unicodedata.combining(each))


@lru_cache(maxsize=32_768)
def _pattern(rendering: str, language: str, case_sensitive: bool, joined: str) -> re.Pattern[str]:
    rendering, language = comparable(rendering), base_language(language)
    words = [word for word in re.split(r"[\s-]+", rendering) if word] or [rendering]
    pattern = r"[\s-]*".join(_forms(word, language) for word in words)
    long_enough = len(rendering) > 3
    if not (long_enough and language in _COMPOUNDING) and not (len(rendering) > 2 and language in _PREFIXING):
        before = _LETTER if "가" <= rendering[0] <= "힣" else joined
        pattern = f"(?<!{before}){pattern}" if _has_edge(words[0][0]) else pattern
        pattern = f"{pattern}(?!{joined})" if _has_edge(words[-1][-1]) else pattern
    return re.compile(pattern, 0 if case_sensitive else re.IGNORECASE)


def _has_edge(character: str) -> bool:
    return character.isalpha() and is_spaced_letter(character)


def _forms(word: str, language: str) -> str:
    exact = re.escape(word)
    if language in _UNINFLECTED or language in _PREFIXING or not _has_edge(word[-1]) or len(word) < 3:
        return exact
    if language == "en":
        return _english_forms(word)
    stem = word[: max(3, len(word) - 2, len(word.rstrip(_VOWELS)))]
    if language in _ROMANCE:
        stem = re.sub(r"(?<=..)(?:ón|ão|al|el|z|m)$", "", word)
        if stem != word:
            return f"{re.escape(stem)}(?:{word[len(stem) :]}|ones|ões|ães|ãos|aux|ais|éis|ces|ns)(?:e?s|l?es?|[aeio])?"
        return f"(?:{exact}(?:[sx]|n?es?|as?)?|{re.escape(word[: max(3, len(word.rstrip('aeo')))])}h?[aeio]s?)"
    if language in _COMPOUNDING:
        forms = exact.translate(_UMLAUTS) + ("?" if word.endswith("e") else "")
        return f"{forms}(?:e?[nmrst]?|ern|e?ns|erna|arna|ene)"
    if language in _SUFFIXING:
        return f"{re.escape(stem[:-1] if len(stem) > 4 else stem)}{_LETTER}*"
    # Slavic and other languages with cases change the ending, and may drop the vowel before it: замок, замка.
    if soft := re.fullmatch("(.{2,})[ео](.)ь", word):  # камень, камня
        return f"{re.escape(soft[1])}[ео]?{re.escape(soft[2])}{_LETTER}{{0,3}}"
    fleeting = len(stem) > 3 and stem == word and stem[-2] in _VOWELS
    body = f"{re.escape(stem[:-1])}?{re.escape(stem[-1])}" if fleeting else re.escape(stem)
    return f"{body}{_LETTER}{{0,3}}"


def _english_forms(word: str) -> str:
    for ending, plural in (("y", "ie[sd]"), ("fe", "ves"), ("f", "ves"), ("man", "men"), ("e", "ed|ing")):
        if word.endswith(ending):
            return f"{re.escape(word.removesuffix(ending))}(?:{ending}(?:s|ed|ing)?|{plural})"
    if word.endswith("s") and not word.endswith("ss") and len(word) > 4:
        return f"{re.escape(word)}?(?:es)?"
    return f"{re.escape(word)}(?:e?s|{re.escape(word[-1])}?(?:ed|ing))?"
