"""The names that the engine gives lines of dialogue: the label, a hash of the statements, and a number for a repeat."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from rentl_core.formats.renpy.outline import Said


class Labelled(NamedTuple):
    said: Said
    label: str | None
    is_compiled: bool


def _spelt(said: Said, text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace("\n", "\\n").replace('"', '\\"')
    return said.head + '"' + re.sub("(?<= ) ", r"\\ ", escaped) + '"' + said.tail


def _usual(said: Said) -> tuple[str, ...]:
    return *said.lead, _spelt(said, said.text)


def _in_8_0(said: Said) -> tuple[str, ...]:
    return *said.lead, _spelt(said, said.text if said.text_in_8_0 is None else said.text_in_8_0)


def _from_8_6(said: Said) -> tuple[str, ...]:
    return (_spelt(said, said.text),)


def identify(lines: Sequence[Labelled], known: Callable[[], Container[str]]) -> list[tuple[str, ...]]:
    """The ids of each line, given in the engine's order.

    Engines differ in what they hash, and a source does not say which is its own. The ids that the game is `known` to
    use decide. Where they cannot tell 8.0 from the usual, a line has both ids, and its translation is written twice.
    """
    usual = _identify(lines, _usual)
    sources = [line.said for line in lines if not line.is_compiled]
    older = _identify(lines, _in_8_0) if any(said.text_in_8_0 is not None for said in sources) else usual
    newer = _identify(lines, _from_8_6) if any(said.lead for said in sources) else usual
    if usual == older == newer:
        return [(each,) for each in usual]
    evidence = known()
    for_usual, for_older, for_newer = (sum(each in evidence for each in ids) for ids in (usual, older, newer))
    if for_older == for_usual >= for_newer:
        taken = set(usual)
        return [(first,) if second in taken else (first, second) for first, second in zip(usual, older, strict=True)]
    _, ids = max((for_usual, usual), (for_older, older), (for_newer, newer), key=lambda pair: pair[0])
    return [(each,) for each in ids]


def _identify(lines: Sequence[Labelled], hashed: Callable[[Said], tuple[str, ...]]) -> list[str]:
    ids: list[str] = []
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for said, label, is_compiled in lines:
        free = said.identifier or ""
        if not is_compiled:  # A line that states its id uses up a number all the same.
            code = "".join(f"{statement}\r\n" for statement in hashed(said)).encode(errors="surrogatepass")
            digest = hashlib.md5(code, usedforsecurity=False).hexdigest()[:8]
            base = f"{label}_{digest}" if label else digest
            while (free := f"{base}_{repeats[base]}" if repeats[base] else base) in taken:
                repeats[base] += 1
        ids.append(said.identifier or free)
        taken.update((free, ids[-1]))
    return ids
