"""Between the content of a source or target element and a line's text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

from rentl_core.formats.xliff.tree import Element

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL_CODE = re.compile("0*(?:1?[0-9a-f]|fff[ef])", re.IGNORECASE)


class Unwritable(Exception):
    """Its text says why."""


class Piece(NamedTuple):
    text: str
    element: Element | None = None
    """None for prose."""
    depth: int = 0
    """1 for a start tag, -1 for an end tag, 0 for a whole element."""

    @property
    def identity(self) -> tuple[str, str | None, int] | None:
        if self.element is None:
            return None
        attributes = self.element.attributes
        return self.element.name, attributes.get("id") or attributes.get("startRef"), self.depth


def pieces_of(parent: Element, document: str) -> Iterator[Piece]:
    for part in parent.content:
        if isinstance(part, str):
            yield Piece(part)
        elif part.name == "cp" and _CONTROL_CODE.fullmatch(part.attributes.get("hex", "")):
            yield Piece(chr(int(part.attributes["hex"], 16)))
        elif _wraps_prose(part):
            yield Piece(document[part.start : part.inner_start], part, 1)
            yield from pieces_of(part, document)
            yield Piece(document[part.inner_end : part.end], part, -1)
        else:
            yield Piece(document[part.start : part.end], part)


def _wraps_prose(element: Element) -> bool:
    if element.name == "mrk" and (
        element.attributes.get("mtype") == "protected" or element.attributes.get("translate") == "no"
    ):
        return False
    return element.name in ("g", "pc", "mrk") and element.end > element.inner_start


def spelt_like(target: Sequence[Piece], source: Sequence[Piece]) -> str:
    """The target's text with its elements as the source spells them, so that the two compare."""
    spellings = {piece.identity: piece.text for piece in source if piece.identity and piece.identity[1]}
    exact = {piece.text for piece in source}
    return "".join(p.text if p.text in exact or not p.identity else spellings.get(p.identity, p.text) for p in target)


def as_xml(translation: str, source: Sequence[Piece], cp_tag: str | None) -> str:
    """The source's elements stay elements; all else is text. Only XLIFF 2 has a `cp_tag`. Raises `Unwritable`."""
    elements = {piece.text: piece for piece in source if piece.element}
    if not elements:
        return _escaped(translation, cp_tag)
    parts: list[str] = re.split(f"({'|'.join(map(re.escape, sorted(elements, key=len, reverse=True)))})", translation)
    if Counter(parts[1::2]) != Counter(piece.text for piece in source if piece.element):
        raise Unwritable("It must hold each of the source's inline elements once.")
    open_names: list[str] = []
    for piece in map(elements.__getitem__, parts[1::2]):
        name = piece.element.prefix + piece.element.name if piece.element else ""
        if piece.depth > 0:
            open_names.append(name)
        elif piece.depth < 0 and (not open_names or open_names.pop() != name):
            raise Unwritable("Its inline elements cross, or close before they open.")
    return "".join(part if index % 2 else _escaped(part, cp_tag) for index, part in enumerate(parts))


def _escaped(text: str, cp_tag: str | None) -> str:
    if forbidden := _SURROGATE.search(text) or (not cp_tag and _NOT_XML.search(text)):
        raise Unwritable(f"XML cannot hold its character U+{ord(forbidden[0]):04X}.")
    # A parser would turn a bare carriage return into a newline.
    return _NOT_XML.sub(lambda match: f'<{cp_tag} hex="{ord(match[0]):04X}"/>', escape(text, {"\r": "&#13;"}))
