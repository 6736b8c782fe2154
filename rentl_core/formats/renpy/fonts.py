"""Which fonts a game draws a language's text with, as far as its scripts tell without being run."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from rentl_core.files.errors import BadFile
from rentl_core.files.fonts import glyphs_in
from rentl_core.files.limits import read_bytes
from rentl_core.formats.base import Font
from rentl_core.formats.renpy import default_font
from rentl_core.formats.renpy.archives import read_members
from rentl_core.formats.renpy.game import Game
from rentl_core.formats.renpy.outline import Code
from rentl_core.formats.renpy.pickles import Unreadable
from rentl_core.formats.renpy.sources import SourceReader
from rentl_schemas.lines import LineKind

_ANY_TEXT = ("gui.text_font", "style.default.font")
# For each kind of line, the settings that decide its font, the most particular first.
_SETTINGS = {
    LineKind.DIALOGUE: ("style.say_dialogue.font", "gui.dialogue_text_font", *_ANY_TEXT),
    LineKind.CHOICE: ("style.choice_button_text.font", "gui.choice_button_text_font", *_ANY_TEXT),
    LineKind.NAME: ("style.say_label.font", "gui.name_text_font", *_ANY_TEXT),
    LineKind.INTERFACE: ("gui.interface_text_font", *_ANY_TEXT),
}
_ASSIGNMENT = re.compile(r"(?:define\s+(?:-?[0-9]+\s+)?|default\s+|\$\s*)?((?:[\w.]+\s*=(?!=)\s*)+)(.+)", re.DOTALL)
_LITERAL = re.compile(r"""(?:gui\.preference\(\s*["']\w+["']\s*,\s*)?u?["']([^"']+)["']\s*\)?""")
_FONT_FILE = re.compile(r"""(?:["']|\{font=)([^"'{}\n]+\.(?:ttf|otf|ttc|woff2?))(?=["'}])""", re.IGNORECASE)


def fonts_of(game: Game, language: str, folder: Path) -> Iterator[Font]:
    """`folder` is the one named `game`. A font that code computes, or that is not found, is left out."""
    own = _code_for(game, language)
    if any(
        "font_replacement_map" in each.statement.code or "font_name_map" in each.statement.code
        for each in (*game.story.code, *own)
    ):
        return
    usual = _settings((each for each in game.story.code if not each.language), {})
    in_language = _settings(own, usual)
    kinds: dict[str, list[LineKind]] = {}
    for kind, settings in _SETTINGS.items():
        values = (layer[name] for layer in (in_language, usual) for name in settings if name in layer)
        if name := next(values, default_font.NAME):
            kinds.setdefault(name, []).append(kind)
    for name, used_for in kinds.items():
        if glyphs := _glyphs(name, language, folder):
            yield Font(name, glyphs, tuple(used_for))


def named_in_code(game: Game) -> list[str]:
    """The game's own font files. A language's button keeps its font, since it shows that language's letters."""
    code = (each.statement.code for each in game.story.code if "Language(" not in each.statement.code)
    texts = (*code, *(speech.unit.source for speech in game.speeches if "{font=" in speech.unit.source))
    return sorted({name for text in texts for name in _FONT_FILE.findall(text)} - {default_font.NAME})


def _code_for(game: Game, language: str) -> list[Code]:
    files = game.folders[language].files if language in game.folders else []
    parts = [part for file in files for part in SourceReader().outline(file.name, file.blocks)]
    code = [*game.story.code, *game.shipped(language).code, *(part for part in parts if isinstance(part, Code))]
    return [each for each in code if each.language == language]


def _settings(code: Iterable[Code], earlier: dict[str, str | None]) -> dict[str, str | None]:
    """From each variable that is given a font, to its file; None where that is not plain to see."""
    settings: dict[str, str | None] = {}
    for each in code:
        if re.search(r"font|\.[ot]t[fc]", each.statement.code, re.IGNORECASE) and (
            match := _ASSIGNMENT.match(each.statement.code)
        ):
            literal = _LITERAL.fullmatch(match[2])
            value = literal[1] if literal else settings.get(match[2], earlier.get(match[2]))
            settings.update(dict.fromkeys(re.findall(r"[\w.]+", match[1]), value) if match[2] != "None" else {})
    return settings


def _glyphs(name: str, language: str, folder: Path) -> frozenset[int] | None:
    number, _, file = name.rpartition("@")  # As in "1@family.ttc".
    places = [f"{start}{inner}{file}" for inner in ("", "fonts/") for start in (f"tl/{language}/", "")]
    with suppress(BadFile, OSError, ValueError):
        if data := _first_of(places, folder):
            return glyphs_in(data, name, int(number or 0))
    return default_font.GLYPHS if name == default_font.NAME else None


def _first_of(names: list[str], folder: Path) -> bytes | None:
    wanted = {name.lower() for name in names}
    archived: dict[str, bytes] = {}
    for archive in sorted(path for path in folder.glob("*.rpa") if path.is_file()):
        with archive.open("rb") as file, suppress(Unreadable):
            members = read_members(file, lambda member: member.lower() in wanted)
            archived |= {member.lower(): data for member, data in members.items()}
    for name in names:
        if ".." not in name.split("/") and not Path(name).anchor and (folder / name).is_file():
            return read_bytes(folder / name)
        if name.lower() in archived:
            return archived[name.lower()]
    return None
