"""On which line each key of a valid TOML text stands. Neither tomllib nor tomlkit keeps that."""

import re
import tomllib
from collections import Counter

from rentl_schemas.config.rules import KeyPath

_TOKEN = re.compile(
    r'''(?P<blank>\s+|\#[^\n]*)
    | """(?:\\.|[^\\])*?"{3,5} | \'\'\'.*?'{3,5} | "(?:\\.|[^"\\])*" | '[^']*'
    | [][{}=,.] | [^][{}=,.\s\#"']+''',
    re.VERBOSE | re.DOTALL,
)


def key_lines(text: str) -> dict[KeyPath, int]:
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._tokens: list[tuple[str, int]] = []
        line = 1
        for token in _TOKEN.finditer(text):
            if not token["blank"]:
                self._tokens.append((token[0], line))
            line += token[0].count("\n")
        self._tokens = [("", 0), *reversed(self._tokens)]
        self._lines: dict[KeyPath, int] = {}
        self._entries = Counter[KeyPath]()

    def scan(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        while self._next:
            if self._next == "[":
                table = self._header()
            else:
                self._pair(table)
        return self._lines

    @property
    def _next(self) -> str:
        return self._tokens[-1][0]

    @property
    def _line(self) -> int:
        return self._tokens[-1][1]

    def _skip(self, token: str) -> bool:
        if found := self._next == token:
            self._tokens.pop()
        return found

    def _key(self) -> list[str]:
        token = self._tokens.pop()[0]
        name = tomllib.loads(f"key = {token}")["key"] if token[0] in "\"'" else token
        return [name, *self._key()] if self._skip(".") else [name]

    def _header(self) -> KeyPath:
        line = self._line
        self._skip("[")
        adds_entry = self._skip("[")
        names = self._key()
        path: KeyPath = ()
        for depth, name in enumerate(names, 1):
            path = (*path, name)
            self._lines.setdefault(path, line)
            if adds_entry and depth == len(names):
                self._entries[path] += 1
            if self._entries[path]:
                path = (*path, self._entries[path] - 1)
        self._lines[path] = line
        while self._skip("]"):
            pass
        return path

    def _pair(self, path: KeyPath) -> None:
        line = self._line
        for name in self._key():
            path = (*path, name)
            self._lines.setdefault(path, line)
        self._skip("=")
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        line = self._line
        if self._skip("{"):
            while not self._skip("}"):
                self._pair(path)
                self._skip(",")
        elif self._skip("["):
            index = 0
            while not self._skip("]"):
                self._lines[(*path, index)] = self._line
                self._value((*path, index))
                self._skip(",")
                index += 1
        else:
            self._tokens.pop()
            # Fractions and dates are several tokens.
            while self._line == line and self._next not in ",]}":
                self._tokens.pop()
