"""What one scenario file must know about the others: the characters, and what the game's macros do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rentl_core.formats.ks.flavours import Flavour
from rentl_core.formats.ks.pieces import Attribute, Kind, Piece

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
    reported_ids: set[str] = field(default_factory=set[str])
    printing_tags: set[str] = field(default_factory=lambda: set(_PRINTING))
    page_ends: set[str] = field(default_factory=lambda: set(_PAGE_ENDS))

    def learn(self, pieces: Sequence[Piece]) -> None:
        macro, body = None, set[str]()
        for piece in pieces:
            if piece.tag == "macro":
                macro, body = self.value(piece, "name"), set[str]()
            elif piece.tag == "endmacro":
                self._learn_macro(macro, body)
                macro = None
            elif macro and (piece.tag or piece.kind is Kind.TEXT):
                body.add(piece.tag)
            if piece.tag.startswith("chara_") and piece.tag != "chara_ptext" and (name := self.value(piece, "name")):
                shown = self.value(piece, "jname")
                self.shown_names[name] = shown or self.shown_names.get(name)
                if shown:
                    self.ids[shown] = name

    def _learn_macro(self, name: str | None, body: set[str]) -> None:
        """`body` holds the names of its tags, and "" if it has text."""
        if name and body & self.page_ends:
            self.page_ends.add(name.lower())
        elif name and body & {"emb", ""} and body <= {"emb", "", "font", "resetfont", "if", "else", "endif"}:
            self.printing_tags.add(name.lower())

    def value(self, tag: Piece, name: str) -> str | None:
        spelling = next((attribute.spelling for attribute in tag.attributes if attribute.name == name), None)
        return self.flavour.unquote(spelling) if spelling else None

    def shown_attributes(self, tag: Piece) -> Iterator[Attribute]:
        for attribute in tag.attributes:
            key = f"{tag.tag}.{attribute.name}"
            is_text = attribute.name == "text" and tag.tag != "ruby" and tag.tag not in _PRINTING
            if is_text or key in _TEXT_ATTRIBUTES or key in self.text_attributes:
                yield attribute
