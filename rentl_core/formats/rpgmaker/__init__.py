"""The `data` folder of RPG Maker MV and MZ."""

import re
from pathlib import Path

from rentl_core.formats.rpgmaker.database import RECORD_FIELDS, learn_actors, visit_records, visit_system
from rentl_core.formats.rpgmaker.events import follow_renamed_actors, visit_common_events, visit_map, visit_troops
from rentl_core.formats.rpgmaker.game import Game, RpgMakerOptions
from rentl_core.formats.walking import Document, Walk, WalkingFormat
from rentl_core.markup.base import markup_for

_DATA_FILE = re.compile(r"(?:(?:.*/)?data/)?[^/]+\.json", re.IGNORECASE)
_WITHOUT_TEXT = ("mapinfos", "tilesets", "animations", "package")
# The database comes first, since events refer to its actors, and System before it: it tells MV from MZ.
_ORDER = ("system", *RECORD_FIELDS, "map", "commonevents", "troops")


class RpgMakerFormat(WalkingFormat):
    name = "rpgmaker"
    suffixes = (".json",)
    Options = RpgMakerOptions

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        folders = (game / "www" / "data", game / "data", game)
        return next((folder for folder in folders if (folder / "System.json").is_file()), None)

    def claims(self, name: str) -> bool:
        return _DATA_FILE.fullmatch(name) is not None

    def visit(self, walk: Walk) -> None:
        markup = markup_for("rpgmaker", tuple(self.settings.markup_patterns))
        game = Game(self.options_as(RpgMakerOptions), markup, self.source_language, walk.language)
        for document in walk.documents:
            if _kind(document) not in (*_ORDER, *_WITHOUT_TEXT):
                document.skip("the whole file", "", "It is not one of RPG Maker's own files, and is copied as it is.")
        known = [document for document in walk.documents if _kind(document) in _ORDER]
        for document in sorted(known, key=lambda document: _ORDER.index(_kind(document))):
            _visit_file(game, document, _kind(document))
        follow_renamed_actors(game)


def _kind(document: Document) -> str:
    stem = document.name.rpartition("/")[2].lower().removesuffix(".json")
    return "map" if re.fullmatch(r"map[0-9]+", stem) else stem


def _visit_file(game: Game, document: Document, kind: str) -> None:
    if (root := document.json()) is None:
        return
    if not (root.is_object if kind in ("system", "map") else root.is_array):
        document.complain(root.start, "RPG Maker does not write this file in this shape. Take it from the game again.")
        return
    stem = document.name[: -len(".json")]
    if kind == "actors":
        learn_actors(game, document, root)
    if kind in RECORD_FIELDS:
        visit_records(game, document, stem, root, kind)
    else:
        visits = {"system": visit_system, "map": visit_map, "commonevents": visit_common_events, "troops": visit_troops}
        visits[kind](game, document, stem, root)
