"""The `.ks` scenario files of KiriKiri (KAG) and TyranoScript."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from rentl_core.formats.ks.flavours import Kag, Tyrano, recognise
from rentl_core.formats.ks.game import Game
from rentl_core.formats.ks.pieces import split
from rentl_core.formats.ks.scenario import Scenario
from rentl_core.formats.walking import Walk, WalkingFormat
from rentl_schemas.base import Settings
from rentl_schemas.config.project import Pattern

_KAG_SPEAKERS = (
    # KAGEX writes 【id/shown name】.
    r"^\s*【(?:[^【】/]*/)?(?P<name>[^【】/]+)】(?=\s*(?:$|[「『（(\"“\\]|\[))",
    r"^\s*[@\[]【(?P<name>[^【】]+)】",
    r"""[@\[](?:name|nm)\s+(?:text|t|n|name)\s*=\s*(["'])?(?P<name>(?(1)(?:`.|(?!\1).)*|[^\]\s]+))""",
)


def _names_a_speaker(pattern: str) -> str:
    if "name" not in re.compile(pattern).groupindex:
        raise ValueError(f"{pattern!r} needs a group (?P<name>...) around the speaker's name")
    return pattern


class KsOptions(Settings):
    flavour: Literal["kag", "tyrano"] | None = None
    """The engine, where it is not recognised."""
    speaker_patterns: list[Annotated[Pattern, AfterValidator(_names_a_speaker)]] | None = None
    """Regular expressions that find a speaker in a row, in a group called `name`. They replace KAG's defaults."""
    text_attributes: list[Annotated[str, StringConstraints(pattern=r"^\S+\.[^\s.]+$")]] = []
    """Further attributes to translate, as `tag.attribute`."""


class KsFormat(WalkingFormat):
    name = "ks"
    suffixes = (".ks",)
    Options = KsOptions

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        if game.is_file():
            return game if game.suffix.lower() == ".ks" else None
        folders = {path.parent for path in game.rglob("*.[kK][sS]")}
        # The engine's own menus and plugins lie outside the scenario folder.
        scenarios = [folder for folder in folders if folder.name.lower() == "scenario"]
        if scenarios:
            return min(scenarios, key=lambda folder: (len(folder.parts), folder))
        return Path(os.path.commonpath(list(folders))) if folders else None

    def visit(self, walk: Walk) -> None:
        options = self.options_as(KsOptions)
        named = options.flavour or recognise(document.text for document in walk.documents)
        flavour = Tyrano() if named == "tyrano" else Kag()
        patterns = options.speaker_patterns
        if patterns is None:
            patterns = _KAG_SPEAKERS if named == "kag" else ()
        speakers = [re.compile(pattern) for pattern in patterns]
        files = [(document, split(document.text, flavour, speakers)) for document in walk.documents]
        game = Game(flavour, self.source_language, walk.language, {name.lower() for name in options.text_attributes})
        for _, pieces in files:
            game.learn(pieces)
        for document, pieces in files:
            Scenario(game, document).visit(pieces)
