"""People's corrections as they are filed, and what review sheets did."""

from pydantic import Field

from rentl_schemas.base import Record
from rentl_schemas.knowledge import Correction
from rentl_schemas.lines import Problem


class FiledCorrection(Correction):
    occurrence: str | None = Field(default=None, pattern=r"^[1-9][0-9]{0,8} of [1-9][0-9]{0,8}$")
    """Such as "2 of 3", where a speaker says the same thing several times in a scene. Unlike an id, it survives
    renumbering."""


class SheetExport(Record):
    path: str | None
    """None if no line was selected, and nothing written."""
    target_language: str
    rows: int


class SheetImport(Record):
    target_language: str
    corrections_path: str
    dry_run: bool
    added: int
    replaced: int
    unchanged: int
    left_out: list[Problem]
    """Rows that hold a fix which was not imported."""
    notes: list[Problem]
    """What else deserves a look."""
    orphans: list[Correction]
    """Entries of the corrections file that fit no line of the script."""
