"""What one file of a game must know about the others."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from math import ceil

from rentl_core.formats.prose import uses_spaces
from rentl_core.formats.rpgmaker.data import DataFile, Node
from rentl_core.formats.rpgmaker.engines import Engine, Window, Wrapping
from rentl_core.formats.rpgmaker.layout import Ruler
from rentl_core.formats.rpgmaker.options import RpgMakerOptions
from rentl_core.formats.rpgmaker.plugins import Plugins
from rentl_core.formats.walking import one_row
from rentl_core.markup.base import Markup
from rentl_schemas.lines import LineKind

MARKUP = "rpgmaker"
_EDGE_STYLE = r"(?:\\[CcIi]\[[0-9]+\]|\s)*+"
_STYLED_NAME = re.compile(rf"({_EDGE_STYLE})(.*?)({_EDGE_STYLE})", re.DOTALL)
_ACTOR_OR_VARIABLE = re.compile(r"\\([NnVv])\[([0-9]{1,5})\]")
_FEWEST_CELLS = 4


@dataclass
class Game:
    options: RpgMakerOptions
    markup: Markup
    source_language: str
    language: str | None
    engine: Engine
    plugins: Plugins = field(default_factory=Plugins)
    is_asset: Callable[[str], bool] = lambda name: False
    """Whether the game has a picture or a sound of this name."""
    screen_pixels: float | None = None
    """Where the game's scripts change it."""
    actor_names: dict[int, str] = field(default_factory=dict[int, str])
    shown_actor_names: dict[int, str] = field(default_factory=dict[int, str])
    variable_names: dict[int, str] = field(default_factory=dict[int, str])
    faces: dict[tuple[str, object], str] = field(default_factory=dict[tuple[str, object], str])
    given_names: dict[str, str | None] = field(default_factory=dict[str, str | None])
    """Every name that an actor can have, with its translation."""
    name_comparisons: list[tuple["Scene", Node]] = field(default_factory=list[tuple["Scene", Node]])

    def ruler(self) -> Ruler:
        return Ruler(self.markup, self.shown_actor_names)

    @property
    def help_window(self) -> Window:
        return self.plugins.help_window(self._stock_window)

    @property
    def message_window(self) -> Window:
        return self.plugins.message_window(self._stock_window)

    @property
    def _stock_window(self) -> Window:
        return replace(self.engine.window, box=self.screen_pixels) if self.screen_pixels else self.engine.window

    def width(self, window: Window, *, face: bool = False) -> int:
        cell = window.font / 2
        plain = max(self.options.width or int((window.box - window.frame) / cell), _FEWEST_CELLS)
        return (self.options.face_width or max(plain - ceil(window.face / cell), _FEWEST_CELLS)) if face else plain

    def rows_for(self, text: str, width: int, page_rows: int | None, wrapping: Wrapping) -> list[str]:
        """A plugin that wraps deletes every row's end, and breaks only at spaces and at `<br>`."""
        needs_no_help = wrapping == "always" and self.language and uses_spaces(self.language)
        rows = self.ruler().wrap(text, width if self.options.wrap and not needs_no_help else None, page_rows)
        if wrapping == "never" or not self.plugins.has_forced_breaks:
            return rows
        return [*(row + "<br>" for row in rows[:-1]), rows[-1]]

    def speaker_called(self, label: str) -> str | None:
        named = re.sub(r"\\[Nn]\[([0-9]{1,5})\]", lambda code: self.actor_names.get(int(code[1]), code[0]), label)
        return self.markup.plain(named).strip() or label.strip() or None

    def codes_explained(self, text: str) -> Collection[str]:
        explained: dict[str, None] = {}
        for code in _ACTOR_OR_VARIABLE.finditer(text):
            is_actor = code[1] in "Nn"
            if name := (self.actor_names if is_actor else self.variable_names).get(int(code[2])):
                explained[f'{code[0]} is the {"name" if is_actor else "variable"} "{name}".'] = None
        return explained


@dataclass
class Scene:
    """A part of a file whose lines belong together: an event, or a database."""

    game: Game
    file: DataFile
    scene_id: str
    place: str
    """The start of its lines' ids: an event's page, or a record."""
    message_pixels: float | None = None
    """The message window's width, once a plugin command of this page has set it."""
    lead_in: str | None = None
    """What a translator should know about the next line."""
    _counts: Counter[str] = field(default_factory=Counter[str])

    def next_id(self, noun: str) -> str:
        """Counted by page and by noun, so that few ids move when a command is added."""
        self._counts[noun] += 1
        return f"{noun}{self._counts[noun]}"

    def offer(self, node: Node, key: str, text: str, kind: LineKind, **fields: object) -> str | None:
        """The translation, if there is one and it differs."""
        if not self.game.markup.plain(text).strip():
            return None
        context = " ".join(filter(None, [self.lead_in, *self.game.codes_explained(text)])) or None
        self.lead_in = None
        fields = {"scene_id": self.scene_id, "kind": kind, "markup": MARKUP, "context": context, **fields}
        translation = self.file.source.offer(node.start, f"{self.place}/{key}", text, **fields)
        return None if translation == text else translation

    def skip(self, text: str, reason: str) -> None:
        self.file.source.skip(self.place, text, reason)

    def label(self, node: Node, key: str, kind: LineKind, note: str | None) -> str | None:
        """The translation of a string that is drawn on one row."""
        translation = self.offer(node, key, node.text, kind, note=note)
        return translation if translation is None or "\n" in node.text else one_row(translation)

    def translate_label(self, node: Node, key: str, note: str) -> None:
        self.file.set_text(node, self.label(node, key, LineKind.INTERFACE, note))

    def translate_actor_name(self, node: Node) -> None:
        has_words = self.game.markup.has_words(node.text)
        translation = self.file.source.offer_name(node.start, node.text, MARKUP) if has_words else None
        self.game.given_names[node.text] = translation
        self.file.set_text(node, translation)

    def translated_speaker(self, node: Node, label: str) -> str:
        """The label with its name translated. Its colour and icon stay outside, so that a name is paid for once."""
        parts = _STYLED_NAME.fullmatch(label)
        if parts is None or not self.game.markup.has_words(parts[2]):
            return label
        return parts[1] + (self.file.source.offer_speaker(node.start, parts[2], MARKUP) or parts[2]) + parts[3]
