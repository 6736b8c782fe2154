"""The last ingest's script, under a digest of what it was read from. It is safe to delete: the files are read again."""

from array import array
from collections.abc import Sequence

from sqlalchemy import delete, select

from rentl_core.indexed_script import IndexedScript
from rentl_core.store.database import Database
from rentl_core.store.queries import insert_rows, read_rows
from rentl_core.store.tables import parsed_script

_KEYS = "keys"


class ParsedScriptStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def script(self, source: str) -> IndexedScript | None:
        query = select(parsed_script.c.part, parsed_script.c.data).where(parsed_script.c.source == source)
        with self._database.reading() as connection:
            parts: dict[str, bytes] = dict(read_rows(connection, query))
        return IndexedScript.from_parts(parts, source) if parts else None

    def keys(self, script: IndexedScript) -> Sequence[int] | None:
        """Those of its units, if it is the last ingest's."""
        query = select(parsed_script.c.data).filter_by(source=script.source, part=_KEYS)
        with self._database.reading() as connection:
            data: bytes | None = connection.scalar(query)
        return None if data is None else array("q", data)

    def save(self, script: IndexedScript, keys: Sequence[int]) -> None:
        """Call it in the transaction that saves its lines, which has cleared the earlier one."""
        if script.source:
            parts = script.to_parts() | {_KEYS: array("q", keys).tobytes()}
            with self._database.writing() as connection:
                rows = [(script.source, *part) for part in parts.items()]
                insert_rows(connection, parsed_script, ("source", "part", "data"), rows)

    def clear(self) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(parsed_script))
