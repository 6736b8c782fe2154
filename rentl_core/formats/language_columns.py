"""Finding a language among a table's headers."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache

import langcodes


def locale_column(locales: Sequence[str], language: str, others: Sequence[str] = ()) -> int | None:
    """The exact code, or else one that means the same, as `zh_CN` does `zh-Hans`, and is not one of `others`."""
    codes = [locale.strip().replace("_", "-").lower() for locale in locales]
    if language.lower() in codes:
        return codes.index(language.lower())
    taken = {other.lower() for other in others}
    alike = (column for column, code in enumerate(codes) if code not in taken and _in_full(code) == _in_full(language))
    return next(alike, None)


def english_name(language: str) -> str:
    return langcodes.Language.get(language).display_name()


@cache
def header_names(language: str) -> list[str]:
    """What people call a language's column, the most exact first."""
    given = langcodes.Language.get(language)
    full = given.maximize()
    codes = [language, f"{full.language}-{full.territory}", *_NICKNAMES.get(language, ())]
    names = [given.display_name(), given.autonym(), given.display_name("ja")]
    if _in_full(full.language or "") == _in_full(language):
        codes.append(full.language or "")
        names.append(given.language_name())
    if given.script:
        names.append(f"{given.script_name()} {given.language_name()}")
    bare = list(dict.fromkeys([*codes, *names]))
    return [
        *bare,
        *(f"{name} {code}" for name in names for code in codes),
        *(header for name in bare for header in (f"text {name}", f"{name} text", f"translation {name}")),
    ]


_NICKNAMES = {"ja": ("jp", "jpn"), "en": ("eng",), "ko": ("kr",)}


@lru_cache(maxsize=256)
def _in_full(code: str) -> str | None:
    with suppress(ValueError):
        # An empty or unknown code would be filled in as English.
        if code and code != "und" and langcodes.tag_is_valid(code):
            return str(langcodes.Language.get(code).maximize())
    return None
