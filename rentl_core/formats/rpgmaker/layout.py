"""The engine never wraps text, so writers break rows by hand. This undoes their breaks, and measures its codes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rentl_core.formats.prose import ends_sentence, joiner
from rentl_core.formats.wrapping import Wrapper, cells_of

# Fixed, not the window's width: changing that option must not change what is translated.
_FULL_ROW_CELLS = 24
_OWN_ROW = re.compile(r"[\s]*(?:[-*•・●○■□◆◇★☆※→▶「『【]|[0-9０-９]{1,2}[.)．）:：](?![0-9])|[^\s:：]{1,16}[:：])")
_RUNS_ON = re.compile(r"[,、，はがをにへとでものてやし]$")
# What the game will put in is unknown, so these are typical sizes. An icon is 32 pixels and a margin.
_FILLED_IN_CELLS = {"V": 4, "N": 8, "P": 8, "G": 2, "I": 3}
_FILLED_IN = re.compile(r"\\(G|[VNPI](?=\[))(?:\[([0-9]{1,5})\])?", re.IGNORECASE)


@dataclass(frozen=True)
class Ruler(Wrapper):
    actor_names: Mapping[int, str]

    def filled_in(self, code: str) -> int:
        if not (found := _FILLED_IN.match(code)):
            return 0
        name = self.actor_names.get(int(found[2])) if found[2] and found[1] in "Nn" else None
        return cells_of(name) if name else _FILLED_IN_CELLS[found[1].upper()]

    def unwrap(self, rows: Sequence[str]) -> str:
        """Joins rows that were broken only to fit. A break that seems meant stays, as a newline."""
        text = rows[0]
        for row, following in pairwise(rows):
            before, after = self.markup.plain(row), self.markup.plain(following)
            if _is_meant(before, after):
                text += "\n" + following
            else:
                # Japanese indents the rows of a quotation.
                text += joiner(before, after.lstrip("\u3000")) + following.lstrip("\u3000")
        return text


def _is_meant(before: str, after: str) -> bool:
    before = before.strip()
    if not before or not after.strip() or before[-1] in ":：" or _OWN_ROW.match(after) or after.startswith("  "):
        return True
    if _RUNS_ON.search(before) or (after.lstrip()[0].islower() and not ends_sentence(before)):
        return False
    return cells_of(before) < _FULL_ROW_CELLS
