"""Files whose names differ only by a language's code, such as `en/menu.json` and `de/menu.json`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rentl_core.formats.catalogues import variety

_CODE = re.compile(
    r"(?<![^/_.( -])(?=([a-z]{2}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|419))?|[A-Z]{2}|fil)\)?(?:/|\.\w+\Z))"
)
_AROUND_CODE = re.compile(r"\0/|[ _.(-]*\0\)?")


@dataclass
class Family:
    """A file in the source language, and its translations."""

    source: str
    pattern: str | None = None
    """Its name with a NUL where the code stands. None if it has none."""
    translations: dict[str, str] = field(default_factory=dict[str, str])
    """By `variety`."""

    @property
    def title(self) -> str:
        """Its name without code or ending."""
        stem = _AROUND_CODE.sub("", self.pattern or self.source).rpartition(".")[0]
        return f"{stem}messages" if stem[-1:] in ("", "/") else stem

    def own(self, language: str) -> str | None:
        return self.translations.get(variety(language) or language)

    def name_in(self, language: str) -> str:
        """A name without a code stays, and so the translation takes its source's place."""
        spelt = (
            language.replace("-", "_") if self.source.endswith(".arb") or "_\0" in (self.pattern or "") else language
        )
        return self.own(language) or (self.pattern.replace("\0", spelt) if self.pattern else self.source)


def families(names: Sequence[str], source_language: str) -> tuple[list[Family], list[str]]:
    """Also the files in other languages that have no source. For `und`, English is the source if it is there."""
    by_pattern: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        for pattern, code in _codes_in(name):
            by_pattern[pattern].setdefault(code, name)
    wanted = variety(source_language) or variety("en") or ""
    found: dict[str, Family] = {}
    foreign: set[str] = set()
    for pattern, versions in by_pattern.items():
        alike = (code for code in versions if code.partition("-")[0] == wanted.partition("-")[0])
        code = wanted if wanted in versions else next(alike, None)
        if code is None and source_language == "und" and len(versions) > 1:
            code = next(iter(versions))
        source = versions[code] if code else _AROUND_CODE.sub("", pattern)
        if source in names:
            family = found.setdefault(source, Family(source, pattern))
            family.translations |= {each: name for each, name in versions.items() if each != code}
            family.pattern = pattern if code else family.pattern
        if source in names or len(versions) > 1:
            foreign.update(name for name in versions.values() if name != source)
    placed = {name for family in found.values() for name in family.translations.values()}
    sources = [found.get(name) or Family(name) for name in names if name not in foreign]
    return sources, [name for name in names if name in foreign and name not in placed]


def _codes_in(name: str) -> Iterator[tuple[str, str]]:
    end = 0
    for match in _CODE.finditer(name):
        # In `pt-BR`, `BR` is no code of its own.
        if match.start() >= end and (code := variety(match[1])):
            end = match.end(1)
            yield f"{name[: match.start()]}\0{name[end:]}", code
