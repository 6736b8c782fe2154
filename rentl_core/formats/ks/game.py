"""What one scenario file must know about the others: the characters, and what the game's macros do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rentl_core.formats.ks.flavours import Flavour
from rentl_core.formats.ks.macros import SPEAKER_ATTRIBUTES, only_shows
from rentl_core.formats.ks.pieces import Attribute, Kind, Piece

KEYED_BY_SPEAKER = frozenset({"voconfig", "fuki_chara"})
"""Tyrano's tags whose `name` must equal the one in the speaker's row."""
_PRINTING = frozenset({"emb", "ch", "hch", "graph"})
_PAGE_ENDS = frozenset({"p", "cm", "er", "ct", "s", "np", "pg", "pcm", "plc"})
_TEXT_ATTRIBUTES = frozenset({"title.name", "chara_new.jname", "dialog.label_ok", "dialog.label_cancel"})


@dataclass
class Game:
    flavour: Flavour
    source_language: str
    language: str | None
    text_attributes: set[str]
    shown_names: dict[str, str | None] = field(default_factory=dict[str, str | None])
    """From each character's id to its `jname`, where the files declare one."""
    ids: dict[str, str] = field(default_factory=dict[str, str])
    """From each `jname` to its character's id."""
    keyed_names: set[str] = field(default_factory=set[str])
    """The speakers that voices or balloons are set up for."""
    with_faces: set[str] = field(default_factory=set[str])
    """The names that come with a face somewhere, and so are ids."""
    shown_arguments: set[str] = field(default_factory=set[str])
    """As `macro.attribute`, the names that a macro shows and has no other use for."""
    listed: set[tuple[str, str]] = field(default_factory=set[tuple[str, str]])
    width: int | None = None
    """The cells in a row, where translations are wrapped."""
    printing_tags: set[str] = field(default_factory=lambda: set(_PRINTING))
    page_ends: set[str] = field(default_factory=lambda: set(_PAGE_ENDS))

    def learn(self, pieces: Sequence[Piece]) -> None:
        macro, body = None, list[Piece]()
        for piece in pieces:
            if piece.tag == "macro":
                macro, body = self.value(piece, "name"), list[Piece]()
            elif piece.tag == "endmacro":
                self._learn_macro(macro, body)
                macro = None
            elif macro:
                body.append(piece)
            self._learn_speaker(piece)
            if piece.tag.startswith("chara_") and piece.tag != "chara_ptext" and (name := self.value(piece, "name")):
                shown = self.value(piece, "jname")
                self.shown_names[name] = shown or self.shown_names.get(name)
                if shown:
                    self.ids[shown] = name

    def _learn_speaker(self, piece: Piece) -> None:
        if piece.kind is Kind.NAME_ROW:
            name, colon, _ = piece.text[1:].partition(":")
            self.with_faces.update([name.strip()] if colon else [])
        elif piece.tag in KEYED_BY_SPEAKER:
            self.keyed_names.add(self.value(piece, "name") or "")
        elif piece.tag == "chara_ptext" and self.value(piece, "face"):
            self.with_faces.add(self.value(piece, "name") or "")

    def _learn_macro(self, name: str | None, body: Sequence[Piece]) -> None:
        if not name:
            return
        name = name.lower()
        tags = {piece.tag for piece in body if piece.tag or piece.kind is Kind.TEXT}  # Text has the tag "".
        if tags & self.page_ends:
            self.page_ends.add(name)
        elif tags & {"emb", ""} and tags <= {"emb", "", "font", "resetfont", "if", "else", "endif"}:
            self.printing_tags.add(name)
        shown = (attribute for attribute in SPEAKER_ATTRIBUTES if only_shows(body, attribute, self.flavour))
        self.shown_arguments.update(f"{name}.{attribute}" for attribute in shown)

    def value(self, tag: Piece, name: str) -> str | None:
        spelling = next((attribute.spelling for attribute in tag.attributes if attribute.name == name), None)
        return self.flavour.unquote(spelling) if spelling else None

    def shown_attributes(self, tag: Piece) -> Iterator[Attribute]:
        for attribute in tag.attributes:
            key = f"{tag.tag}.{attribute.name}"
            is_text = attribute.name == "text" and tag.tag != "ruby" and tag.tag not in _PRINTING
            if is_text or key in _TEXT_ATTRIBUTES or key in self.text_attributes:
                yield attribute
