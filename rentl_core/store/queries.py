"""Reading and writing many rows. A large game has half a million, so they go as the driver's own tuples."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Executable, Table, literal_column

ROWS_AT_ONCE = 10_000


def among(column: Column[int], numbers: Collection[int]) -> Iterator[ColumnElement[bool]]:
    """A condition for each batch of `numbers`. They are spelt out, since SQLite takes only 32,766 parameters."""
    ordered = sorted(numbers)
    for start in range(0, len(ordered), ROWS_AT_ONCE):
        batch = ordered[start : start + ROWS_AT_ONCE]
        if batch[-1] - batch[0] + 1 == len(set(batch)):
            yield column.between(batch[0], batch[-1])
        else:
            yield column.bool_op("IN")(literal_column(f"({','.join(map('{:d}'.format, batch))})"))


def read_rows(connection: Connection, query: Executable, repeating: Collection[str] = ()) -> Iterator[tuple[Any, ...]]:
    """Equal values of the `repeating` columns become one object, which saves memory."""
    found = connection.execute(query)
    places = [place for place, name in enumerate(found.keys()) if name in repeating]
    while found.cursor and (rows := found.cursor.fetchmany(ROWS_AT_ONCE)):
        if not places:
            yield from rows
            continue
        columns: list[Any] = list(zip(*rows, strict=True))
        for place in places:
            columns[place] = map(dict[Any, Any]().setdefault, columns[place], columns[place])
        yield from zip(*columns, strict=True)


def insert_rows(connection: Connection, table: Table, columns: Sequence[str], rows: list[tuple[Any, ...]]) -> None:
    quote = connection.dialect.identifier_preparer.quote
    names = ", ".join(quote(table.c[name].name) for name in columns)
    marks = ", ".join(["?" if connection.dialect.paramstyle == "qmark" else "%s"] * len(columns))
    if rows:
        connection.exec_driver_sql(f"INSERT INTO {quote(table.name)} ({names}) VALUES ({marks})", rows)
