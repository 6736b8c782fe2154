"""What the walk needs of a data file, whether it is MV's JSON or the older engines' Marshal."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Protocol, Self

from rentl_core.formats import json_spans
from rentl_core.formats.walking import Document, Source


class Node(Protocol):
    """A value where it stands in its file. Keys are spelt as in MV. What is not there has the value None."""

    @property
    def start(self) -> int: ...
    @property
    def value(self) -> object: ...
    @property
    def text(self) -> str: ...
    @property
    def is_array(self) -> bool: ...
    @property
    def is_object(self) -> bool: ...
    def items(self) -> Sequence[Self]: ...
    def members(self) -> Iterator[tuple[str, Self]]: ...
    def peek(self, key: str) -> object: ...
    def at(self, *path: str | int) -> Self: ...


class DataFile(ABC):
    def __init__(self, source: Source) -> None:
        self.source = source

    @property
    def stem(self) -> str:
        """The start of its lines' ids."""
        return self.source.name.rpartition(".")[0]

    @abstractmethod
    def root(self) -> Node | None:
        """None if the file is damaged, which is then among the walk's problems."""

    @abstractmethod
    def set_text(self, node: Node, text: str | None) -> None: ...

    @abstractmethod
    def set_rows(self, commands: Sequence[Node], rows: Sequence[str]) -> None:
        """Gives a run of commands, each of which holds one row, as many or as few commands as these rows need."""


class JsonFile(DataFile):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document

    def root(self) -> Node | None:
        return self._document.json()

    def set_text(self, node: Node, text: str | None) -> None:
        assert isinstance(node, json_spans.Node)
        self._document.replace_string(node, text)

    def set_rows(self, commands: Sequence[Node], rows: Sequence[str]) -> None:
        """Further commands copy the last one, so that they have its indent and its layout in the file."""
        document = self._document
        spans = [command for command in commands if isinstance(command, json_spans.Node)]
        for command, row in zip(spans, rows, strict=False):
            document.replace_string(command.at("parameters", 0), row)
        last = spans[-1]
        if len(rows) < len(spans):
            document.replace(spans[len(rows) - 1].end, last.end, "")
        elif len(rows) > len(spans):
            text, string = document.text, last.at("parameters", 0)
            gap = last.start
            while text[gap - 1].isspace():
                gap -= 1
            before, after = text[gap : string.start], text[string.end : last.end]
            added = "".join(f",{before}{document.literal(row)}{after}" for row in rows[len(spans) :])
            document.replace(last.end, last.end, added)


def numbered(node: Node) -> Iterator[tuple[str, Node]]:
    """MV keeps a map's events in an array, and the older engines in a hash by id."""
    return ((str(number), item) for number, item in enumerate(node.items())) if node.is_array else node.members()
