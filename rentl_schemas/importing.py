"""What `rentl import` made of an export."""

from typing import Literal

from rentl_schemas.base import Record


class LeftRow(Record):
    line_id: str
    """As the export has it."""
    code: Literal["not_in_script", "source_changed", "ambiguous", "broken_markup", "bad_text"]
    reason: str


class ExportImport(Record):
    target_language: str
    imported: int
    unverified: int
    """Imported rows that had no source text, and were matched by id or position alone."""
    already_translated: int
    """Rows whose line has a translation, which stays, or needs none."""
    untranslated: int
    """Rows that are empty or equal their source."""
    left_out: list[LeftRow]
    to_do: int
    """Lines of the script that still have no translation."""
    fixes: int = 0
    """Rows of a review sheet with a fix or an approval, which only `rentl review import` takes."""
