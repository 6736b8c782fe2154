"""Whether a translation fits the room that the game has for it."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, Strict, model_validator
from wcwidth import wcswidth

from rentl_core.checks.base import Check, CheckParameters, Subject
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.lines import LineKind

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class LineLength(Check):
    """The translation is longer than `max_length`, or than the limit that the script gives for its line.

    `max_length` counts the text as it is stored, markup included. A line's own limit counts what the player sees.
    """

    id = "line_length"
    category = Category.FORMATTING
    severity = Severity.MAJOR

    class Parameters(CheckParameters):
        max_length: int | None = Field(default=None, gt=0)
        """The limit for every line."""
        count_mode: Literal["characters", "bytes"] = "characters"
        """What `max_length` counts; bytes are those of UTF-8."""

    parameters: Parameters

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        own, limit, mode = subject.line.max_length, self.parameters.max_length, self.parameters.count_mode
        if own and len(subject.plain_target) > own:
            yield self._too_long(len(subject.plain_target), own, "characters")
        if limit:
            length = len(subject.target.encode(errors="replace") if mode == "bytes" else subject.target)
            if length > limit:
                yield self._too_long(length, limit, mode)

    def _too_long(self, length: int, limit: int, mode: str) -> Finding:
        return self.finding(
            f"The translation has {length} {mode}; the limit is {limit}.",
            f"Shorten it by at least {length - limit}.",
            metadata={"actual_length": length, "max_length": limit, "count_mode": mode},
        )


class TextBox(Check):
    """The translation is too wide for the text box, or has too many rows.

    Width is in display cells: a Latin letter takes one and a full-width character two. Markup takes none.
    """

    id = "text_box"
    category = Category.FORMATTING
    severity = Severity.MAJOR

    class Parameters(CheckParameters):
        width: int = Field(gt=1)
        """The cells in a row."""
        rows: int | None = Field(default=None, gt=0)
        """The rows in the box; unset, any number."""
        wraps: bool = False
        """The engine breaks long rows between words, so only the number of rows can be wrong."""
        kinds: list[Annotated[LineKind, Strict(False)]] = [LineKind.DIALOGUE]
        """The lines that appear in the box: `dialogue`, `choice`, `interface` or `name`."""

        @model_validator(mode="after")
        def _has_a_limit(self) -> Self:
            if self.wraps and self.rows is None:
                raise ValueError("wraps = true needs rows")
            return self

    parameters: Parameters

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        box = self.parameters
        if subject.line.kind not in box.kinds:
            return
        rows = subject.plain_target.rstrip().split("\n")
        if not box.wraps and (widest := max(_cells(row.rstrip()) for row in rows)) > box.width:
            yield self.finding(
                f"A row is {widest} cells wide; the text box has {box.width}.",
                "Shorten the row, or break it between words.",
                metadata={"actual_width": widest, "width": box.width},
            )
        needed = sum(_wrapped_rows(row, box.width) for row in rows) if box.wraps else len(rows)
        if box.rows and needed > box.rows:
            yield self.finding(
                f"The translation takes {needed} rows; the text box has {box.rows} of {box.width} cells.",
                "Shorten it.",
                metadata={"actual_rows": needed, "rows": box.rows},
            )


def _cells(text: str) -> int:
    return len(text) if text.isascii() else wcswidth(_CONTROL.sub("", text))


def _wrapped_rows(text: str, width: int) -> int:
    rows, used = 1, 0
    # A row may end after a space or a hyphen, and anywhere in Chinese and Japanese.
    for piece in re.findall(r"[\u2e80-\u9fff\uff00-\uff60] *|[^ \-\u2e80-\u9fff\uff00-\uff60]+-* *|-+ *| +", text):
        cells = _cells(piece.rstrip(" "))
        if used and cells and used + cells > width:
            rows, used = rows + 1, 0
        overflow = max(0, cells - 1) // width
        rows, used = rows + overflow, used + _cells(piece) - overflow * width
    return rows
