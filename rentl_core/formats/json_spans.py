"""JSON values that know where they stand in their file, so that a string can change and every other byte stay."""

import json
import re
from collections.abc import Iterator
from typing import cast

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import refuse_deep_json

# Some extractors leave raw tabs and newlines in strings.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[ \t\r\n]*")
_GAP = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")


class Node:
    """Its children are located only when asked for. Asking for what is not there gives a node whose value is None."""

    __slots__ = ("_by_key", "_children", "document", "end", "start", "value")

    def __init__(self, document: str, start: int, end: int, value: object) -> None:
        self.document, self.start, self.end, self.value = document, start, end, value
        self._children: list[Node] | None = None
        self._by_key: dict[str, Node] | None = None

    @property
    def text(self) -> str:
        """The string, or "" for any other value."""
        return self.value if isinstance(self.value, str) else ""

    @property
    def is_array(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_object(self) -> bool:
        return isinstance(self.value, dict)

    def items(self) -> list["Node"]:
        return self._located() if self.is_array else []

    def members(self) -> Iterator[tuple[str, "Node"]]:
        """In the file's order, repeated keys included."""
        children = self._located() if self.is_object else []
        return ((key.text, value) for key, value in zip(children[::2], children[1::2], strict=True))

    def peek(self, key: str) -> object:
        """A member's value, without the cost of locating it."""
        return cast(dict[str, object], self.value).get(key) if self.is_object else None

    def at(self, *path: str | int) -> "Node":
        node = self
        for step in path:
            if isinstance(step, int):
                items = node.items()
                node = items[step] if 0 <= step < len(items) else _ABSENT
            else:
                node._by_key = node._by_key or dict(node.members())
                node = node._by_key.get(step, _ABSENT)
        return node

    def _located(self) -> list["Node"]:
        if self._children is None:
            self._children = []
            position = _after(_SPACE, self.document, self.start + 1)
            while position < self.end - 1:
                self._children.append(child := _node_at(self.document, position))
                position = _after(_GAP, self.document, child.end)
        return self._children


_ABSENT = Node("", 0, 0, None)


def parse(text: str, name: str) -> Node:
    refuse_deep_json(text, name)
    try:
        root = _node_at(text, _after(_SPACE, text, 0))
        if (rest := _after(_SPACE, text, root.end)) < len(text):
            raise json.JSONDecodeError("More follows the end", text, rest)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}" if text.strip() else "the file is empty"
        mend = "Mend it, or take the file from the game again. JSON has no comments and no comma before ] or }."
        raise BadFile(name, f"This is not valid JSON: {cause}.", mend, error.lineno) from error
    except ValueError as error:
        raise BadFile(name, "A number has too many digits.", "Check that it is the right file.") from error
    return root


def literal(text: str, *, ascii_only: bool = False) -> str:
    return json.dumps(text, ensure_ascii=ascii_only)


def _node_at(document: str, start: int) -> Node:
    value, end = _DECODER.raw_decode(document, start)
    return Node(document, start, end, value)


def _after(pattern: re.Pattern[str], text: str, position: int) -> int:
    return match.end() if (match := pattern.match(text, position)) else position
