"""Which columns an exported table has, and what goes in them."""

import json
from collections.abc import Collection, Iterator, Sequence

from pydantic import JsonValue

from rentl_schemas.lines import TranslatedLine

STANDARD_COLUMNS = ("line_id", "text", "route_id", "scene_id", "speaker", "source_text", "metadata")


def extra_of(row: TranslatedLine) -> dict[str, JsonValue]:
    extra = row.metadata.get("extra") if row.metadata else None
    return extra if isinstance(extra, dict) else {}


def columns_with_data(rows: Sequence[TranslatedLine]) -> list[str]:
    """The standard ones in their order, then the keys of `metadata.extra`, sorted."""
    described = [name for name in STANDARD_COLUMNS[2:-1] if any(getattr(row, name) for row in rows)]
    metadata = ["metadata"] if any(map(_own_metadata, rows)) else []
    extra = {key for row in rows for key in extra_of(row)}.difference(STANDARD_COLUMNS)
    return ["line_id", "text", *described, *metadata, *sorted(extra)]


def one_of_each_shape(rows: Sequence[TranslatedLine]) -> list[TranslatedLine]:
    """A few that ask for the same columns as all."""

    def shape(row: TranslatedLine) -> tuple[object, ...]:
        described = (bool(getattr(row, name)) for name in STANDARD_COLUMNS[2:-1])
        return (row.source_columns, *described, bool(_own_metadata(row)), *extra_of(row))

    return list({shape(row): row for row in rows}.values())


def csv_columns(rows: Sequence[TranslatedLine], include: Collection[str] = ()) -> list[str]:
    """The columns of the table that the lines came from, if they came from one."""
    own = dict.fromkeys(name for header in dict.fromkeys(row.source_columns for row in rows) for name in header or ())
    asked = [name for name in STANDARD_COLUMNS if name in include]
    if own:
        return [*(name for name in ("line_id", "text") if name not in own), *(own | dict.fromkeys(asked))]
    return ["line_id", "text", *asked, *(name for name in columns_with_data(rows) if name not in STANDARD_COLUMNS[:-1])]


def cells(rows: Sequence[TranslatedLine], columns: Sequence[str]) -> Iterator[Sequence[str]]:
    """The header, then each row."""
    yield columns
    for row in rows:
        yield [_cell(row, column) for column in columns]


def _cell(row: TranslatedLine, column: str) -> str:
    if column == "metadata":
        value = _own_metadata(row) or None
    elif column == "route_id":  # Exports of 0.1 have it among the extra columns.
        value = row.route_id or extra_of(row).get(column)
    else:
        value = getattr(row, column) if column in STANDARD_COLUMNS else extra_of(row).get(column)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def clashing_keys(row: TranslatedLine) -> dict[str, JsonValue]:
    """Those of `metadata.extra` that cannot have a column, because a standard one has their name."""
    return {key: value for key, value in extra_of(row).items() if key in STANDARD_COLUMNS and key != "route_id"}


def _own_metadata(row: TranslatedLine) -> dict[str, JsonValue]:
    """All that has no column of its own."""
    if not row.metadata or not isinstance(row.metadata.get("extra"), dict):
        return row.metadata or {}
    own = {key: value for key, value in row.metadata.items() if key != "extra"}
    return {**own, "extra": clashing} if (clashing := clashing_keys(row)) else own
