"""A Marshal file as the walk sees it. A change is to one place: a value that others link to stays as it is for them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from rentl_core.files.errors import BadFile
from rentl_core.formats.rpgmaker.data import DataFile, Node
from rentl_core.formats.rpgmaker.rgss.marshal import ARRAY, HASH, OBJECT, STRING, SYMBOL, Ruby, Value, dump, load
from rentl_core.formats.walking import Source

_MESSAGE, _MESSAGE_ROW = 101, 401
_XP_PAGE_ROWS = 4
_UTF8: list[Value] = [Ruby(SYMBOL, b"E"), True]


class RubyNode:
    __slots__ = ("_changed", "_children", "_file", "_index", "_parent", "_replacement", "raw")
    start = 0

    def __init__(self, file: "RubyFile", raw: Value, parent: "RubyNode | None" = None, index: int = 0) -> None:
        self._file, self.raw, self._parent, self._index = file, raw, parent, index
        self._children: dict[int, RubyNode] = {}
        self._changed = False
        self._replacement: Sequence[Value] | None = None

    @property
    def value(self) -> object:
        """A string that is not valid in its encoding stays bytes."""
        if not (isinstance(self.raw, Ruby) and self.raw.tag == STRING):
            return self.raw
        try:
            return self.raw.data.decode(_encoding_of(self.raw))
        except (UnicodeError, LookupError, ValueError):
            self._file.report_undecodable(self.raw)
            return self.raw.data

    @property
    def text(self) -> str:
        return value if isinstance(value := self.value, str) else ""

    @property
    def is_array(self) -> bool:
        return self._tag == ARRAY

    @property
    def is_object(self) -> bool:
        return self._tag == OBJECT

    def items(self) -> list["RubyNode"]:
        return [self._child(index) for index in range(len(self._held))] if self.is_array else []

    def members(self) -> Iterator[tuple[str, "RubyNode"]]:
        """Those of a hash by id in the ids' order, since old Rubies save a hash in any."""
        keys = list(enumerate(self._held))[::2] if self._tag in (OBJECT, HASH) else []
        named = [(key.data.decode(errors="replace").lstrip("@"), at) for at, key in keys if isinstance(key, Ruby)]
        numbered = sorted((key, at) for at, key in keys if isinstance(key, int))
        return ((str(key), self._child(at + 1)) for key, at in (*named, *numbered))

    def peek(self, key: str) -> object:
        return self.at(key).value

    def at(self, *path: str | int) -> "RubyNode":
        node = self
        for step in path:
            index = node._index_of(step)
            node = RubyNode(self._file, None) if index is None else node._child(index)
        return node

    def put(self, *values: Value) -> None:
        """In an array, there may be any number in its place."""
        self._replacement = values
        node = self
        while node := node._parent:
            node._changed = True

    def rebuilt(self) -> Sequence[Value]:
        if self._replacement is not None:
            return self._replacement
        if not (self._changed and isinstance(self.raw, Ruby)):
            return [self.raw]
        held = (self._children[at].rebuilt() if at in self._children else [item] for at, item in enumerate(self._held))
        return [replace(self.raw, items=[value for values in held for value in values])]

    def copy(self) -> "RubyNode":
        """To be changed and then put somewhere."""
        return RubyNode(self._file, self.raw)

    @property
    def _tag(self) -> str:
        return self.raw.tag if isinstance(self.raw, Ruby) else ""

    @property
    def _held(self) -> list[Value]:
        return self.raw.items if isinstance(self.raw, Ruby) else []

    def _index_of(self, step: str | int) -> int | None:
        if isinstance(step, int):
            return step if self.is_array and 0 <= step < len(self._held) else None
        name = _variable_name(step)
        keys = self._held[::2] if self.is_object else []
        return next((2 * at + 1 for at, key in enumerate(keys) if isinstance(key, Ruby) and key.data == name), None)

    def _child(self, index: int) -> "RubyNode":
        if index not in self._children:
            self._children[index] = RubyNode(self._file, self._held[index], self, index)
        return self._children[index]


class RubyFile(DataFile):
    def __init__(self, source: Source, inner_name: str, data: bytes) -> None:
        """`inner_name` leaves out any archive, so that ids are the same whether or not the game is packed."""
        super().__init__(source)
        self._inner_name, self._data = inner_name, data
        self._root: RubyNode | None = None
        self._reported: set[Ruby] = set()

    @property
    def stem(self) -> str:
        return self._inner_name.rpartition(".")[0]

    def root(self) -> RubyNode | None:
        try:
            self._root = RubyNode(self, load(self._data, self.source.name))
        except BadFile as error:
            self.source.walk.problems.append(error.problem)
        return self._root

    def written(self) -> bytes:
        if self._root is None or (value := self._root.rebuilt()[0]) is self._root.raw:
            return self._data
        return dump(value)

    def set_text(self, node: Node, text: str | None) -> None:
        assert isinstance(node, RubyNode)
        if text is not None and isinstance(node.raw, Ruby) and node.raw.tag == STRING and text != node.text:
            # XP's and VX's Ruby knows no encodings, and takes bare UTF-8.
            node.put(replace(node.raw, data=text.encode(), variables=None if node.raw.variables is None else _UTF8))

    def set_rows(self, commands: Sequence[Node], rows: Sequence[str]) -> None:
        """XP's window has no next page, so further rows open a new message."""
        nodes = [command for command in commands if isinstance(command, RubyNode)]
        if [node.at("parameters", 0).text for node in nodes] == list(rows):
            return
        opens_pages, page_rows = nodes[0].peek("code") == _MESSAGE, max(_XP_PAGE_ROWS, len(nodes))
        made: list[Value] = []
        for number, row in enumerate(rows):
            command = nodes[min(number, len(nodes) - 1)].copy()
            self.set_text(command.at("parameters", 0), row)
            if opens_pages:
                command.at("code").put(_MESSAGE_ROW if number % page_rows else _MESSAGE)
            made += command.rebuilt()
        nodes[0].put(*made)
        for node in nodes[1:]:
            node.put()

    def report_undecodable(self, string: Ruby) -> None:
        if string not in self._reported:
            self._reported.add(string)
            self.source.skip("a string", string.data.decode(errors="replace"), "It is not valid in its encoding.")


def _encoding_of(string: Ruby) -> str:
    for name, value in zip((string.variables or [])[::2], (string.variables or [])[1::2], strict=True):
        if isinstance(name, Ruby) and name.data == b"encoding" and isinstance(value, Ruby):
            with suppress(UnicodeError):
                return {"Windows-31J": "cp932"}.get(value.data.decode(), value.data.decode())
    return "utf-8"


@cache
def _variable_name(key: str) -> bytes:
    return f"@{re.sub('[A-Z]', lambda capital: '_' + capital[0].lower(), key)}".encode()
