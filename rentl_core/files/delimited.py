"""CSV and its kin. The standard reader does not say where a cell is, which changing one in place needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from rentl_core.files.decoding import Decoded, encoding_refusal
from rentl_core.files.grids import Changes, Grid, GridRow
from rentl_core.files.splicing import splice

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t"}

_PHYSICAL_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_LINE_END = re.compile(r"\r\n?|\n")
_NEXT_ROW = re.compile(r"[^\r\n]*+[\r\n]++([^\r\n]+)")
_NUMBER = re.compile("[0-9]+")
_EXCEL_HINT = re.compile(r"sep=([,;\t|])[\r\n]", re.IGNORECASE)
_NEVER_CLOSED = "A quote opens a cell and is never closed. Close it, and double any quote inside the cell."


def delimited_grids(decoded: Decoded, delimiter: str | None) -> list["DelimitedGrid"]:
    if not delimiter and (hint := _EXCEL_HINT.match(decoded.text)):
        delimiter = hint[1]
    candidates = [DELIMITERS.get(delimiter, delimiter)] if delimiter else [*DELIMITERS.values(), "|"]
    return [DelimitedGrid(decoded, candidate) for candidate in candidates]


class DelimitedGrid(Grid):
    def __init__(self, decoded: Decoded, delimiter: str, *, padded: bool = False) -> None:
        """In a `padded` file a space follows each delimiter, and is no part of the text."""
        self.decoded, self.delimiter, self._padded = decoded, delimiter, padded
        ends = re.escape(delimiter) + r"\r\n"
        # Spaces may stand around a quoted cell. `"Run," she said` is no quoted cell, but text as typed.
        self._cell = re.compile(rf' *+"((?:[^"]++|"")*+)" *+(?![^{ends}])|[^{ends}]*')
        self._as_typed = re.compile(rf"(?:(?!)())?[^{ends}]*")  # Its group, for a quoted text, never matches.

    def padded(self) -> "DelimitedGrid":
        return DelimitedGrid(self.decoded, self.delimiter, padded=True)

    def rows(self) -> Iterator[GridRow]:
        return (row for _, row in self._rows_at())

    def changed(
        self, changes: Changes, output_encoding: str | None, added: Mapping[int, Sequence[Sequence[str]]] | None = None
    ) -> bytes:
        """`added` holds new rows, by the number of the row that they follow."""
        replacements: list[tuple[int, int, str]] = []
        for start, row in self._rows_at() if changes or added else ():
            if row.number in changes:
                replacements += self._replacements(start, changes[row.number])
            if added and row.number in added:
                replacements += self._insertions(start, added[row.number])
        return self.decoded.encode(splice(self.decoded.text, replacements), output_encoding)

    def refusal(self, number: int, column: int, text: str, output_encoding: str | None) -> str | None:
        return encoding_refusal(text, output_encoding or self.decoded.encoding)

    def narrow_encoding(self, output_encoding: str | None) -> str | None:
        return self.decoded.narrow_encoding(output_encoding)

    def _rows_at(self) -> Iterator[tuple[int, GridRow]]:
        text = self.decoded.text
        start, number = 0, 1
        while start < len(text) and (line := _PHYSICAL_LINE.match(text, start)):
            if '"' not in line[1] and not self._padded:
                yield start, GridRow(number, line[1].split(self.delimiter))
                start, number = line.end(), number + 1
                continue
            found = self._cells_at(start)
            unclosed = any(cell.re is self._cell and self._is_unclosed(cell) for cell in found)
            yield start, GridRow(number, [self._value(cell) for cell in found], _NEVER_CLOSED if unclosed else None)
            end = found[-1].end()
            number += len(_LINE_END.findall(text, start, end)) + 1
            start = end + (2 if text.startswith("\r\n", end) else 1)

    def _cells_at(self, position: int) -> list[re.Match[str]]:
        text = self.decoded.text
        found: list[re.Match[str]] = []
        while cell := self._cell.match(text, position):
            if self._opens_a_speech(cell, found):
                cell = self._as_typed.match(text, position) or cell
            found.append(cell)
            if not text.startswith(self.delimiter, cell.end()):
                break
            position = cell.end() + 1
        return found

    @staticmethod
    def _is_unclosed(cell: re.Match[str]) -> bool:
        return cell[1] is None and cell[0].startswith('"') and cell[0].count('"') % 2 == 1

    def _opens_a_speech(self, cell: re.Match[str], before: Sequence[re.Match[str]]) -> bool:
        """Whether the cell's quote belongs to its text, since what it would enclose are the table's next rows."""
        if self._is_unclosed(cell):
            following = _NEXT_ROW.match(cell.string, cell.end())
            rows = [following[1]] if following else []
        else:
            rows = [row for row in _LINE_END.split(cell[1] or "")[1:] if row.strip()]
        if not rows:
            return False
        if not before:
            return self.delimiter == "\t" and all("\t" in row.strip() for row in _LINE_END.split(cell[0])[:-1] or rows)
        if any(row.count(self.delimiter) < len(before) for row in rows):
            return False
        if self.delimiter == "\t":
            return len(before) > 1 or not any(row.startswith("\t") for row in rows)
        # Prose has commas too, so the rows must start as this one does, but for a number.
        shapes = {_NUMBER.sub("0", row.partition(self.delimiter)[0]) for row in (before[0][0], *rows)}
        return len(shapes) == 1 and bool(shapes.pop().strip())

    def _value(self, cell: re.Match[str]) -> str:
        if cell[1] is not None:
            return cell[1].replace('""', '"')
        return cell[0][len(self._padding(cell)) :]

    def _padding(self, cell: re.Match[str]) -> str:
        return " " if self._padded and cell[0].startswith(" ") else ""

    def _replacements(self, start: int, texts: Mapping[int, str]) -> Iterator[tuple[int, int, str]]:
        found = self._cells_at(start)
        for column, cell in enumerate(found):
            if column in texts and texts[column] != self._value(cell):
                yield *cell.span(), self._padding(cell) + self._in_place_of(cell, texts[column])
        added = (self._written(texts.get(column, "")) for column in range(len(found), max(texts) + 1))
        yield found[-1].end(), found[-1].end(), "".join(self.delimiter + cell for cell in added)

    def _in_place_of(self, cell: re.Match[str], text: str) -> str:
        """A file whose cells hold bare quotes is read by a program that would show doubled ones."""
        is_as_typed = cell[1] is None and '"' in cell[0] and not self._needs_quotes.search(text.replace('"', "'"))
        opens_alike = (cell[0][:1], cell[0].count('"') % 2) == (text[:1], text.count('"') % 2) and text[-1:] != '"'
        if is_as_typed and (opens_alike or not text.lstrip(" ").startswith('"')):
            return text
        return self._written(text, quoted=cell[1] is not None)

    def _insertions(self, start: int, rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, int, str]]:
        newline = line_end[0] if (line_end := _LINE_END.search(self.decoded.text)) else "\n"
        end = self._cells_at(start)[-1].end()
        return ((end, end, newline + self.delimiter.join(map(self._written, cells))) for cells in rows)

    @cached_property
    def _needs_quotes(self) -> re.Pattern[str]:
        return re.compile(rf'["\r\n{re.escape(self.delimiter)}]' + ("|^ " if self._padded else ""))

    def _written(self, text: str, *, quoted: bool = False) -> str:
        return '"' + text.replace('"', '""') + '"' if quoted or self._needs_quotes.search(text) else text
