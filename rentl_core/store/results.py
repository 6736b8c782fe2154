"""What agents made of lines. Rows are only ever added."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, func, insert, select, text

from rentl_core.store.database import Database
from rentl_core.store.rows import HistoryEntry, Result, StoredResult
from rentl_core.store.tables import requests, results
from rentl_schemas.phases import Phase

_ROWS_AT_ONCE = 10_000
_MOST_KEYS = 60_000
_as_result: Callable[[tuple[Any, ...]], Result] = partial(tuple[Any, ...].__new__, Result)


def _shared(values: Sequence[Any]) -> Iterator[Any]:
    """Equal values become one object."""
    return map(dict[Any, Any]().setdefault, values, values)


def _among(keys: Collection[int]) -> ColumnElement[bool]:
    """Spelt out, since SQLite takes only 32,766 parameters."""
    return results.c.key.bool_op("IN")(text(f"({','.join(f'{key:d}' for key in keys)})"))


class ResultStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, kind: str, language: str, agent: str, made: Sequence[Result], request_id: str | None = None) -> None:
        shared = {"kind": kind, "language": language, "agent": agent, "request_id": request_id}
        with self._database.writing() as connection:
            for start in range(0, len(made), _ROWS_AT_ONCE):
                rows = [result._asdict() | shared for result in made[start : start + _ROWS_AT_ONCE]]
                connection.execute(insert(results), rows)

    def of_kind(
        self, kind: str, language: str, keys: Collection[int] | None = None, *, and_texts: bool = False
    ) -> Iterator[Result]:
        """Oldest first. Given `keys`, it may leave out other lines' results; with `and_texts`, not those with text."""
        query = select(*(results.c[name] for name in Result._fields))
        query = query.where(results.c.kind == kind, results.c.language == language).order_by(results.c.id)
        if keys is not None and not keys:
            return
        if keys is not None and len(keys) <= _MOST_KEYS:
            wanted = _among(keys)
            query = query.where(wanted | results.c.text.is_not(None) if and_texts else wanted)
        with self._database.reading() as connection:
            # The driver's own tuples, taken by column: a large game's half a million rows are read in every run.
            cursor = connection.execute(query).cursor
            while cursor and (rows := cursor.fetchmany(_ROWS_AT_ONCE)):
                keys, inputs, terms, recipes, outcomes, texts, data, runs = zip(*rows, strict=True)
                columns = keys, inputs, terms, _shared(recipes), _shared(outcomes), texts, _shared(data), _shared(runs)
                yield from map(_as_result, zip(*columns, strict=True))

    def of_lines(
        self, language: str, keys: Collection[int], but: Collection[str] = ()
    ) -> dict[int, list[StoredResult]]:
        """By key, oldest first, from all kinds `but` these."""
        found: dict[int, list[StoredResult]] = {}
        ordered = sorted(keys)
        for start in range(0, len(ordered), _ROWS_AT_ONCE):
            wanted = _among(ordered[start : start + _ROWS_AT_ONCE]) & results.c.kind.not_in(but)
            for each in self._stored(language, wanted):
                found.setdefault(each.result.key, []).append(each)
        return found

    def keys_by_input(self, kind: str, language: str) -> dict[int, list[int]]:
        """For each input fingerprint, the lines that have a result for it. The newest result's comes last."""
        query = select(results.c.input_fingerprint, results.c.key).order_by(results.c.run_id, results.c.key)
        found: dict[int, list[int]] = {}
        with self._database.reading() as connection:
            for input_fingerprint, key in connection.execute(
                query.where(results.c.kind == kind, results.c.language == language)
            ):
                found.setdefault(input_fingerprint, []).append(key)
        return found

    def beside_script(self, language: str) -> list[StoredResult]:
        """Those that are not for a line of the script, such as terms. Oldest first."""
        return self._stored(language, results.c.key < 0)

    def summaries(self) -> list[StoredResult]:
        """Oldest first."""
        kinds = [name for name in self.kinds() if name.startswith(f"{Phase.CONTEXT}/")]
        return self._stored("", results.c.kind.in_(kinds) & results.c.text.is_not(None))

    def _stored(self, language: str, wanted: ColumnElement[bool]) -> list[StoredResult]:
        query = select(results.c.id, results.c.kind, *(results.c[name] for name in Result._fields))
        with self._database.reading() as connection:
            cursor = connection.execute(query.where(wanted, results.c.language == language)).cursor
            rows: list[Any] = sorted(cursor.fetchall()) if cursor else []
        return [StoredResult(row[0], row[1], _as_result(row[2:])) for row in rows]

    def kinds(self) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(select(results.c.kind).distinct().order_by(results.c.kind)))

    def last_row(self) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(func.max(results.c.id))) or 0

    def has_any(self, language: str) -> bool:
        with self._database.reading() as connection:
            return connection.scalar(select(results.c.id).where(results.c.language == language).limit(1)) is not None

    def keys_since(self, row: int, language: str) -> set[int]:
        """The lines that have been given a result after that row."""
        query = select(results.c.key).where(results.c.id > row, results.c.language == language)
        with self._database.reading() as connection:
            return set(connection.scalars(query))

    def since(self, row: int, kind: str, language: str, run_id: str) -> list[tuple[int, Result]]:
        """What a run has stored of this kind after that row, oldest first, each with its own row's number."""
        query = select(results.c.id, *(results.c[name] for name in Result._fields)).order_by(results.c.id)
        query = query.where(results.c.kind == kind, results.c.language == language, results.c.run_id == run_id)
        with self._database.reading() as connection:
            return [
                (found[0], Result._make(found[1:])) for found in connection.execute(query.where(results.c.id > row))
            ]

    def history(self, key: int) -> list[HistoryEntry]:
        query = (
            select(
                *(results.c[name] for name in ("run_id", "language", "agent", "outcome", "text", "data")),
                requests.c.model,
                (requests.c.total_tokens / requests.c.line_count).label("tokens"),
                (requests.c.cost_usd / requests.c.line_count).label("cost_usd"),
            )
            .outerjoin(requests, requests.c.request_id == results.c.request_id)
            .where(results.c.key == key)
            .order_by(results.c.id)
        )
        with self._database.reading() as connection:
            return [HistoryEntry.model_validate(dict(row)) for row in connection.execute(query).mappings()]
