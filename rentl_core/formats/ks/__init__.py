"""The `.ks` scenario files of KiriKiri (KAG) and TyranoScript."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from rentl_core.files.decoding import Decoded
from rentl_core.files.limits import read_bytes
from rentl_core.files.splicing import splice
from rentl_core.formats.base import Patch, Release, SourceFile
from rentl_core.formats.ks.flavours import Kag, Tyrano, recognise
from rentl_core.formats.ks.game import Game
from rentl_core.formats.ks.patching import CONFIG, with_font
from rentl_core.formats.ks.pieces import split
from rentl_core.formats.ks.scenario import Scenario
from rentl_core.formats.ks.scrambling import unscrambled
from rentl_core.formats.ks.window import window_cells
from rentl_core.formats.prose import is_chinese_or_japanese
from rentl_core.formats.searching import files_under
from rentl_core.formats.surroundings import Surroundings
from rentl_core.formats.walking import Document, Walk, WalkingFormat
from rentl_core.formats.wrapping import TextBox
from rentl_schemas.base import Settings
from rentl_schemas.config.project import Pattern

_UTF16_OR_SCRAMBLED = (b"\xff\xfe", b"\xfe\xff", b"\xfe\xfe")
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
    width: int | None = Field(default=None, ge=4)
    """KAG: half-width cells in a row. By default from `Config.tjs` and the scenario's `[position]` tags."""
    wrap: bool = True
    """KAG: turn off if the game's own message layer breaks rows between words."""


class KsFormat(WalkingFormat):
    name = "ks"
    suffixes = (".ks",)
    Options = KsOptions
    _config = ""
    _parser: SourceFile | None = None
    _surroundings: Surroundings | None = None

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        if game.is_file():
            return game if game.suffix.lower() == ".ks" else None
        if (game / CONFIG).is_file():
            return game
        folders = {path.parent for path in game.rglob("*.[kK][sS]")}
        # The engine's own menus and plugins lie outside the scenario folder.
        scenarios = [folder for folder in folders if folder.name.lower() == "scenario"]
        if scenarios:
            return min(scenarios, key=lambda folder: (len(folder.parts), folder))
        return Path(os.path.commonpath(list(folders))) if folders else None

    @classmethod
    def advice(cls, input_path: Path) -> str | None:
        for path in files_under(input_path, cls.suffixes):
            data = read_bytes(path)
            if not data.startswith(_UTF16_OR_SCRAMBLED) and data.decode(errors="ignore").encode() != data:
                return (
                    "The scenario files are not in Unicode, and Shift-JIS has no é, ß or Hangul. KiriKiri also reads "
                    'UTF-16: for such a language, set output_encoding = "utf-16" under [project.formats].'
                )
        return None

    def look_around(self, input_path: Path, workspace: Path) -> None:
        self._surroundings = game = Surroundings.of(input_path, workspace)
        self._parser = game.find("tyrano/plugins/kag/kag.parser.js")
        if config := game.find(CONFIG, "system/Config.tjs"):
            # Only its ASCII is wanted, so it need not be decoded.
            self._config = unscrambled(config.data, config.name).replace(b"\0", b"").decode("ascii", "replace")

    def decoded(self, file: SourceFile) -> Decoded:
        return replace(super().decoded(replace(file, data=unscrambled(file.data, file.name))), data=file.data)

    def encoded(self, document: Document) -> bytes:
        """KiriKiri reads a file without a BOM in the game's code page, so an ASCII file must not turn into UTF-8."""
        if document.decoded.data.isascii() and not self.settings.output_encoding and self._is_not_utf8(document.walk):
            text = splice(document.text, document.replacements)
            return document.decoded.encode(text, None if text.isascii() else "utf-16")
        return super().encoded(document)

    def text_boxes(self, files: Sequence[SourceFile], language: str) -> Mapping[str, TextBox]:
        return self._walk(files, language, {}).text_boxes

    def patch(self, release: Release) -> Patch:
        if release.font and self._surroundings:
            return with_font(release, release.font, self._surroundings, is_kirikiri=self._is_kirikiri())
        return super().patch(release)

    def _is_not_utf8(self, walk: Walk) -> bool:
        others = {each.decoded.encoding for each in walk.documents if not each.decoded.data.isascii()}
        return "utf-8" not in others and (self._is_kirikiri() or bool(others))

    def _is_kirikiri(self) -> bool:
        return self.options_as(KsOptions).flavour == "kag" or "MessageLayer_config" in self._config

    def _has_escapes(self) -> bool:
        """TyranoScript has backslash escapes from V515, whose parser is the first to know this setting."""
        return self._parser is not None and b"KeepSpaceInParameterValue" in self._parser.data

    def visit(self, walk: Walk) -> None:
        options = self.options_as(KsOptions)
        named = options.flavour or recognise(document.text for document in walk.documents)
        flavour = Tyrano(has_escapes=self._has_escapes()) if named == "tyrano" else Kag()
        patterns = options.speaker_patterns
        if patterns is None:
            patterns = _KAG_SPEAKERS if named == "kag" else ()
        speakers = [re.compile(pattern) for pattern in patterns]
        files = [(document, split(document.text, flavour, speakers)) for document in walk.documents]
        game = Game(flavour, self.source_language, walk.language, {name.lower() for name in options.text_attributes})
        for _, pieces in files:
            game.learn(pieces)
        if named == "kag" and options.wrap and walk.language and not is_chinese_or_japanese(walk.language):
            game.width = options.width or window_cells(self._config, (each for _, pieces in files for each in pieces))
        for document, pieces in files:
            Scenario(game, document).visit(pieces)
