"""What agents made of lines. Rows are only ever added."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, func, select

from rentl_core.store.database import Database
from rentl_core.store.line_states import delete_states
from rentl_core.store.queries import among, insert_rows, read_rows
from rentl_core.store.rows import HistoryEntry, Result, StoredResult
from rentl_core.store.tables import requests, results
from rentl_schemas.phases import Phase

_REPEATING = ("kind", "recipe_fingerprint", "outcome", "data", "run_id")
_as_result: Callable[[tuple[Any, ...]], Result] = partial(tuple[Any, ...].__new__, Result)


class ResultStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, kind: str, language: str, agent: str, made: Sequence[Result], request_id: str | None = None) -> None:
        shared = {"kind": kind, "language": language, "agent": agent, "request_id": request_id}
        with self._database.writing() as connection:
            rows = [(*result, *shared.values()) for result in made]
            insert_rows(connection, results, (*Result._fields, *shared), rows)
            delete_states(connection, language, [result.key for result in made])

    def has_any(self, kind: str, language: str) -> bool:
        query = select(results.c.id).where(results.c.kind == kind, results.c.language == language).limit(1)
        with self._database.reading() as connection:
            return connection.scalar(query) is not None

    def of_kind(self, kind: str, language: str, *, with_text: bool = False) -> Iterator[Result]:
        """Oldest first."""
        query = select(*(results.c[name] for name in Result._fields)).order_by(results.c.id)
        query = query.where(results.c.kind == kind, results.c.language == language)
        with self._database.reading() as connection:
            wanted = query.where(results.c.text.is_not(None)) if with_text else query
            yield from map(_as_result, read_rows(connection, wanted, _REPEATING))

    def by_kind(self, language: str, keys: Collection[int]) -> dict[str, list[Result]]:
        """All that these lines have. Each line's are oldest first."""
        query = select(*(results.c[name] for name in Result._fields), results.c.kind.label("kind"))
        query = query.where(results.c.language == language).order_by(results.c.key, results.c.id)
        found: defaultdict[str, list[Result]] = defaultdict(list)
        with self._database.reading() as connection:
            for wanted in among(results.c.key, keys):
                for row in read_rows(connection, query.where(wanted), _REPEATING):
                    found[row[-1]].append(_as_result(row[:-1]))
        return found

    def for_inputs(self, kind: str, language: str, fingerprints: Collection[int]) -> list[Result]:
        """Those of any line, retired or not. Each input's are oldest first."""
        batches = among(results.c.input_fingerprint, fingerprints)
        return [each.result for wanted in batches for each in self._stored(language, wanted & (results.c.kind == kind))]

    def of_lines(
        self, language: str, keys: Collection[int], but: Collection[str] = ()
    ) -> dict[int, list[StoredResult]]:
        """By key, oldest first, from all kinds `but` these."""
        found: dict[int, list[StoredResult]] = {}
        for wanted in among(results.c.key, keys):
            for each in self._stored(language, wanted & results.c.kind.not_in(but)):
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

    def keys_since(self, row: int, language: str) -> set[int]:
        """The lines that have been given a result after that row."""
        query = select(results.c.key).where(results.c.id > row, results.c.language == language)
        with self._database.reading() as connection:
            return {row[0] for row in read_rows(connection, query)}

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
