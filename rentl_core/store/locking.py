"""A lock on the store that dies with its process."""

import threading
import time
from collections.abc import Generator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from rentl_core.store.database import Database

_RUN_LOCK = 0x72656E746C01
# Long enough to outlast a reader that only looks whether the lock is held.
_PATIENCE_SECONDS = 1
_RETAKE_SECONDS = 1


@contextmanager
def trying_lock(database: Database, seconds: float = _PATIENCE_SECONDS) -> Generator[bool]:
    with _file_lock(database, seconds) if database.is_sqlite else _advisory_lock(database, seconds) as got_it:
        yield got_it


@contextmanager
def _file_lock(database: Database, seconds: float) -> Generator[bool]:
    lock = FileLock(Path(str(database.place)).with_name("run.lock"), thread_local=False)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def _advisory_lock(database: Database, seconds: float) -> Generator[bool]:
    with database.translating_errors():
        connection = _take(database)
        if connection is None and seconds:
            time.sleep(seconds)
            connection = _take(database)
    if connection is None:
        yield False
        return
    done = threading.Event()
    keeper = threading.Thread(target=_keep, args=(database, connection, done), daemon=True)
    keeper.start()
    try:
        yield True
    finally:
        done.set()
        keeper.join()


def _take(database: Database) -> Connection | None:
    with ExitStack() as unless_taken:
        connection = unless_taken.enter_context(database.engine.connect())
        connection.execution_options(isolation_level="AUTOCOMMIT")
        # Keepalives let the server notice a host that lost power, and free its lock.
        connection.execute(text("SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10"))
        if not connection.scalar(text("SELECT pg_try_advisory_lock(:key)"), {"key": _RUN_LOCK}):
            return None
        unless_taken.pop_all()
        return connection


def _keep(database: Database, connection: Connection | None, done: threading.Event) -> None:
    """The lock goes with its connection, which a restart of the server ends. The run goes on, so it is taken again."""
    while not done.wait(_RETAKE_SECONDS):
        try:
            connection = connection or _take(database)
            if connection:
                connection.execute(text("SELECT 1"))
        except DBAPIError:
            if connection:
                connection.close()
            connection = None
    if connection:
        with suppress(DBAPIError), connection:
            connection.execute(text("SELECT pg_advisory_unlock(:key)"), {"key": _RUN_LOCK})
