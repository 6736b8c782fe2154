"""The legacy encodings that each language's files come in, the usual one first."""

from collections.abc import Iterable

# English versions of Japanese games often stay in Shift-JIS.
_BY_LANGUAGES = {
    "en": ("cp1252", "cp932"),
    "fr de es pt it nl sv da no nb nn fi is ca gl eu ga af id ms sw tl fil": ("cp1252",),
    "ja": ("cp932", "euc_jp"),
    "zh zh-Hans zh-CN zh-SG": ("gbk", "cp950"),
    "zh-Hant zh-TW zh-HK yue": ("cp950", "gbk"),
    "ko": ("cp949",),
    "ru be bg": ("cp1251", "koi8_r", "cp866"),
    "uk": ("cp1251", "koi8_u", "cp1125"),
    "sr": ("cp1251", "cp1250"),
    "mk": ("cp1251",),
    "pl cs sk hu ro hr sl bs sq": ("cp1250", "iso8859_2"),
    "el": ("cp1253",),
    "tr az": ("cp1254",),
    "he": ("cp1255",),
    "ar fa ur": ("cp1256",),
    "lt lv et": ("cp1257",),
    "th": ("cp874",),
    "vi": ("cp1258",),
}
_BY_LANGUAGE = {language: pages for languages, pages in _BY_LANGUAGES.items() for language in languages.split()}


def pages_of(languages: Iterable[str]) -> list[str]:
    """For languages that are unknown or not given, each known language's usual one."""
    own = (
        _BY_LANGUAGE.get("-".join(code.split("-")[:2])) or _BY_LANGUAGE.get(code.partition("-")[0], ())
        for code in languages
    )
    pages = [page for pages in own for page in pages] or [pages[0] for pages in _BY_LANGUAGES.values()]
    return list(dict.fromkeys(pages))
