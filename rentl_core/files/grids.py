"""Cells by row and column, before any column has a meaning."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

Changes = Mapping[int, Mapping[int, str]]
"""New text by row number, then by column index."""


class GridRow(NamedTuple):
    number: int
    """The line of the file that the row starts on, or its number in the worksheet."""
    cells: list[str]
    fault: str | None = None


class Grid(ABC):
    """One way to see a file as a table: a delimiter, or a worksheet."""

    title: str | None = None
    """The worksheet's name; None for a text file."""

    @abstractmethod
    def rows(self) -> Iterator[GridRow]: ...

    @abstractmethod
    def changed(self, changes: Changes, output_encoding: str | None) -> bytes:
        """The file with these cells set, and all else as it was."""

    @abstractmethod
    def refusal(self, number: int, column: int, text: str, output_encoding: str | None) -> str | None:
        """Why this cell cannot take this text, and what to do about it."""

    def narrow_encoding(self, output_encoding: str | None) -> str | None:
        return None

    def merged_from_above(self, number: int) -> Mapping[int, str]:
        """By column, the text of each cell that starts in an earlier row and reaches into this one."""
        return {}
