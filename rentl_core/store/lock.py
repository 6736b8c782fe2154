"""One run at a time holds a project, by a lock that dies with its process."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import text

from rentl_core.errors import RunError
from rentl_core.store.database import Database
from rentl_core.store.store import Store

_RUN_LOCK = 0x72656E746C01
# Long enough to outlast a reader that only looks whether the lock is held.
_PATIENCE_SECONDS = 1


class ProjectBusy(RunError):
    def __init__(self, store: Store) -> None:
        running = store.runs(1, status="running")
        holder = "Another rentl command"
        if running:
            holder = f"Run {running[0].run_id}, started {running[0].started_at.astimezone():%Y-%m-%d %H:%M},"
        super().__init__(
            f"{holder} is still working on this project.",
            "Wait for it (`rentl status --watch`), or stop it; what it has finished is kept.",
        )


@contextmanager
def holding(store: Store) -> Generator[None]:
    with _trying(store.database, _PATIENCE_SECONDS) as got_it:
        if not got_it:
            raise ProjectBusy(store)
        yield


def is_held(store: Store) -> bool:
    with _trying(store.database, 0) as got_it:
        return not got_it


@contextmanager
def _trying(database: Database, seconds: float) -> Generator[bool]:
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
    with database.reading() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        # Keepalives let the server notice a host that lost power, and free its lock.
        connection.execute(text("SET tcp_keepalives_idle = 60"))
        attempt = text("SELECT pg_try_advisory_lock(:key)").bindparams(key=_RUN_LOCK)
        got_it = connection.scalar(attempt)
        if not got_it and seconds:
            connection.execute(text("SELECT pg_sleep(:seconds)"), {"seconds": seconds})
            got_it = connection.scalar(attempt)
        try:
            yield bool(got_it)
        finally:
            if got_it and not connection.invalidated:
                connection.execute(text("SELECT pg_advisory_unlock(:key)"), {"key": _RUN_LOCK})
