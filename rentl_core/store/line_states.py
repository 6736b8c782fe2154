"""What each line has and waits for, in each language. The rows follow from the results, so they are safe to delete."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Connection, delete, select

from rentl_core.store.database import Database
from rentl_core.store.queries import among, insert_rows, read_rows
from rentl_core.store.rows import LineState
from rentl_core.store.tables import line_states, results

_as_state: Callable[[tuple[Any, ...]], LineState] = partial(tuple[Any, ...].__new__, LineState)


class LineStateStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, language: str, keys: Collection[int] | None = None) -> dict[int, LineState]:
        """By key. Without `keys`, those of all lines."""
        query = select(*(line_states.c[name] for name in LineState._fields)).where(line_states.c.language == language)
        queries = [query] if keys is None else map(query.where, among(line_states.c.key, keys))
        with self._database.reading() as connection:
            return {row[0]: _as_state(row) for each in queries for row in read_rows(connection, each)}

    def save(self, language: str, states: Sequence[LineState], last_result: int) -> None:
        """`last_result` was the newest when they were worked out. A line that has got another since keeps no row."""
        later = select(results.c.key).where(results.c.id > last_result, results.c.language == language)
        with self._database.writing() as connection:
            delete_states(connection, language, [state.key for state in states])
            rows = [(language, *state) for state in states]
            insert_rows(connection, line_states, ("language", *LineState._fields), rows)
            delete_states(connection, language, set(connection.scalars(later)))

    def clear(self) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(line_states))


def delete_states(connection: Connection, language: str | None, keys: Collection[int]) -> None:
    """Call it in the transaction that gives these lines a result. Without a `language`, in all of them."""
    of_language = delete(line_states)
    if language is not None:
        of_language = of_language.where(line_states.c.language == language)
    for wanted in among(line_states.c.key, keys):
        connection.execute(of_language.where(wanted))
