"""KAG's message window. The engine breaks a row at any character, so Latin words would be cut."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rentl_core.formats.ks.pieces import Piece
from rentl_core.formats.surroundings import pixels
from rentl_core.formats.wrapping import Wrapper

_STOCK = {"mw": 608, "marginL": 8, "marginR": 8, "defaultFontSize": 24, "marginRCh": 2}
_SET_BY_TAGS = {
    "position": {"width": "mw", "marginl": "marginL", "marginr": "marginR"},
    "deffont": {"size": "defaultFontSize"},
}
_SETTING = re.compile(r"^;(\w+)\s*=([^;\r\n]*);", re.MULTILINE)
_PRINTED_CELLS = 8
_FEWEST_CELLS = 20


@dataclass(frozen=True)
class KagWrapper(Wrapper):
    printing_tags: frozenset[str]

    def filled_in(self, code: str) -> int:
        return _PRINTED_CELLS if re.split(r"[\s\]]", code[1:].lstrip())[0].lower() in self.printing_tags else 0


def window_cells(config: str, pieces: Iterable[Piece]) -> int:
    """From `Config.tjs` and the scenario's tags. Of several windows, the narrowest that could hold dialogue."""
    configured = _sizes(dict(_SETTING.findall(config)), {key: key for key in _STOCK})
    sizes: dict[str, float] = _STOCK | configured
    windows: list[dict[str, float]] = []
    fonts: list[float] = []
    for piece in pieces:
        if piece.tag in _SET_BY_TAGS:
            given = {attribute.name: attribute.spelling.strip("\"'") for attribute in piece.attributes}
            found = _sizes(given, _SET_BY_TAGS[piece.tag])
            fonts += [found["defaultFontSize"]] if "defaultFontSize" in found else []
            windows += [found] if "mw" in found and given.get("layer", "message0") in ("message", "message0") else []
    sizes["defaultFontSize"] = max(fonts, key=fonts.count, default=sizes["defaultFontSize"])
    widths = [cells for window in windows if (cells := _cells(sizes | window)) >= _FEWEST_CELLS]
    return min(widths, default=max(_cells(sizes), _FEWEST_CELLS))


def _sizes(given: Mapping[str, str], names: Mapping[str, str]) -> dict[str, float]:
    return {key: size for name, key in names.items() if (size := pixels(given.get(name))) is not None}


def _cells(sizes: Mapping[str, float]) -> int:
    font = max(sizes["defaultFontSize"], 1)
    return int((sizes["mw"] - sizes["marginL"] - sizes["marginR"] - sizes["marginRCh"] * font) / (font / 2))
