"""What `rentl export` is asked, and what it answers."""

from typing import Literal

from rentl_schemas.base import Record


class ConversionRequest(Record):
    output_path: str
    format: Literal["csv", "jsonl", "txt", "xlsx"]
    include: list[str] = []
    """Columns to add to a CSV's default ones."""
    column_order: list[str] = []
    expected_line_count: int | None = None
    untranslated_policy: Literal["error", "warn", "allow"] = "allow"


class ConversionSummary(Record):
    output_path: str
    format: str
    line_count: int
    untranslated_count: int
    column_count: int | None = None
    columns: list[str] | None = None


class WarningDetails(Record):
    field: str | None = None
    row_number: int | None = None
    line_number: int | None = None
    column_name: str | None = None
    provided: str | None = None
    valid_options: list[str] | None = None
    output_path: str | None = None
    expected_fields: list[str] | None = None
    example: str | None = None


class ConversionWarning(Record):
    code: str
    message: str
    details: WarningDetails


class Conversion(Record):
    summary: ConversionSummary
    warnings: list[ConversionWarning] | None = None
