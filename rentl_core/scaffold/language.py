"""A default for a game's source language, from a sample of its script."""

import re
from collections import Counter

from rentl_core.config.validation import TABLE_FORMATS
from rentl_core.errors import RentlError
from rentl_core.formats.base import Format, SourceFile
from rentl_core.scaffold.game import Game

_SAMPLE_LINES = 2000

# In this order: Japanese has Chinese characters too, and Ukrainian has most of Russian's letters.
_SCRIPTS = {
    "ja": "[ぁ-ヺ]",
    "ko": "[가-힣]",
    "zh": "[一-鿿]",
    "uk": "[іїєґ]",
    "ru": "[а-я]",
}
_COMMON_WORDS = {
    "en": "the you and is that what it this with your",
    "de": "der die und ich nicht das ist ein zu mit",
    "fr": "le les je pas est et vous une ce qui",
    "es": "el los y es por qué las pero muy está",
    "pt": "não você é um uma os com isso eu ao",
    "it": "il che non di è sono per della ho questo",
}


def guess_language(game: Game) -> str | None:
    try:
        files = game.first_files
    except (RentlError, OSError):
        return None
    texts = _texts(game.reader(), files)
    is_engine_table = game.input_format not in TABLE_FORMATS and any(file.name.endswith(".csv") for file in files)
    # A table with a column for each language yields lines only for those that it has.
    if is_engine_table or not texts:
        columns = [language for language in (*_SCRIPTS, *_COMMON_WORDS) if _texts(game.reader(language), files)]
        if columns or texts:
            return columns[0] if len(columns) == 1 else None
    return _language_of(texts)


def _texts(reader: Format, files: list[SourceFile]) -> list[str]:
    try:
        return [line.text for line in reader.read(files).lines]
    except RentlError:
        return []


def _language_of(texts: list[str]) -> str | None:
    text = " ".join(texts[:: len(texts) // _SAMPLE_LINES + 1]).lower()
    for language, letters in _SCRIPTS.items():
        if len(re.findall(letters, text)) * 50 > len(text):
            return language
    words = Counter(re.findall(r"\w+", text))
    scores = {language: sum(words[word] for word in common.split()) for language, common in _COMMON_WORDS.items()}
    best = max(scores, key=scores.__getitem__)
    # A language that is not listed may share a word or two with one that is.
    different = sum(word in words for word in _COMMON_WORDS[best].split())
    return best if scores[best] * 30 > words.total() and different >= 4 else None
