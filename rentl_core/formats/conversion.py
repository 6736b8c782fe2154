"""Writes an exported table again, in another format or with other columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rentl_core.errors import ExportError, some_of
from rentl_core.files.atomic import replace_file
from rentl_core.files.limits import read_bytes
from rentl_core.files.sheets import csv_bytes
from rentl_core.formats.jsonl import JsonlFormat
from rentl_core.formats.table import read_translated
from rentl_core.formats.table_layout import cells, clashing_keys, columns_with_data, csv_columns
from rentl_core.formats.txt import TxtFormat
from rentl_core.formats.xlsx import sheet_columns, workbook_of
from rentl_schemas.conversion import (
    Conversion,
    ConversionRequest,
    ConversionSummary,
    ConversionWarning,
    WarningDetails,
)
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.lines import TranslatedLine


def convert(source: Path, request: ConversionRequest) -> Conversion:
    """Blocks. Writes nothing unless all is well."""
    rows = read_translated(read_bytes(source), str(source))
    if request.expected_line_count not in (None, len(rows)):
        message = f"{source} has {len(rows):,} lines, not the {request.expected_line_count:,} that were expected."
        raise _refused(message, "Check the file, or --expected-line-count.", "expected_line_count", str(len(rows)))
    untranslated = [(number, row) for number, row in enumerate(rows, 1) if _is_untranslated(row)]
    if untranslated and request.untranslated_policy == "error":
        message = f"These lines still have their source text: {some_of([row.line_id for _, row in untranslated])}."
        raise ExportError(message, "Translate them, or pass --untranslated-policy warn.", code="untranslated_text")
    columns = _columns(rows, request)
    _write(source, Path(request.output_path), _rendered(rows, request, columns))
    warnings = list(_losses(rows, request, columns))
    if request.untranslated_policy == "warn":
        message = "still has its source text."
        warnings += (_about("untranslated_text", message, number, row, request) for number, row in untranslated)
    summary = ConversionSummary(
        output_path=request.output_path,
        format=request.format,
        line_count=len(rows),
        untranslated_count=len(untranslated),
        column_count=len(columns) or None,
        columns=columns or None,
    )
    return Conversion(summary=summary, warnings=warnings or None)


def _is_untranslated(row: TranslatedLine) -> bool:
    """Text without letters is copied on purpose."""
    return row.text == row.source_text and any(map(str.isalpha, row.text))


def _columns(rows: Sequence[TranslatedLine], request: ConversionRequest) -> list[str]:
    if request.format in ("jsonl", "txt"):
        return []
    for row in rows:
        for key in clashing_keys(row):
            message = f"Line {row.line_id} has {key!r} in metadata.extra, which is the name of a standard column."
            raise _refused(message, "Rename that key, or export as jsonl.", "metadata.extra", key)
    if not (order := request.column_order):
        return sheet_columns(rows) if request.format == "xlsx" else csv_columns(rows, request.include)
    if repeated := [name for name, count in Counter(order).items() if count > 1]:
        message = f"--column-order repeats {some_of(repeated)}."
        raise _refused(message, "Name each column once.", "column_order", repeated[0])
    if missing := [name for name in ("line_id", "text") if name not in order]:
        message = f"--column-order lacks {' and '.join(missing)}."
        raise _refused(message, "Give the flag once for each column.", "column_order", ", ".join(order))
    return order


def _rendered(rows: Sequence[TranslatedLine], request: ConversionRequest, columns: Sequence[str]) -> bytes:
    match request.format:
        case "csv":
            return csv_bytes(cells(rows, columns))
        case "xlsx":
            return workbook_of(rows, columns)
        case "jsonl":
            return JsonlFormat.render(rows)
        case "txt":
            return TxtFormat.render(rows)


def _write(source: Path, target: Path, data: bytes) -> None:
    try:
        if target.exists() and target.samefile(source):
            raise _refused(f"{target} is the input.", "Give --output another path.", "output_path", str(target))
        if target.exists() and not target.is_file():
            raise ExportError(f"{target} is not a file.", "Give --output the path of a file.")
        replace_file(target, data)
    except OSError as error:
        mend = "Check the path and its permissions, and close any program that has the file open."
        raise ExportError(f"{target} cannot be written: {error.strerror or error}.", mend) from error


def _losses(
    rows: Sequence[TranslatedLine], request: ConversionRequest, columns: Sequence[str]
) -> Iterator[ConversionWarning]:
    for name in columns_with_data(rows) if columns else ():
        # No flag adds the route, so its absence is the default and no loss.
        if name not in columns and name != "route_id":
            details = WarningDetails(field=name, column_name=name, output_path=request.output_path)
            message = f"The column {name!r} is left out, though lines have data for it. --column-order can add it."
            yield ConversionWarning(code="dropped_column", message=message, details=details)
    for number, row in enumerate(rows if request.format == "txt" else (), 1):
        if "\n" in row.text:
            yield _about(
                "line_break", "holds a line break, so it takes several lines of the file.", number, row, request
            )


def _about(code: str, message: str, number: int, row: TranslatedLine, request: ConversionRequest) -> ConversionWarning:
    details = WarningDetails(field="text", line_number=number, provided=row.line_id, output_path=request.output_path)
    return ConversionWarning(code=code, message=f"Line {row.line_id} {message}", details=details)


def _refused(message: str, next_action: str, field: str, provided: str) -> ExportError:
    details = ErrorDetails(field=field, provided=provided)
    return ExportError(message, next_action, code="validation_error", details=details)
