"""The players' patch: a language's folder, and a script that switches to it."""

from collections.abc import Iterator
from pathlib import Path

import jinja2
import langcodes
from babel import Locale, UnknownLocaleError

from rentl_core.errors import ExportError
from rentl_core.files.fonts import glyphs_in
from rentl_core.formats.base import Patch, Release, SourceFile
from rentl_core.formats.renpy import default_font
from rentl_core.formats.renpy.catalogue import Catalogue
from rentl_core.formats.renpy.folders import OVERRIDES, OWN_FOLDER, START_UP, WRITTEN_BY_RENTL
from rentl_core.formats.renpy.fonts import named_in_code
from rentl_core.formats.renpy.syntax import quote
from rentl_core.formats.renpy.writing import Writing
from rentl_core.formats.surroundings import web_name

_TEMPLATE = Path(__file__).with_name("start_up.rpy.jinja")
_PLACES = {
    "game/tl/": 'the game\'s main folder, which holds the folder "game"',
    "tl/": 'the folder "game", inside the game\'s main folder',
    "": 'the folder "game/tl" of the game',
}


def make_patch(catalogue: Catalogue, release: Release, source_language: str) -> Patch:
    writing = Writing(catalogue, release.language, {})
    language, parent = writing.language, writing.folder.parent
    if parent is None and writing.folder.language != language:
        raise ExportError(
            f"The input is the folder of another language, {writing.folder.language}, which a patch would overwrite.",
            "Set project.paths.input_path to the folder named game.",
            code="validation_error",
        )
    font = release.font and SourceFile(f"{OWN_FOLDER}/{web_name(release.font.name)}", release.font.data)
    start_up = SourceFile(START_UP, _start_up(catalogue, release.language, source_language, font).encode("utf-8-sig"))
    added = [SourceFile(writing.name_for(file.name), file.data) for file in (start_up, font) if file]
    return Patch(
        files=[*release.export, *added],
        needed=frozenset([*(file.name for file in added), *_from_an_earlier_export(catalogue, release, writing)]),
        place=_PLACES[parent] if parent is not None else f'the folder "game/tl/{language}" of the game',
        for_players=[
            'On macOS, "game" is inside the app, under Contents/Resources/autorun.',
            "The game then starts in the new language. To switch, use the buttons at the top right of the main menu "
            "or the preferences.",
        ],
        removal=[_removal(catalogue, release, language)],
    )


def _start_up(catalogue: Catalogue, code: str, source_language: str, font: SourceFile | None) -> str:
    language = catalogue.identifiers[code]
    template = jinja2.Template(_TEMPLATE.read_text(encoding="utf-8"), trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        language=language,
        name=_button(code, glyphs_in(font.data, font.name) if font else default_font.GLYPHS),
        source_name=_button(source_language, default_font.GLYPHS),
        font=font and quote(f"tl/{language}/{font.name}", dialogue=False),
        replaced=[quote(name, dialogue=False) for name in named_in_code(catalogue.game)] if font else [],
        is_right_to_left=_is_right_to_left(code),
    )


def _button(code: str, glyphs: frozenset[int]) -> str:
    """The language's own name for itself, if the font can draw that."""
    language = langcodes.get(code)
    own = language.autonym()
    name = own[:1].upper() + own[1:] if glyphs.issuperset(map(ord, own)) else language.display_name("en")
    return quote(name, dialogue=False)


def _is_right_to_left(code: str) -> bool:
    try:
        return Locale.parse(code, sep="-").text_direction == "rtl"
    except (UnknownLocaleError, ValueError):
        return False


def _from_an_earlier_export(catalogue: Catalogue, release: Release, writing: Writing) -> Iterator[str]:
    """Files that the input may hold only because an export was copied into it. Players have none of them."""
    yield writing.name_for(OVERRIDES)
    folder = catalogue.own.get(release.language)
    for file in folder.files if folder else ():
        lines = (catalogue.line_of(writing.folder, unit) for block in file.blocks for unit in block.units)
        if WRITTEN_BY_RENTL in file.decoded.text or not release.supplied.isdisjoint(lines):
            yield file.name


def _removal(catalogue: Catalogue, release: Release, language: str) -> str:
    own = catalogue.own.get(release.language)
    if own and not all(file.decoded.text.startswith(WRITTEN_BY_RENTL) for file in own.files):
        return f'Delete the folder "game/tl/{language}", and install the game again if it came with one.'
    inner = f"{language}/{OWN_FOLDER}" if catalogue.game.shipped(language).has_files else language
    return f'Delete the folder "game/tl/{inner}".'
