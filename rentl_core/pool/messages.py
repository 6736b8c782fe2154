"""What a run and the workers of its shards tell each other, through the store.

Prefect 3.9 cannot carry it. Measured: a flow run whose worker was killed is still Running five minutes later, and one
that was marked Crashed while its process slept works on when that wakes. So an attempt holds a lease, and has
heartbeats of its own.

Hosts' clocks are never compared: each side counts its beats, and the other times the silence between them.
"""

from importlib.metadata import version

from rentl_core.agents.setup import Setup
from rentl_core.store.store import Store
from rentl_schemas.base import Record
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.usage import Usage

BEAT_SECONDS = 1.0
SILENT_RUN_SECONDS = 20.0
SILENT_SHARD_SECONDS = 25.0
"""Longer, so that a worker that is cut off has stopped before its shard goes to another."""


def own_version() -> str:
    """Blocks."""
    return version("rentl-flows")


class ShardParameters(Record):
    """One attempt at a shard. These are all the parameters of its flow run."""

    project: str
    store_variable: str
    run_id: str
    shard: int
    attempt: str


class Lease(Record):
    """While it is in the store, under the name "order", its attempt may pay for these lines."""

    name: str
    phase: Phase
    language: str
    turn: int
    lines_language: str
    keys: list[int]
    keys_to_read: list[int] | None = None
    """Those of the lines and their neighbours, in story order. None for an agent that needs the whole script."""
    share: int
    """How many shards of the run may be in flight."""
    setup: Setup
    options: RunOptions


class Heartbeat(Record):
    """A worker of any release must be able to say why it refuses, so fields may be added but never changed."""

    worker: str
    beat: int = 0
    lines: int = 0
    usage: Usage = Usage()
    has_ended: bool = False
    error: ErrorInfo | None = None
    is_fatal: bool = False
    """Asking on would be pointless, at least on this worker."""
    budget_reached: str | None = None


class Messages:
    """Those of one run, or of one attempt within it. Its methods block."""

    def __init__(self, store: Store, *path: str) -> None:
        self._store, self._prefix = store, "/".join(["run", *path, ""])

    def read(self, name: str) -> str | None:
        return self._store.notes.get(self._prefix + name)

    def has(self, name: str) -> bool:
        return self._store.notes.has(self._prefix + name)

    def write(self, name: str, value: str) -> None:
        self._store.notes.put(self._prefix + name, value)

    def wipe(self) -> None:
        self._store.notes.delete_under(self._prefix)
