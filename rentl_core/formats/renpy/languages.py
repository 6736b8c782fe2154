"""Ren'Py names a language with any identifier; by custom, its English name."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

import langcodes

_CHINESE = {
    "Hans": ["schinese", "simplified_chinese", "chinese_simplified", "chinese"],
    "Hant": ["tchinese", "traditional_chinese", "chinese_traditional"],
}
_ALSO = {"pt-BR": ["brazilian", "brazilian_portuguese", "ptbr"], "es-419": ["latam"], "ko": ["koreana"]}


def identifiers(codes: Sequence[str], chosen: Mapping[str, str], present: Collection[str]) -> dict[str, str]:
    """For each code: the user's choice, or else the game's own name for that language, or else the customary one."""
    spelt = {name.lower(): name for name in present}
    found = {code: chosen[code] for code in codes if code in chosen}
    # `pt` has the first claim on `portuguese`.
    for code in sorted(set(codes) - set(found), key=lambda code: (len(code), code)):
        free = [name for name in _names(code) if spelt.get(name, name) not in found.values()]
        found[code] = next((spelt[name] for name in free if name in spelt), free[0] if free else _identifier(code))
    return found


def _names(code: str) -> list[str]:
    language = langcodes.get(code)
    bare = langcodes.get(language.language or code)
    if bare.language == "zh":
        return [*_CHINESE.get(language.maximize().script or "", []), _identifier(code)]
    english = _identifier(bare.display_name("en"))
    full = "_".join([english, *code.lower().split("-")[1:]])
    return [full, _identifier(code), *_ALSO.get(code, []), english, _identifier(bare.autonym()), str(bare)]


def _identifier(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub("[^a-z0-9]+", "_", letters.lower()).strip("_")
