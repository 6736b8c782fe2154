"""Has a TyranoScript game draw its text with another font."""

import re

from rentl_core.formats.base import Patch, Release, SourceFile
from rentl_core.formats.surroundings import Surroundings, web_name

CONFIG = "data/system/Config.tjs"
_STYLES = "tyrano/css/font.css"
_FAMILY = b"TranslationFont"
_FACES = re.compile(rb"^(\s*;\s*userFace\s*=\s*)", re.MULTILINE)
_NEEDS_THE_GAME = (
    f"patch.font is left out: it takes a TyranoScript game's {CONFIG} and {_STYLES}, with the game's folder as "
    "project.paths.input_path. A KiriKiri patch cannot carry a font."
)
_NOT_IN_KIRIKIRI = (
    "patch.font is left out: a KiriKiri patch cannot carry a font, and the game draws with one that the player has "
    "installed. Remove the setting, and tell players under patch.credits which font to install and choose."
)


def with_font(release: Release, font: SourceFile, game: Surroundings, *, is_kirikiri: bool) -> Patch:
    config, styles = game.read(CONFIG), game.read(_STYLES)
    if not (config and styles and _FACES.search(config.data)):
        return Patch(release.export, warnings=[_NOT_IN_KIRIKIRI if is_kirikiri else _NEEDS_THE_GAME])
    name = web_name(font.name)
    face = b'\n@font-face { font-family: "%b"; src: url("../../data/others/%b"); }\n' % (_FAMILY, name.encode())
    added = [
        SourceFile(f"data/others/{name}", font.data),
        SourceFile(_STYLES, styles.data + face),
        SourceFile(CONFIG, _FACES.sub(rb"\g<1>%b, " % _FAMILY, config.data, count=1)),
    ]
    return Patch([*release.export, *added])
