"""One run at a time holds a project."""

from collections.abc import Generator
from contextlib import contextmanager

from rentl_core.errors import RunError
from rentl_core.store.locking import trying_lock
from rentl_core.store.store import Store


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
    with trying_lock(store.database) as got_it:
        if not got_it:
            raise ProjectBusy(store)
        yield


def is_held(store: Store) -> bool:
    with trying_lock(store.database, seconds=0) as got_it:
        return not got_it
