"""A game's text, as every format yields it and as tables export it."""

from enum import StrEnum
from typing import Literal

from pydantic import JsonValue

from rentl_schemas.base import Record
from rentl_schemas.primitives import RouteId


class LineKind(StrEnum):
    """Equal `interface` strings, and equal `name`s, are translated once. The other kinds depend on their scene."""

    DIALOGUE = "dialogue"
    CHOICE = "choice"
    INTERFACE = "interface"
    NAME = "name"


class EarlierTranslation(Record):
    """A person's text that the file holds for an earlier wording of the line, or marks as unfinished."""

    source: str | None = None
    text: str


class Line(Record):
    """One unit of source text. `text` is exact: never trimmed or normalised."""

    line_id: str
    """Unique within the script. It may change between versions of a game: identity does not rest on it."""
    text: str
    route_id: RouteId | None = None
    route_label: str | None = None
    """The route as the game names it, where that is not a valid `RouteId`."""
    scene_id: str | None = None
    speaker: str | None = None
    note: str | None = None
    """What the file tells a translator about this line."""
    max_length: int | None = None
    kind: LineKind = LineKind.DIALOGUE
    file: str | None = None
    """The file that holds the line, relative to the input, with forward slashes."""
    markup: str = "generic"
    """The name of the markup dialect that `text` is written in."""
    encoding: str | None = None
    """The encoding that the translation will be written in, where that cannot hold all of Unicode."""
    existing: dict[str, str] | None = None
    """Translations already in the file, by target language. They count as human work."""
    only_languages: tuple[str, ...] | None = None
    """Set where only some targets need the line, such as a third plural form."""
    metadata: dict[str, JsonValue] | None = None
    source_columns: tuple[str, ...] | None = None
    context: str | None = None
    """What the script around the line tells a translator, such as a comment or the choice that leads to it.

    Unlike `note`, it may change without the line being translated again.
    """
    earlier: dict[str, EarlierTranslation] | None = None
    """By target language."""
    inferred: tuple[Literal["speaker", "max_length"], ...] = ()
    """Fields that the row does not hold itself, or that its note repeats. They are left out of the fingerprint."""

    @property
    def route(self) -> str | None:
        """The route as users know it."""
        return self.route_label or self.route_id


class TranslatedLine(Record):
    """A row of an exported table. The order of the fields is the order of the keys in JSONL."""

    line_id: str
    route_id: str | None = None
    scene_id: str | None = None
    speaker: str | None = None
    source_text: str | None = None
    text: str
    metadata: dict[str, JsonValue] | None = None
    source_columns: tuple[str, ...] | None = None


class Skipped(Record):
    """Text that a reader saw and left as it is."""

    file: str
    where: str
    text: str
    reason: str


class Problem(Record):
    """Something wrong at one place in a file."""

    file: str
    row: int | None = None
    """The line of the file, counted from 1."""
    message: str
    code: str = "validation_error"

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.row}' if self.row else ''}: {self.message}"


class Script(Record):
    """All that a reader found. Any problem stops the ingest, so a reader reports them all at once."""

    lines: list[Line]
    skipped: list[Skipped] = []
    problems: list[Problem] = []
    attention: list[str] = []
    """What keeps the lines from being all of the game's text, such as an archive that cannot be read."""
