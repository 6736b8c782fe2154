"""XML as a tree that knows where each element is in the text. No DTD is read and no entity is expanded."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import MAX_NESTING

_START_TAG = re.compile(r"""<([^\s/>]+)(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>""")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")


@dataclass(slots=True, eq=False)
class Element:
    name: str
    namespace: str
    prefix: str
    """With its colon, or empty."""
    attributes: dict[str, str]
    row: int
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0
    content: "list[Element | str]" = field(default_factory=list["Element | str"])

    def children(self, *names: str) -> "Iterator[Element]":
        """Those of its own namespace that have one of these names."""
        for child in self.content:
            if isinstance(child, Element) and child.name in names and child.namespace == self.namespace:
                yield child

    def child(self, name: str) -> "Element | None":
        return next(self.children(name), None)

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.content)


def attributes_of(start_tag: str) -> dict[str, str]:
    """Each attribute as it is spelt, with the space before it."""
    return {match[1]: match[0] for match in _ATTRIBUTE.finditer(start_tag)}


def with_attributes(start_tag: str, values: Mapping[str, str | None]) -> str:
    """None removes an attribute. The others keep their spelling and order."""
    spelt = {name: "" if value is None else f" {name}={quoteattr(value)}" for name, value in values.items()}
    changed = _ATTRIBUTE.sub(lambda match: spelt.pop(match[1], match[0]), start_tag)
    end = len(changed[:-1].removesuffix("/").rstrip())
    return changed[:end] + "".join(spelt.values()) + changed[end:]


class TreeBuilder:
    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text, name
        # A declaration must come first, but editors and merges leave blank lines before it.
        self._characters = len(text) - len(text.lstrip())
        self._rows_before = text.count("\n", 0, self._characters)
        self._data, self._bytes = text[self._characters :].encode(), 0
        self._open = [Element("", "", "", {}, 0, 0, 0)]
        self._parser = expat.ParserCreate("utf-8", " ")

    def root(self) -> Element:
        parser = self._parser
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._open[-1].content.append(text)
        parser.StartDoctypeDeclHandler = self._doctype
        parser.SkippedEntityHandler = self._refuse_entities
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            message = f"This is not well-formed XML: {expat.ErrorString(error.code)}."
            mend = "Mend that line, or export the file again. In text, write & as &amp; and < as &lt;."
            raise BadFile(self._name, message, mend, error.lineno + self._rows_before) from error
        return next(part for part in self._open[0].content if isinstance(part, Element))

    @property
    def _row(self) -> int:
        return self._parser.CurrentLineNumber + self._rows_before

    def _position(self) -> int:
        """expat counts bytes; splicing needs characters."""
        offset = self._parser.CurrentByteIndex
        self._characters += len(self._data[self._bytes : offset].decode())
        self._bytes = offset
        return self._characters

    def _start(self, full_name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_NESTING:
            raise BadFile(
                self._name, f"The XML is nested more than {MAX_NESTING} levels deep.", "Flatten it.", self._row
            )
        tag = _START_TAG.match(self._text, self._position())
        assert tag
        namespace, _, name = full_name.rpartition(" ")
        element = Element(name, namespace, tag[1].removesuffix(name), attributes, self._row, *tag.span())
        self._open[-1].content.append(element)
        self._open.append(element)

    def _end(self, _name: str) -> None:
        element = self._open.pop()
        if self._text.startswith("/>", element.inner_start - 2):
            element.inner_end = element.end = element.inner_start
        else:
            element.inner_end = self._position()
            element.end = self._text.index(">", element.inner_end) + 1

    def _doctype(self, _name: str, _system: str | None, _public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            self._refuse_entities()

    def _refuse_entities(self, *_: object) -> NoReturn:
        mend = "Remove the DOCTYPE, and write out the text of each entity."
        raise BadFile(self._name, "The file uses a DTD or its entities, which rentl never loads.", mend, self._row)
