"""The font that the config gives a language, and the characters that would be boxes on a player's screen."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from rentl_core.errors import ConfigError, some_of
from rentl_core.files.fonts import glyphs_in
from rentl_core.files.limits import read_bytes
from rentl_core.formats.base import Font, SourceFile
from rentl_core.markup.base import markup_for
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_schemas.lines import LineKind

_CHARACTERS_SHOWN = 12


def configured_font(project: Project, language: str) -> SourceFile | None:
    """Blocks."""
    name = project.config.patch.font_for(language)
    if name is None:
        return None
    path = project.resolve(name, "patch.font")
    if not path.is_file():
        raise ConfigError(f"patch.font names {name}, which is not a file.", "Copy the font there.")
    data = read_bytes(path)
    glyphs_in(data, name)  # A game stops at a font that it cannot read.
    return SourceFile(path.name, data)


def boxes(project: Project, language: str, fonts: Sequence[Font], outcomes: Sequence[LineOutcome]) -> str | None:
    """Says which characters of the translations the fonts lack, commonest first. None if there are none."""
    drawn = {kind: {chr(point) for font in fonts if kind in font.kinds for point in font.glyphs} for kind in LineKind}
    patterns = tuple(project.config.project.formats.markup_patterns)
    lacking: Counter[str] = Counter()
    kinds: Counter[LineKind] = Counter()
    for outcome in outcomes:
        line, text = outcome.line, outcome.text
        if text is None or not drawn[line.kind] or drawn[line.kind].issuperset(text):
            continue
        # What the source has too is the game's own affair, and may be drawn with a font that a tag names.
        shown = dict.fromkeys(markup_for(line.markup, patterns).plain(text))
        if missing := [
            each for each in shown if each not in drawn[line.kind] and each not in line.text and _shows(each)
        ]:
            lacking.update(missing)
            kinds[line.kind] += 1
    if not lacking:
        return None
    names = dict.fromkeys(font.name for font in fonts if kinds.keys() & font.kinds)
    spelt = [each if each.isalnum() else f"{each} (U+{ord(each):04X})" for each, _ in lacking.most_common()]
    return (
        f"Players would see boxes in {kinds.total():,} {language} {'line' if kinds.total() == 1 else 'lines'}: "
        f"the font {' and '.join(names)} lacks {some_of(spelt, _CHARACTERS_SHOWN)}. "
        f'Name a font that has them under [patch], as font = {{ {language} = "fonts/….ttf" }}.'
    )


def _shows(character: str) -> bool:
    """Control characters, joiners and variation selectors are never drawn."""
    return unicodedata.category(character) not in ("Cc", "Cf") and not "\ufe00" <= character <= "\ufe0f"
