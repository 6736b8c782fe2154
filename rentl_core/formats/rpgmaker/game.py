"""The options, and what one file of a game must know about the others."""

import re
from collections import Counter
from dataclasses import dataclass, field

from pydantic import Field

from rentl_core.formats.json_spans import Node
from rentl_core.formats.rpgmaker.layout import Ruler
from rentl_core.formats.walking import Document, one_row
from rentl_core.markup.base import Markup
from rentl_schemas.base import Settings
from rentl_schemas.config.project import Pattern
from rentl_schemas.lines import LineKind
from rentl_schemas.primitives import Text

MARKUP = "rpgmaker"
_EDGE_STYLE = r"(?:\\[CcIi]\[[0-9]+\]|\s)*+"
_STYLED_NAME = re.compile(rf"({_EDGE_STYLE})(.*?)({_EDGE_STYLE})", re.DOTALL)


class RpgMakerOptions(Settings):
    width: int | None = Field(default=None, ge=4)
    """Half-width cells in a row of the message window. By default 55 in MV, and worked out from System.json in MZ."""
    face_width: int | None = Field(default=None, ge=4)
    """The same beside a face. By default 12 less than `width` in MV, and about 13 less in MZ."""
    wrap: bool = True
    """Turn off if a plugin wraps the game's messages."""
    scripts: list[Pattern] = []
    """Regular expressions. In a script row that one matches, quoted strings are translated."""
    variables: list[int] = []
    """Numbers of the variables that are set to a quoted string for the player to read."""
    plugin_commands: list[Pattern] = []
    """MV: regular expressions whose groups are the text of a plugin command."""
    plugin_arguments: list[Text] = []
    """MZ: arguments to translate, as `Plugin.argument`."""
    note_tags: list[Text] = []
    """Names of the `<name:value>` tags in notes whose values are translated."""


@dataclass
class Game:
    options: RpgMakerOptions
    markup: Markup
    source_language: str
    language: str | None
    is_mz: bool = False
    screen_pixels: float = 816
    font_pixels: float = 26
    actor_names: dict[int, str] = field(default_factory=dict[int, str])
    shown_actor_names: dict[int, str] = field(default_factory=dict[int, str])
    faces: dict[tuple[str, object], str] = field(default_factory=dict[tuple[str, object], str])
    given_names: dict[str, str | None] = field(default_factory=dict[str, str | None])
    """Every name that an actor can have, with its translation."""
    name_comparisons: list[tuple["Scene", Node]] = field(default_factory=list[tuple["Scene", Node]])

    def ruler(self) -> Ruler:
        return Ruler(self.markup, self.shown_actor_names)

    def width(self, *, face: bool = False) -> int:
        # MZ's window loses 36 pixels to its frame, and 160 more to a face.
        cell = self.font_pixels / 2
        plain = self.options.width or (int((self.screen_pixels - 36) / cell) if self.is_mz else 55)
        if not face:
            return max(plain, 4)
        return self.options.face_width or max(plain - (int(160 / cell) + 1 if self.is_mz else 12), 4)

    def speaker_called(self, label: str) -> str | None:
        named = re.sub(r"\\[Nn]\[([0-9]{1,5})\]", lambda code: self.actor_names.get(int(code[1]), code[0]), label)
        return self.markup.plain(named).strip() or label.strip() or None


@dataclass
class Scene:
    """A part of a file whose lines belong together: an event, or a database."""

    game: Game
    document: Document
    scene_id: str
    place: str
    """The start of its lines' ids: an event's page, or a record."""
    _counts: Counter[str] = field(default_factory=Counter[str])

    def next_id(self, noun: str) -> str:
        """Counted by page and by noun, so that few ids move when a command is added."""
        self._counts[noun] += 1
        return f"{noun}{self._counts[noun]}"

    def offer(self, node: Node, key: str, text: str, kind: LineKind, **fields: object) -> str | None:
        """The translation, if there is one and it differs."""
        if not self.game.markup.plain(text).strip():
            return None
        translation = self.document.offer(
            node.start, f"{self.place}/{key}", text, scene_id=self.scene_id, kind=kind, markup=MARKUP, **fields
        )
        return None if translation == text else translation

    def translate_label(self, node: Node, key: str, kind: LineKind, note: str | None) -> str | None:
        """For a string that is drawn on one row."""
        translation = self.offer(node, key, node.text, kind, note=note)
        if translation is not None:
            translation = translation if "\n" in node.text else one_row(translation)
            self.document.replace_string(node, translation)
        return translation

    def translate_actor_name(self, node: Node) -> None:
        has_words = self.game.markup.has_words(node.text)
        translation = self.document.offer_name(node.start, node.text, MARKUP) if has_words else None
        self.game.given_names[node.text] = translation
        self.document.replace_string(node, translation)

    def translated_speaker(self, node: Node, label: str) -> str:
        """The label with its name translated. Its colour and icon stay outside, so that a name is paid for once."""
        parts = _STYLED_NAME.fullmatch(label)
        if parts is None or not self.game.markup.has_words(parts[2]):
            return label
        return parts[1] + (self.document.offer_speaker(node.start, parts[2], MARKUP) or parts[2]) + parts[3]
