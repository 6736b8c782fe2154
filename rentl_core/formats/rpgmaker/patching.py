"""What a player's copy of an MV or MZ game needs besides its text: the locale, the window's title and a font."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.files.fonts import glyphs_in
from rentl_core.files.splicing import splice
from rentl_core.formats.base import Font, Patch, Release, SourceFile
from rentl_core.formats.json_spans import Node, literal, parse
from rentl_core.formats.rpgmaker.plugins import PLUGINS_FILE, Plugins, enabled, plugin_list
from rentl_core.formats.surroundings import Surroundings, web_name

_STYLES = "fonts/gamefont.css"
_GAME_FONT = re.compile(r"""@font-face\s*\{(?=[^}]*GameFont)[^}]*?url\(\s*["']?([^"')]+)[^}]*\}""")
_TITLE = re.compile(rb"(?<=<title>)[^<]*")
_FONT_PLUGIN = "TranslationFont"
_FONT_PLUGIN_CODE = b"""\
// Draws every window with the font of fonts/gamefont.css, whatever the locale and other plugins choose.
Window_Base.prototype.standardFontFace =
Window_Message.prototype.standardFontFace =
Game_System.prototype.getMessageFontName = function() { return "GameFont"; };
"""


class _Game:
    def __init__(self, release: Release, surroundings: Surroundings) -> None:
        self.files = {file.name: file for file in release.export}
        self._surroundings = surroundings
        systems = (name for name in self.files if name.lower().rpartition("/")[2] == "system.json")
        self.system = min(systems, key=len, default="")
        self.is_whole = self.system.lower().endswith("data/system.json")
        self.web = self.system[: -len("data/System.json")] if self.is_whole else "../"
        """The folder of `index.html`, from the input's."""

    def read(self, name: str) -> SourceFile | None:
        return self.files.get(name) or self._surroundings.read(name)

    def text(self, name: str) -> str:
        return decode(file.data, name).text if (file := self.read(name)) else ""

    def json(self, name: str) -> Node:
        return parse(self.text(name) or "null", name)

    def add(self, name: str, data: bytes) -> None:
        self.files[name] = SourceFile(name, data)

    def change(self, name: str, start: int, end: int, text: str) -> None:
        if file := self.read(name):
            decoded = decode(file.data, name)
            self.add(name, decoded.encode(splice(decoded.text, [(start, end, text)])))

    def change_string(self, name: str, path: tuple[str, ...], text: str) -> None:
        if (node := self.json(name).at(*path)).text:
            self.change(name, node.start, node.end, literal(text, ascii_only=not text.isascii()))

    @property
    def is_mz(self) -> bool:
        return self.json(self.system).at("advanced").is_object

    def uses_game_font(self, language: str) -> bool:
        """MV turns to system fonts for Chinese and Korean, and plugins may name others."""
        plugins = Plugins()
        with suppress(BadFile):
            plugins = Plugins(dict(enabled(plugin_list(self.text(self.web + PLUGINS_FILE), PLUGINS_FILE))))
        return plugins.font_families(language).startswith("GameFont")

    @property
    def can_take_font(self) -> bool:
        return self.is_whole and (self.is_mz or _GAME_FONT.search(self.text(self.web + _STYLES)) is not None)


def patch(release: Release, surroundings: Surroundings) -> Patch:
    game = _Game(release, surroundings)
    warnings: list[str] = []
    game.change_string(game.system, ("locale",), _locale(release.language))
    if game.is_whole:
        _set_title(game, release)
    if release.font and game.can_take_font:
        _install_font(game, release.font, release.language)
    elif release.font:
        warnings.append(
            "patch.font is left out: project.paths.input_path must be the game's folder, with its data/ and fonts/."
        )
    folder = game.web.partition("/")[0] or "data"
    place = f'the game\'s folder, which holds the folder "{folder}"' if game.is_whole else 'the game\'s folder "data"'
    return Patch(list(game.files.values()), warnings=warnings, place=place)


def fonts(release: Release, surroundings: Surroundings) -> list[Font]:
    game = _Game(release, surroundings)
    # A font that rentl cannot read, such as a WOFF2, is as good as unknown.
    with suppress(BadFile):
        used = [release.font] if release.font and game.can_take_font else _own_fonts(game, release.language)
        return [Font(file.name.rpartition("/")[2], glyphs_in(file.data, file.name)) for file in used if file]
    return []


def _own_fonts(game: _Game, language: str) -> Iterator[SourceFile | None]:
    if game.is_mz:
        yield game.read(f"{game.web}fonts/{game.json(game.system).at('advanced', 'mainFontFilename').text}")
    elif game.uses_game_font(language) and (face := _GAME_FONT.search(game.text(game.web + _STYLES))):
        yield game.read(f"{game.web}fonts/{unquote(face[1])}")


def _locale(language: str) -> str:
    import langcodes  # Slow to import.

    likely = langcodes.get(language).maximize()
    return "_".join(filter(None, (langcodes.get(language).language, likely.territory)))


def _set_title(game: _Game, release: Release) -> None:
    """The engine takes its title from System.json, but shows these two until that has loaded."""
    title = game.json(game.system).at("gameTitle").text
    source = next(file for file in release.sources if file.name == game.system)
    if title == parse(decode(source.data, source.name).text, source.name).at("gameTitle").text:
        return
    if page := game.read(game.web + "index.html"):
        spelt = html.escape(title).encode("ascii", "xmlcharrefreplace")
        game.add(page.name, _TITLE.sub(lambda _: spelt, page.data, count=1))
    for name in dict.fromkeys(("package.json", game.web + "package.json")):
        with suppress(BadFile):  # NW.js takes more than JSON.
            game.change_string(name, ("window", "title"), title)


def _install_font(game: _Game, font: SourceFile, language: str) -> None:
    name = web_name(font.name)
    game.add(f"{game.web}fonts/{name}", font.data)
    if game.is_mz:
        node = game.json(game.system).at("advanced", "mainFontFilename")
        if isinstance(node.value, str):
            game.change(game.system, node.start, node.end, literal(name))
        return
    face = _GAME_FONT.search(game.text(game.web + _STYLES))
    assert face is not None
    game.change(game.web + _STYLES, *face.span(), f'@font-face {{ font-family: GameFont; src: url("{name}"); }}')
    listing = game.web + PLUGINS_FILE
    if not game.uses_game_font(language) and (text := game.text(listing)):
        entry = json.dumps({"name": _FONT_PLUGIN, "status": True, "description": "", "parameters": {}})
        end = len(text[: text.rfind("]")].rstrip())
        game.change(listing, end, end, ("\n" if text[end - 1] in "[," else ",\n") + entry)
        game.add(f"{game.web}js/plugins/{_FONT_PLUGIN}.js", _FONT_PLUGIN_CODE)
