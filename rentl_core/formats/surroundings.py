"""The game's files that are no part of the script, such as its settings and fonts."""

import ast
import operator
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from rentl_core.files.limits import read_bytes
from rentl_core.formats.base import SourceFile

_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda dividend, divisor: dividend / divisor,
}
_LONGEST_SUM = 100
_MOST_PIXELS = 100_000


@dataclass(frozen=True)
class Surroundings:
    """Reads nothing outside the workspace. Names are from the input's folder, and may lead up from it."""

    folder: Path
    workspace: Path

    @staticmethod
    def of(input_path: Path, workspace: Path) -> "Surroundings":
        return Surroundings(input_path if input_path.is_dir() else input_path.parent, workspace.resolve())

    def read(self, name: str) -> SourceFile | None:
        path = (self.folder / name).resolve()
        return SourceFile(name, read_bytes(path)) if path.is_relative_to(self.workspace) and path.is_file() else None

    def find(self, *names: str) -> SourceFile | None:
        """The first of these in the input's folder or, failing that, in the nearest of the three above it."""
        return next(filter(None, (self.read("../" * up + name) for up in range(4) for name in names)), None)

    def names_in(self, name: str) -> Iterator[str]:
        """The bare names of all files below a folder."""
        path = (self.folder / name).resolve()
        for _, _, names in os.walk(path) if path.is_relative_to(self.workspace) else ():
            yield from names


def web_name(name: str) -> str:
    """A file's name with nothing in it that a style sheet or an address would read as syntax."""
    return re.sub(r"[^A-Za-z0-9._-]", "_", name)


def pixels(setting: str | None, known: Mapping[str, float] | None = None) -> float | None:
    """A size that a game's settings give as a sum, such as `640-32`. None for any other code, which is never run."""

    def value(node: ast.expr) -> float:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            return node.value
        return (known or {})[ast.unparse(node)]

    if not setting or len(setting) > _LONGEST_SUM:
        return None
    try:
        size = value(ast.parse(setting.strip(), mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ArithmeticError):
        return None
    return size if 0 <= size <= _MOST_PIXELS else None
