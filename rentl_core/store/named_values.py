"""A table of two columns: a name, and a text that is read and written whole."""

from collections.abc import Mapping

from sqlalchemy import Table, bindparam, delete, func, insert, select

from rentl_core.store.database import Database


class NamedValues:
    def __init__(self, database: Database, table: Table) -> None:
        self._database, self._table = database, table
        self._name, self._value = table.c

    def get(self, name: str) -> str | None:
        with self._database.reading() as connection:
            return connection.scalar(select(self._value).where(self._name == name))

    def has(self, name: str) -> bool:
        with self._database.reading() as connection:
            return connection.scalar(select(self._name).where(self._name == name)) is not None

    def all(self) -> dict[str, str]:
        with self._database.reading() as connection:
            return {row[0]: row[1] for row in connection.execute(select(self._table).order_by(self._name))}

    def put(self, name: str, value: str) -> None:
        with self._database.writing() as connection:
            self._database.put(connection, self._table, **{self._name.key: name, self._value.key: value})

    def replace_all(self, values: Mapping[str, str]) -> None:
        """Writes only what differs."""
        with self._database.writing() as connection:
            before = self.all()
            if gone := [{"old": name} for name, value in before.items() if values.get(name) != value]:
                connection.execute(delete(self._table).where(self._name == bindparam("old")), gone)
            if new := [pair for pair in values.items() if before.get(pair[0]) != pair[1]]:
                rows = [{self._name.key: name, self._value.key: value} for name, value in new]
                connection.execute(insert(self._table), rows)

    def delete_under(self, prefix: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(self._table).where(func.substr(self._name, 1, len(prefix)) == prefix))
