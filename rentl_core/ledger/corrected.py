"""Which line each correction is for.

Its file names the line by content, which cannot tell equal lines apart once ids have shifted, or survive a speaker's
renaming. So each run pins a correction to the key of the line that it was found on, and identity carries it from there.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rentl_core.fingerprints import fingerprint
from rentl_core.ledger.identity import is_similar
from rentl_core.ledger.setup import Corrected
from rentl_core.review.corrections import match_corrections
from rentl_core.store.rows import KnownLine
from rentl_core.store.store import Store
from rentl_schemas.knowledge import Correction
from rentl_schemas.lines import Line

_PINS = "correction_pins"


@dataclass
class Placed:
    by_language: dict[str, dict[int, Corrected]] = field(default_factory=dict[str, dict[int, Corrected]])
    orphans: list[Correction] = field(default_factory=list[Correction])
    """Those whose line is not in the script."""
    newly_orphaned: list[Correction] = field(default_factory=list[Correction])
    pins: dict[str, int] = field(default_factory=dict[str, int])
    """Oldest first: where two corrections are for one line, the later wins."""

    def warnings(self, languages: Sequence[str]) -> Iterator[str]:
        if orphans := [each for each in self.orphans if each.language in languages]:
            example = f"such as that for {orphans[0].source!r}"
            yield f"Corrections that match no line: {_by_language(orphans)}, {example}. They are kept."

    def concerns(self, languages: Sequence[str]) -> Iterator[str]:
        if lost := [each for each in self.newly_orphaned if each.language in languages]:
            yield f"Corrections whose line has left the script: {_by_language(lost)}."

    def save_pins(self, store: Store) -> None:
        store.remember(_PINS, json.dumps(self.pins))

    def add(self, correction: Correction, key: int, line: Line, *, changed: bool) -> None:
        self.pins[_name(correction)] = key
        self.by_language.setdefault(correction.language, {})[key] = Corrected(
            text=correction.text,
            source_changed=changed,
            source_replaced=changed and not is_similar(correction.source, line.text, loosely=True),
        )


def place_corrections(
    corrections: Sequence[Correction],
    script: Mapping[int, Line],
    past: Sequence[KnownLine],
    store: Store | None,
    donors: Mapping[int, int],
) -> Placed:
    """`script` is by key, in story order. `past` holds all that those keys have said before."""
    placed = Placed()
    if not corrections:
        return placed
    pins: dict[str, int] = json.loads((store and store.recall(_PINS)) or "{}")
    by_name = {_name(correction): correction for correction in corrections}
    heirs = {(donor, script[key].text): key for key, donor in donors.items()}
    for name, pinned in pins.items():
        if not (correction := by_name.get(name)):
            continue
        key = heirs.get((pinned, correction.source), pinned)
        if key != pinned and is_similar(correction.source, script[pinned].text, loosely=True):
            key = pinned  # It is still in use there.
        if line := script.get(key):
            other_mouth = correction.speaker is not None and correction.speaker != line.speaker
            placed.add(correction, key, line, changed=correction.source != line.text or other_mouth)

    loose = [correction for correction in corrections if _name(correction) not in placed.pins]
    keys, lines = list(script), list(script.values())
    texts: defaultdict[int, set[str]] = defaultdict(set)
    for row in past if loose else ():
        texts[row.key].add(row.text)
    for language in dict.fromkeys(correction.language for correction in loose):
        matches = match_corrections(lines, loose, language, lambda at: texts[keys[at]] - {lines[at].text})
        for at, match in matches.by_index.items():
            # One whose own line was removed must not displace another's from a line with the same words.
            if _name(match.correction) in pins and keys[at] in placed.by_language.get(language, ()):
                placed.orphans.append(match.correction)
            else:
                placed.add(match.correction, keys[at], lines[at], changed=match.source_changed)
        placed.orphans += matches.orphans
    placed.newly_orphaned = [orphan for orphan in placed.orphans if _name(orphan) in pins]
    return placed


def _name(correction: Correction) -> str:
    """All but its text, so that it stays pinned when a person rewords it."""
    return str(fingerprint(correction.model_dump_json(exclude={"text"}, exclude_none=True)))


def _by_language(corrections: Sequence[Correction]) -> str:
    counts = Counter(correction.language for correction in corrections)
    return ", ".join(f"{count:,} in {language}" for language, count in counts.items())
