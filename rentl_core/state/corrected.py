"""Which line each entry of the corrections file is for.

The file names the line by content, which cannot tell equal lines apart once ids have shifted, or survive a speaker's
renaming. So each run pins an entry to the key of the line that it was found on, and identity carries it from there.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rentl_core.corrections.matching import NAMING, match_corrections
from rentl_core.fingerprints import fingerprint
from rentl_core.state.identity import is_similar
from rentl_core.state.units import LinesByKey
from rentl_core.store.rows import KnownLine
from rentl_core.store.store import Store
from rentl_schemas.review import FiledCorrection

Pins = dict[str, list[int]]
"""From `name_of` an entry to the keys of its lines."""

_ByLanguage = dict[str, dict[int, list[FiledCorrection]]]


@dataclass
class Placed:
    by_language: _ByLanguage = field(default_factory=_ByLanguage)
    """For each line's key, its entries in the order of the file."""
    orphans: list[FiledCorrection] = field(default_factory=list[FiledCorrection])
    """Those whose line is not in the script."""
    newly_orphaned: list[FiledCorrection] = field(default_factory=list[FiledCorrection])
    pins: Pins = field(default_factory=Pins)


def stored_pins(store: Store | None) -> Pins:
    return {name: json.loads(keys) for name, keys in store.correction_pins.all().items()} if store else {}


def save_pins(store: Store, pins: Pins) -> None:
    store.correction_pins.replace_all({name: json.dumps(keys) for name, keys in pins.items()})


def name_of(entry: FiledCorrection) -> str:
    """Only what names the line, so that it stays pinned when a person rewords it."""
    return str(fingerprint(entry.model_dump_json(include=NAMING, exclude_none=True)))


def place_corrections(
    entries: Sequence[FiledCorrection],
    script: LinesByKey,
    past: Callable[[], Sequence[KnownLine]],
    pins: Pins,
    donors: Mapping[int, int],
) -> Placed:
    """`past` gives all that the script's keys have said before."""
    placed = Placed()
    if not entries:
        return placed
    names = list(map(name_of, entries))
    by_name = dict(zip(names, entries, strict=True))
    finder = _Finder(script, past, donors, {entry.source for entry in entries if serves_all_equals(entry)})
    placed.pins = {name: keys for name, entry in by_name.items() if (keys := finder.pinned(entry, pins.get(name, ())))}
    taken = {(by_name[name].language, key) for name, keys in placed.pins.items() for key in keys}
    for name, key in finder.loose({name: entry for name, entry in by_name.items() if name not in placed.pins}):
        # One whose own line was removed must not join another's on a line with the same words.
        if name not in pins or (by_name[name].language, key) not in taken:
            placed.pins.setdefault(name, []).append(key)
    for name, entry in zip(names, entries, strict=True):
        for key in placed.pins.get(name, ()):
            placed.by_language.setdefault(entry.language, {}).setdefault(key, []).append(entry)
        if name not in placed.pins and entry.kind != "comment":
            placed.orphans.append(entry)
            placed.newly_orphaned += [entry] if name in pins else []
    return placed


def serves_all_equals(entry: FiledCorrection) -> bool:
    return entry.line_id is None and entry.occurrence is None


class _Finder:
    def __init__(
        self, script: LinesByKey, past: Callable[[], Sequence[KnownLine]], donors: Mapping[int, int], sources: set[str]
    ) -> None:
        self._script, self._past, self._sources = script, past, sources
        self._heirs = {(donor, script[key].text): key for key, donor in donors.items()}

    def pinned(self, entry: FiledCorrection, pins: Iterable[int]) -> list[int]:
        keys: list[int] = []
        for pinned in pins:
            key = self._heirs.get((pinned, entry.source), pinned)
            if key != pinned and is_similar(entry.source, self._script[pinned].text, loosely=True):
                key = pinned  # It is still in use there.
            keys += [key] if key in self._script else []
        if serves_all_equals(entry) and any(self._script[key].text == entry.source for key in keys):
            keys += self._equals.get((entry.scene or "", entry.speaker or "", entry.source), ())
        return list(dict.fromkeys(keys))

    def loose(self, by_name: Mapping[str, FiledCorrection]) -> list[tuple[str, int]]:
        if not by_name:
            return []
        keys, lines, entries = list(self._script), list(self._script.values()), list(by_name.values())
        names = {id(entry): name for name, entry in by_name.items()}
        texts: defaultdict[int, set[str]] = defaultdict(set)
        for row in self._past():
            texts[row.key].add(row.text)
        found: list[tuple[str, int]] = []
        for language in dict.fromkeys(entry.language for entry in entries):
            matches = match_corrections(lines, entries, language, lambda at: texts[keys[at]] - {lines[at].text})
            found += ((names[id(match.correction)], keys[at]) for at, match in matches.by_index.items())
            found += ((names[id(rival)], keys[at]) for rival, at in matches.rivals)
        return found

    @cached_property
    def _equals(self) -> dict[tuple[str, str, str], list[int]]:
        equals: dict[tuple[str, str, str], list[int]] = {}
        for key, line in self._script.saying(self._sources):
            equals.setdefault((line.scene_id or "", line.speaker or "", line.text), []).append(key)
        return equals
