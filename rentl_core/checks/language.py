"""Whether a translation is in the language that was asked for."""

import re
from collections.abc import Iterator
from functools import cache
from typing import cast

import langcodes
import pycld2  # pyright: ignore[reportMissingTypeStubs]

from rentl_core.checks.answers import FOR_PEOPLE, RULES_OUT
from rentl_core.checks.base import Check, Subject
from rentl_core.knowledge.scripts import base_language, letters_of, scripts_of, unicode_pattern
from rentl_schemas.findings import Category, Finding, Severity

_LATIN = frozenset({"Latn"})
_WORD = unicode_pattern(r"[\p{L}\p{M}]+")
_FEWEST_FOREIGN_LETTERS = 4
_FEWEST_LATIN_WORDS = 2
_FEWEST_WORDS_TO_DETECT = 5
_FEWEST_HAN_TO_DETECT = 16
# Those that models slip into. Each is listed with the languages that a detector mistakes for it in a short text.
_LOOK_ALIKES = {
    "en": "sco",
    "es": "ast ca gl pt oc an",
    "pt": "ca gl es",
    "fr": "ca oc wa",
    "it": "co sc ia la",
    "de": "lb gsw nds",
    "ru": "be bg mk sr uk",
    "zh": "yue",
}


class WrongLanguage(Check):
    """The translation is in another script than the target language's, or plainly in another widely used language.

    Words taken over from the source or the glossary are not counted. Within one script it needs five words, and it
    says nothing where its detector is unsure.
    """

    id = "wrong_language"
    category = Category.OTHER
    severity = Severity.MAJOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if (found := _wrong_script(subject) or _wrong_language(subject)) is not None:
            wanted = _name(subject.target_language)
            yield self.finding(
                f"The translation is {found}, not {wanted}.",
                f"Translate the line into {wanted}.",
                metadata=RULES_OUT | FOR_PEOPLE,
            )


def _own_words(subject: Subject) -> list[str]:
    given = " ".join([subject.plain_source, *(term.translation for term in subject.terms)])
    taken_over = set(_WORD.findall(given.lower()))
    return [word for word in _WORD.findall(subject.plain_target) if word.lower() not in taken_over]


def _wrong_script(subject: Subject) -> str | None:
    scripts, text = scripts_of(subject.target_language), subject.plain_target
    if scripts == _LATIN and text.isascii():
        return None
    at_home = sum(map(len, letters_of(scripts).findall(text)))
    if foreign := _foreign_letters(scripts).findall(text):
        foreign = [word for word in _own_words(subject) if _foreign_letters(scripts).search(word)]
        if sum(len(_foreign_letters(scripts).findall(word)) for word in foreign) >= max(
            _FEWEST_FOREIGN_LETTERS, at_home
        ):
            return "in another script"
    # Names and abbreviations keep their Latin letters, and some languages are written in either.
    if not at_home and base_language(subject.target_language) not in ("sr", "uz", "kk"):
        words = [word for word in _own_words(subject) if word.islower() and len(word) > 2 and word.isascii()]
        if len(words) >= _FEWEST_LATIN_WORDS:
            return "in Latin letters"
    return None


@cache
def _foreign_letters(scripts: frozenset[str]) -> re.Pattern[str]:
    known = letters_of(scripts | _LATIN).pattern
    return unicode_pattern(rf"(?!{known})(?![\p{{Script=Common}}])\p{{L}}")


def _wrong_language(subject: Subject) -> str | None:
    target, text = base_language(subject.target_language), subject.plain_target
    if target == "ja":
        is_chinese = len(text) >= _FEWEST_HAN_TO_DETECT and not letters_of(frozenset({"Hira", "Kana"})).search(text)
        return _name("zh") if is_chinese and _detected(text, target) == "zh" else None
    if text.count(" ") < _FEWEST_WORDS_TO_DETECT - 1 or target not in _detectable():
        return None
    found = _detected(text, target)
    if found == target or found not in _LOOK_ALIKES or target in _LOOK_ALIKES[found].split():
        return None
    words = _own_words(subject)
    return (
        _name(found) if len(words) >= _FEWEST_WORDS_TO_DETECT and _detected(" ".join(words), target) == found else None
    )


def _detected(text: str, expected: str) -> str | None:
    """Without the hint, it takes many short lines for English."""
    letters = " ".join(_WORD.findall(text))  # The detector rejects control characters.
    guess = pycld2.detect(letters, isPlainText=True, hintLanguageHTTPHeaders=expected)  # pyright: ignore[reportUnknownMemberType, reportUnknownVariableType]
    is_sure, _, languages = cast("tuple[bool, int, list[tuple[str, str, int, float]]]", guess)
    return base_language(languages[0][1]) if is_sure and languages[1][1] == "un" else None


@cache
def _detectable() -> frozenset[str]:
    codes = dict(cast("list[tuple[str, str]]", pycld2.LANGUAGES))  # pyright: ignore[reportUnknownMemberType]
    names = cast("list[str]", pycld2.DETECTED_LANGUAGES)  # pyright: ignore[reportUnknownMemberType]
    return frozenset({"nb", "he", "fil", *(base_language(codes[name]) for name in names if name in codes)})


@cache
def _name(language: str) -> str:
    return langcodes.Language.get(language).display_name()
