"""Characters' names. The engines also look pictures and voices up by them, so not every name may change."""

import re
from dataclasses import dataclass

from rentl_core.formats.ks.flavours import NO_BREAK_SPACE, Tyrano, full_width, not_evaluated
from rentl_core.formats.ks.game import KEYED_BY_SPEAKER, Game
from rentl_core.formats.ks.macros import SPEAKER_ATTRIBUTES
from rentl_core.formats.ks.pieces import Attribute, Piece
from rentl_core.formats.prose import holds_prose
from rentl_core.formats.walking import Document

# The engines' own tags whose `name` is an id.
_NAMES_AN_ID = re.compile(
    r"(?:erase)?macro|(?:chara|3d|fuki|vchat|popopo)_\w+|_?tb_\w+|(?:stop_?)?[kx]?anim|keyframe|free\w*|image|button|"
    r"glink|[pm]text|edit|checkbox|plugin|filter|layermode\w*|html|glyph\w*|clickable|title|voconfig|popopo|input"
)


@dataclass(frozen=True)
class Names:
    game: Game
    document: Document

    def translated(self, position: int, name: str) -> str | None:
        return self.document.offer_speaker(position, name) if any(map(str.isalpha, name)) else None

    def character(self, position: int, name: str, *, has_face: bool = False) -> str | None:
        """What to call a speaker instead. Tyrano looks a name up as a `jname`, then as an id."""
        game = self.game
        if name.startswith(("&", "%")) or game.shown_names.get(name):
            return None
        if name in game.ids:
            # The id is sure to find the character, whatever the parser makes of spaces in the new `jname`.
            return game.ids[name] if self.translated(position, name) is not None else None
        if isinstance(game.flavour, Tyrano) and (has_face or name in game.shown_names or name in game.with_faces):
            reason = "It is a character's id. Add the file with its [chara_new] to the input to translate the name."
            self._list_once(position, name, reason)
            return None
        new = self.translated(position, name)
        if new is None or name not in game.keyed_names:
            return new
        # A name row and an attribute are read by different rules. This spelling comes through both unchanged.
        return not_evaluated(full_width(new, '<\\[]:"')).replace(" ", NO_BREAK_SPACE)

    def speaker_argument(self, tag: Piece) -> tuple[Attribute, str] | None:
        """The name that a call of one of the game's own macros is given."""
        if tag.speaker or not tag.attributes or _NAMES_AN_ID.fullmatch(tag.tag):
            return None
        shown = list(self.game.shown_attributes(tag))
        for attribute in tag.attributes:
            if attribute.name in SPEAKER_ATTRIBUTES and attribute not in shown:
                name = self.game.flavour.unquote(attribute.spelling)
                is_name = name.istitle() or holds_prose(name, self.game.source_language)
                return (attribute, name) if is_name and not name.startswith(("&", "%")) else None
        return None

    def in_tag(self, tag: Piece) -> tuple[Attribute, str] | None:
        """An attribute of a tag that is not known to hold text, with the name to write in it."""
        game = self.game
        if tag.tag in KEYED_BY_SPEAKER:
            name = game.value(tag, "name") or ""
            # It is no line of its own, but follows the name rows.
            if not (name and game.language) or name in game.ids:
                return None
            attribute = next(each for each in tag.attributes if each.name == "name")
        elif argument := self.speaker_argument(tag):
            attribute, name = argument
            if (key := f"{tag.tag}.{attribute.name}") not in game.shown_arguments:
                self._list_once(
                    attribute.start,
                    name,
                    f"The game's macro [{tag.tag}] may pick a file or a voice by this name, so it is left. "
                    f'If the macro only shows it, add "{key}" to the option `text_attributes`.',
                )
                return None
        else:
            return None
        new = self.character(attribute.start, name)
        return None if new is None else (attribute, new)

    def _list_once(self, position: int, name: str, reason: str) -> None:
        if (name, reason) not in self.game.listed and not self.document.walk.keeps_speakers:
            self.game.listed.add((name, reason))
            self.document.skip(f"line {self.document.row(position)}", name, reason)
