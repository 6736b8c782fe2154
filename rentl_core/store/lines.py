"""The script as it was last ingested, and every line that it had before."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import BigInteger, Connection, Insert, bindparam, delete, insert, select

from rentl_core.batching import batches
from rentl_core.store.database import Database
from rentl_core.store.line_states import delete_states
from rentl_core.store.named_values import NamedValues
from rentl_core.store.queries import ROWS_AT_ONCE, among, read_rows
from rentl_core.store.rows import KnownLine
from rentl_core.store.tables import line_versions, lines, parsed_script, results, script_order
from rentl_schemas.lines import Line

_ORDER = "current"
_WHOLE_ORDER = "with_retired"
_as_known: Callable[[Sequence[Any]], KnownLine] = partial(tuple[Any, ...].__new__, KnownLine)


class LineStore:
    def __init__(self, database: Database) -> None:
        self._database, self._orders = database, NamedValues(database, script_order)

    def order(self) -> list[int]:
        """The keys of the lines that are not retired, in story order."""
        return json.loads(self._orders.get(_ORDER) or "[]")

    def whole_order(self) -> list[int]:
        """`order`, with each retired line where it last stood."""
        if earlier := self._orders.get(_WHOLE_ORDER):
            return _with_retired(self.order(), json.loads(earlier))
        # Keys are first given in story order, which is the best guess where no run has noted more.
        with self._database.reading() as connection:
            keys = connection.scalars(select(lines.c.key).order_by(lines.c.key)).all()
        return _with_retired(self.order(), keys)

    def with_translations(self) -> list[tuple[int, Line]]:
        """The lines whose files held a translation, in story order."""
        query = select(lines.c.key, lines.c.line).where(lines.c.line.contains('"existing":'))
        with self._database.reading() as connection:
            found: dict[int, str] = {row[0]: row[1] for row in connection.execute(query)}
        return [(key, Line.model_validate_json(found[key])) for key in self.order() if key in found]

    def has_script(self) -> bool:
        return self._orders.has(_ORDER)

    def known(self) -> dict[int, KnownLine]:
        query = select(*(lines.c[name] for name in KnownLine._fields))
        with self._database.reading() as connection:
            return {row[0]: _as_known(row) for row in read_rows(connection, query, ("scene_id", "speaker"))}

    def versions(self) -> list[KnownLine]:
        """Oldest first."""
        query = select(*(line_versions.c[name] for name in KnownLine._fields)).order_by(line_versions.c.id)
        with self._database.reading() as connection:
            return [KnownLine._make(row) for row in connection.execute(query)]

    def current(self, keys: Sequence[int] | None = None) -> list[tuple[int, Line]]:
        """The script, or only the lines with these `keys`."""
        keys = self.order() if keys is None else keys
        with self._database.reading() as connection:
            stored = _serialised(connection, keys)
        return [(key, Line.model_validate_json(stored[key])) for key in keys]

    def save(self, script: Iterable[tuple[int, Line]], run_id: str, donors: Mapping[int, int] | None = None) -> None:
        """All or nothing. Lines that the script no longer has stay, retired. A line gets its donor's results."""
        with self._database.writing() as connection:
            connection.execute(delete(parsed_script))
            order, earlier = list[int](), self.whole_order()
            for batch in batches(script, ROWS_AT_ONCE):
                order += (key for key, _ in batch)
                _save_changed(connection, batch, run_id)
            if donors:
                connection.execute(_copy_results(), [{"heir": key, "donor": donor} for key, donor in donors.items()])
                delete_states(connection, None, donors.keys())
            if earlier and order != self.order():
                self._orders.put(_WHOLE_ORDER, json.dumps(_with_retired(order, earlier)))
            self._orders.put(_ORDER, json.dumps(order))

    def add_retired(self, retired: Mapping[int, Line]) -> None:
        """Lines that this copy of the script has never had. Their keys must be new."""
        rows = [
            {**_known(key, line), "line": line.model_dump_json(exclude_defaults=True)} for key, line in retired.items()
        ]
        if rows:
            with self._database.writing() as connection:
                connection.execute(insert(lines), rows)


def _serialised(connection: Connection, keys: Sequence[int]) -> dict[int, str]:
    queries = map(select(lines.c.key, lines.c.line).where, among(lines.c.key, keys))
    return dict(row for query in queries for row in read_rows(connection, query))


def _save_changed(connection: Connection, script: Sequence[tuple[int, Line]], run_id: str) -> None:
    stored = _serialised(connection, [key for key, _ in script])
    rows: list[dict[str, object]] = []
    versions: list[dict[str, object]] = []
    for key, line in script:
        serialised = line.model_dump_json(exclude_defaults=True)
        if stored.get(key) == serialised:
            continue
        rows.append({**_known(key, line), "line": serialised})
        if key in stored and (before := Line.model_validate_json(stored[key])).text != line.text:
            versions.append({**_known(key, before), "run_id": run_id})
    if replaced := [{"old": row["key"]} for row in rows if row["key"] in stored]:
        connection.execute(delete(lines).where(lines.c.key == bindparam("old")), replaced)
    if rows:
        connection.execute(insert(lines), rows)
    if versions:
        connection.execute(insert(line_versions), versions)


def _with_retired(order: Sequence[int], earlier: Sequence[int]) -> list[int]:
    """Each key that only `earlier` has follows the line that it followed there."""
    live, following, last = set(order), dict[int, list[int]](), 0
    for key in earlier:
        if key in live:
            last = key
        else:
            following.setdefault(last, []).append(key)
    return [*following.get(0, ()), *(key for own in order for key in (own, *following.get(own, ())))]


def _copy_results() -> Insert:
    """Without their requests, which were paid for once."""
    kept = [column for column in results.c if column.name not in ("id", "key", "request_id")]
    theirs = select(bindparam("heir", type_=BigInteger), *kept).where(results.c.key == bindparam("donor"))
    return insert(results).from_select([results.c.key, *kept], theirs.order_by(results.c.id))


def _known(key: int, line: Line) -> dict[str, object]:
    return KnownLine(key, line.line_id, line.scene_id, line.speaker, line.text)._asdict()
