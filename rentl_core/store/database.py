"""Connecting to the store, on SQLite or PostgreSQL."""

import sqlite3
import threading
from collections.abc import Generator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from rentl_core.errors import ConfigError, StoreError


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def postgres_url(variable: str, environment: Mapping[str, str]) -> URL:
    mend = f"Set {variable} to an address such as postgresql://user:password@host/database."
    if not environment.get(variable):
        raise ConfigError(f"The store's address is read from {variable}, which is not set.", mend)
    try:
        url = make_url(environment[variable])
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise ConfigError(f"{variable} does not hold a PostgreSQL address.", mend)
    # The rest of such a password would be taken for the host, and shown in errors.
    if url.password is not None and environment[variable].split(":", 2)[2].count("@") > 1:
        raise ConfigError(f"The password in {variable} holds an @.", "Write it as %40.")
    return url.set(drivername="postgresql+psycopg")


class Database:
    """Safe to use from several threads. The driver's errors leave it as `StoreError`."""

    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.place = url.database if self.is_sqlite else f"{url.host or 'localhost'}/{url.database}"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgres_engine(url)
        # SQLite's own waiting for a writer polls, which is far slower than a queue.
        self._writing = threading.Lock()
        self._transactions: dict[int, Connection] = {}
        """Those that are open, by thread."""

    @contextmanager
    def reading(self) -> Generator[Connection]:
        own = self._transactions.get(threading.get_ident())
        with self.translating_errors(), nullcontext(own) if own else self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Generator[Connection]:
        """One transaction, which all that this thread reads and writes within it joins."""
        if (thread := threading.get_ident()) in self._transactions:
            yield self._transactions[thread]
            return
        with self._writing, self.translating_errors(), self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._transactions[thread] = connection
            try:
                yield connection
            finally:
                del self._transactions[thread]

    def put(self, connection: Connection, table: Table, **row: object) -> None:
        """Inserts the row, or replaces the one with its key."""
        if self.is_sqlite:  # PostgreSQL's dialect is slow to import.
            from sqlalchemy.dialects.sqlite import insert
        else:
            from sqlalchemy.dialects.postgresql import insert

        statement = insert(table).values(row)
        connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=row))

    @contextmanager
    def translating_errors(self) -> Generator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:  # The latter comes from reading the driver's own cursor.
            # Later lines may quote rows.
            cause = " ".join(str(getattr(error, "orig", error)).partition("\n")[0].split()).rstrip(".")
            raise StoreError(f"The store at {self.place} failed: {cause}.", self._advice(cause)) from None

    def _advice(self, cause: str) -> str:
        if "malformed" in cause or "not a database" in cause:
            return "The file is damaged. Restore it from a backup, or move it away and use `rentl import` on an export."
        if "authentication" in cause or "does not exist" in cause or "pg_hba" in cause:
            return "Check the user, password and database in the store's address, and that this machine may connect."
        where = "the disk has space and is writable" if self.is_sqlite else "the server is up and has space"
        return f"Check that {where}, then run again. What was stored is kept."

    def revision(self) -> str | None:
        with self.reading() as connection:
            if not inspect(connection).has_table("rentl_version"):
                return None
            return connection.scalar(text("SELECT version_num FROM rentl_version"))


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": 60, "isolation_level": None}, hide_parameters=True)

    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA journal_mode=WAL")  # Readers then never wait for a run.

    event.listen(engine, "connect", prepare)
    return engine


def _postgres_engine(url: URL) -> Engine:
    # Without the last two, a connection that a home router has dropped hangs for a quarter of an hour or more.
    settings = {"client_encoding": "utf8", "connect_timeout": 15, "keepalives_idle": 30, "tcp_user_timeout": 60_000}
    return create_engine(url, pool_pre_ping=True, connect_args=settings, hide_parameters=True)
