"""Writes a changed value over a JSON document, so that all that is unchanged keeps its bytes."""

import json
import re
from typing import Any, cast

from rentl_core.files.decoding import can_encode
from rentl_core.formats.json_spans import Node

_INDENT = re.compile(r"\n([ \t]+)\S")
_NEWLINE = re.compile(r"\r\n?|\n")


class Editor:
    def __init__(self, root: Node, encoding: str | None) -> None:
        """`encoding` is None where it holds all of Unicode."""
        self._root, self._text, self._encoding = root, root.document, encoding
        self._step = indent[1] if (indent := _INDENT.search(self._text)) else None
        self._newline = newline[0] if (newline := _NEWLINE.search(self._text)) else "\n"

    def text_with(self, value: object) -> str:
        return self._text[: self._root.start] + self._spelt(self._root, value, 0) + self._text[self._root.end :]

    def _spelt(self, node: Node, value: object, depth: int) -> str:
        if node.value == value:
            return self._text[node.start : node.end]
        if node.is_object and isinstance(value, dict) and node.value:
            return self._container(node, [*node.members()], cast(dict[Any, object], value), depth)
        if node.is_array and isinstance(value, list) and node.value:
            return self._container(node, [*enumerate(node.items())], dict(enumerate(cast(list[object], value))), depth)
        return self._new(cast(object, value), depth)

    def _container(self, node: Node, children: list[tuple[Any, Node]], value: dict[Any, object], depth: int) -> str:
        """Members keep the file's order. A new one follows the one before it in `value`."""
        last = dict(children)
        following: dict[Any, list[Any]] = {}
        anchor = None
        for key in value:
            if key in last:
                anchor = key
            else:
                following.setdefault(anchor, []).append(key)

        def added(after: object) -> list[str]:
            gap = self._newline + self._step * (depth + 1) if self._step else ""
            names = {key: f"{self._new(key, 0)}: " if node.is_object else "" for key in following.get(after, ())}
            return [gap + name + self._new(value[key], depth + 1) for key, name in names.items()]

        pieces, start = added(None), node.start + 1
        for index, (key, child) in enumerate(children):
            end = self._text.index(",", child.end) if index < len(children) - 1 else child.end
            if key in value:
                # Of a repeated key, the last counts.
                spelt = self._spelt(child, value[key] if last[key] is child else child.value, depth + 1)
                pieces += [self._text[start : child.start] + spelt + self._text[child.end : end]]
                pieces += added(key) if last[key] is child else ()
            start = end + 1
        return self._text[node.start] + ",".join(pieces) + self._text[children[-1][1].end : node.end]

    def _new(self, value: object, depth: int) -> str:
        spelt = json.dumps(value, ensure_ascii=False, indent=self._step)
        if not can_encode(spelt, self._encoding or "utf-8"):
            spelt = json.dumps(value, indent=self._step)
        return spelt.replace("\n", self._newline + (self._step or "") * depth)
