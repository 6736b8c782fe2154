"""The `data` folder of RPG Maker MV and MZ. The older RPG Makers are in `rgss`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from rentl_core.files.errors import BadFile
from rentl_core.formats.base import Font, Patch, Release, SourceFile
from rentl_core.formats.rpgmaker import patching
from rentl_core.formats.rpgmaker.code import visit_parameters
from rentl_core.formats.rpgmaker.data import JsonFile
from rentl_core.formats.rpgmaker.engines import MV
from rentl_core.formats.rpgmaker.files import visit_files
from rentl_core.formats.rpgmaker.game import MARKUP, Game, Scene
from rentl_core.formats.rpgmaker.options import RpgMakerOptions
from rentl_core.formats.rpgmaker.plugins import PLUGINS_FILE, Plugins, enabled, plugin_list
from rentl_core.formats.surroundings import Surroundings
from rentl_core.formats.walking import Document, Walk, WalkingFormat
from rentl_core.formats.wrapping import TextBox
from rentl_core.markup.base import markup_for

_IN_A_GAME = re.compile(r"(?:.*/)?data/[^/]+\.json|(?:www/)?js/plugins\.js", re.IGNORECASE)
_IN_ITS_DATA_FOLDER = re.compile(r"(?!rentl\.)[^/]+\.json", re.IGNORECASE)
_WEB_FOLDERS = ("www/", "")


class RpgMakerFormat(WalkingFormat):
    name = "rpgmaker"
    suffixes = (".json",)
    Options = RpgMakerOptions
    _surroundings: Surroundings | None = None
    _is_whole_game = False
    _outside_plugins: tuple[str, str] | None = None
    """The name and text of `plugins.js`, for an input that does not hold it."""
    _assets: frozenset[str] = frozenset()

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        """The whole game where a patch may have to change more than its data."""
        for web in _WEB_FOLDERS:
            if (game / web / "data" / "System.json").is_file():
                return game if (game / web / PLUGINS_FILE).is_file() else game / web / "data"
        return game if (game / "System.json").is_file() else None

    @property
    def shares_repeats(self) -> bool:
        return self.options_as(RpgMakerOptions).share_repeats

    def look_around(self, input_path: Path, workspace: Path) -> None:
        self._surroundings = game = Surroundings.of(input_path, workspace)
        self._is_whole_game = any((input_path / web / "data" / "System.json").is_file() for web in _WEB_FOLDERS)
        if plugins := game.find(*(web + PLUGINS_FILE for web in _WEB_FOLDERS)):
            self._outside_plugins = plugins.name, plugins.data.decode("utf-8-sig", "replace")
        folders = [f"{web}{kind}" for web in (*_WEB_FOLDERS, "../") for kind in ("img", "audio", "movies")]
        self._assets = frozenset(name.rpartition(".")[0] for folder in folders for name in game.names_in(folder))

    def claims(self, name: str) -> bool:
        return bool(_IN_A_GAME.fullmatch(name) or (not self._is_whole_game and _IN_ITS_DATA_FOLDER.fullmatch(name)))

    def visit(self, walk: Walk) -> None:
        markup = markup_for(MARKUP, tuple(self.settings.markup_patterns))
        options = self.options_as(RpgMakerOptions)
        game = Game(options, markup, self.source_language, walk.language, MV, is_asset=self._assets.__contains__)
        data = [document for document in walk.documents if not document.name.lower().endswith(".js")]
        own = next((document for document in walk.documents if document not in data), None)
        listing = own or (Document.of_text(walk, *self._outside_plugins) if self._outside_plugins else None)
        switches = [name for name in ("EnableWordWrap", "DisableWordWrap") if any(name in each.text for each in data)]
        game.plugins = _plugins_in(listing, switches) if listing else Plugins()
        visit_files(game, [JsonFile(document) for document in data])
        if listing:
            for plugin, parameters in game.plugins.parameters.items():
                scene = Scene(game, JsonFile(listing), "plugins", f"plugins/{plugin}")
                visit_parameters(scene, plugin, parameters, can_change=listing is own)

    def title(self, files: Sequence[SourceFile]) -> str | None:
        lines = self.read([file for file in files if file.name.lower().endswith("system.json")]).lines
        return next((line.text for line in lines if line.line_id.endswith("/gameTitle")), None)

    def text_boxes(self, files: Sequence[SourceFile], language: str) -> Mapping[str, TextBox]:
        return self._walk(files, language, {}).text_boxes

    def patch(self, release: Release) -> Patch:
        return patching.patch(release, self._surroundings or Surroundings.of(release.input_path, release.folder))

    def fonts(self, release: Release) -> Sequence[Font]:
        return patching.fonts(release, self._surroundings or Surroundings.of(release.input_path, release.folder))


def _plugins_in(document: Document, switches: Sequence[str]) -> Plugins:
    """The file is JavaScript, so one that was edited by hand may be sound and yet no JSON."""
    try:
        return Plugins(dict(enabled(plugin_list(document.text, document.name))), switches)
    except BadFile as error:
        reason = f"Neither its text nor its window sizes could be read, so set the option `width`. {error.problem}"
        document.skip("the whole file", "", reason)
        return Plugins()
