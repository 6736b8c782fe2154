"""Which legacy code page a file is in. Most bytes decode in most pages, so each reading is judged as writing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

_LATIN_ALPHABETS = {
    "cp1252": "àâæçéèêëîïôœùûüÿ äöüßé áéíñóúüªº áàâãçéêíóôõúüªº àèéìíòóùúºç åäöæøé áðéíóúýþæö",
    "cp1250": "ąćęłńóśźż áčďéěíňóřšťúůýžäĺľôŕ áéíóöőúüű ăâîşţ čćđšž",
    "cp1254": "çğıöşüâîûİ",
    "cp1257": "ąčęėįšųūž āčēģīķļņšūž äöõüšž",
}
_OTHER_ALPHABETS = {
    "cp1251": "[а-яёіїєґўјљњћђџ]",
    "cp1253": "[ΐά-ώ]",
    "cp1255": "[א-ת]",
    "cp1256": "[\u0621-\u06ff]",
    "cp874": "[\u0e01-\u0e4e]",
}
# The first bytes of each East Asian page's punctuation, syllables and everyday ideographs.
_EVERYDAY_LEAD_BYTES = {
    "cp932": {0x81, 0x82, 0x83, *range(0x87, 0x99)},
    "euc_jp": {0xA1, 0xA3, 0xA4, 0xA5, *range(0xB0, 0xD0)},
    "gbk": {0xA1, 0xA3, *range(0xB0, 0xD8)},
    "cp950": set(range(0xA1, 0xC7)),
    "cp949": {0xA1, 0xA3, *range(0xB0, 0xC9)},
}
_LANGUAGES = {
    "cp932": "ja",
    "euc_jp": "ja",
    "gbk": "zh yue",
    "cp950": "zh yue",
    "cp949": "ko",
    "cp1252": "en fr de es pt it nl sv da no nb nn fi is ca gl eu ga af id ms sw tl fil",
    "cp1250": "pl cs sk hu ro hr sl bs sq",
    "cp1251": "ru uk be bg sr mk",
    "cp1253": "el",
    "cp1254": "tr az",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "lt lv et",
    "cp874": "th",
}
_PUNCTUATION = frozenset("‘’“”„–—…«»¡¿·•°©®™€£¥§×№´\xa0")
_RUN = re.compile(r"[^\x00-\x7f]+")
_SAMPLE_CHARACTERS = 4000
_LIKELY, _CERTAIN = 0.5, 0.85
_ENOUGH_FOR_STATISTICS = 60


def likely_pages(data: bytes, language: str | None) -> list[str]:
    """One page if the file can be told, several if it is ambiguous, none if it reads as writing in none."""
    primary = (language or "").partition("-")[0].lower()
    expected = _readings(data, (page for page, languages in _LANGUAGES.items() if primary in languages.split()))
    scores = {page: _score(page, text) for page, text in expected.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    if best and scores[best] >= (_LIKELY if best in _EVERYDAY_LEAD_BYTES else _CERTAIN):
        return [best]
    by_text: dict[str, str] = {}
    for page, text in _readings(data, _LANGUAGES).items():
        if _score(page, text) >= _CERTAIN:
            by_text.setdefault(text, page)
    pages = list(by_text.values())
    # Few files are valid in an East Asian page by chance, so the expected one stays in the running.
    if best and (best in _EVERYDAY_LEAD_BYTES or (not pages and scores[best] >= _LIKELY)):
        pages.insert(0, best)
    return _by_letter_frequency(data, pages) if len(pages) > 1 else pages


def _readings(data: bytes, pages: Iterable[str]) -> dict[str, str]:
    readings: dict[str, str] = {}
    for page in pages:
        with suppress(UnicodeDecodeError):
            readings[page] = data.decode(page)
    return readings


def _score(page: str, text: str) -> float:
    """The share of the characters beyond ASCII that someone using this page would have typed there."""
    if page == "euc_jp" and not re.search("[ぁ-ヶ]", text):  # It is rare, and Chinese or Korean can pass for its kanji.
        return 0
    runs: list[tuple[str, str, str]] = []
    total = 0
    for run in _RUN.finditer(text):
        runs.append((text[run.start() - 1 : run.start()], run[0][:_SAMPLE_CHARACTERS], text[run.end() : run.end() + 1]))
        total += len(runs[-1][1])
        if total >= _SAMPLE_CHARACTERS:
            break
    if page in _LATIN_ALPHABETS:
        fitting = _fitting_latin(page, runs)
    elif page in _OTHER_ALPHABETS:
        fitting = sum(_fitting_alphabetic(page, *run) for run in runs)
    else:
        fitting = sum(_fitting_east_asian(page, *run) for run in runs)
    return fitting / total if total else 1.0


def _fitting_latin(page: str, runs: list[tuple[str, str, str]]) -> int:
    """Accented letters come a few at a time, among plain ones, and from one language's alphabet."""
    letters: Counter[str] = Counter()
    punctuation = 0
    for before, run, after in runs:
        inside_word = before.isalpha() and after.isalpha()
        punctuation += sum(mark in _PUNCTUATION and not (inside_word and mark in "¡¿£¥§©®") for mark in run)
        if sum(map(str.isalpha, run)) <= (4 if before.isalpha() or after.isalpha() else 1):
            letters.update(run)
    return punctuation + max(
        sum(count for letter, count in letters.items() if letter in alphabet or letter.lower() in alphabet)
        for alphabet in _LATIN_ALPHABETS[page].split()
    )


def _fitting_alphabetic(page: str, before: str, run: str, after: str) -> int:
    """Such words mix neither with Latin letters nor their cases."""
    punctuation = sum(mark in _PUNCTUATION for mark in run)
    letters = "".join(re.findall(_OTHER_ALPHABETS[page], run, re.IGNORECASE))
    among_latin = len(letters) <= 3 and (before.isalpha() or after.isalpha())
    mixed_case = letters[1:] not in (letters[1:].lower(), letters[1:].upper()) or (
        letters[:1].islower() and letters[1:].isupper()
    )
    return punctuation + (0 if among_latin or mixed_case else len(letters))


def _fitting_east_asian(page: str, before: str, run: str, after: str) -> float:
    # An accent or a curly quote and the letter after it read as one ideograph inside a Latin word.
    if len(run) == 1 and unicodedata.category(run) == "Lo" and (before.isalpha() or after.isalpha()):
        return 0
    fitting = 0.0
    for character in run:
        code = character.encode(page, errors="replace")
        if len(code) == 1:
            fitting += 0.3  # Half-width kana, which is what other pages look like in Shift-JIS.
        elif code[0] in _EVERYDAY_LEAD_BYTES[page] and (code[1] >= 0xA1 or page in ("cp932", "cp950")):
            fitting += 1
        elif unicodedata.category(character) != "Co":
            fitting += _LIKELY
    return fitting


def _by_letter_frequency(data: bytes, pages: list[str]) -> list[str]:
    from charset_normalizer import from_bytes

    if len(data.translate(None, bytes(range(128)))) < _ENOUGH_FOR_STATISTICS:
        return pages
    ranked = sorted(from_bytes(data, cp_isolation=pages), key=lambda match: -match.coherence)
    lead = ranked[0].coherence - (ranked[1].coherence if len(ranked) > 1 else 0) if ranked else 0
    return [ranked[0].encoding] if lead >= 0.1 else pages
