"""The local Prefect server. As `python -m flows.server PORT [ui]` it lives as long as its stdin."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from rentl_core.memory import without_collecting_garbage

HOST = "127.0.0.1"
USUAL_PORT = 4200

_SETTINGS = {
    # One by one, task runs are written so slowly that a short-lived server would lose them.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
}


def ui_url(port: int) -> str:
    """Without /v2, a link to a run opens Prefect's older UI, whose graph is hard to read once a phase is blocked."""
    return f"http://{HOST}:{port}/v2"


def serve(port: int, *, lasting: bool) -> None:
    """Blocks. Call it before anything imports Prefect, which reads its settings once."""
    for name, value in _SETTINGS.items():
        os.environ.setdefault(name, value)
    os.environ.setdefault("PREFECT_UI_URL", ui_url(port))
    os.environ.update(PREFECT_API_URL=f"http://{HOST}:{port}/api", PREFECT_SERVER_UI_API_URL="/api")

    with without_collecting_garbage():
        import uvicorn
        from prefect.server.api.server import create_app

        wait_for_sqlite_locks()
        app = create_app(final=True, ephemeral=not lasting)
    uvicorn.run(app, host=HOST, port=port, log_level="warning", timeout_graceful_shutdown=2)


def wait_for_sqlite_locks() -> None:
    """Prefect reads and then writes in a deferred transaction, which fails at once if another is writing.

    The client would get a 503 and sleep for seconds. BEGIN IMMEDIATE waits its turn instead.
    """
    from prefect.server.database.configurations import AioSqliteConfiguration

    begin = AioSqliteConfiguration.begin_transaction

    def begin_immediately(self: AioSqliteConfiguration, session: Any, with_for_update: bool = False) -> Any:
        return begin(self, session, True)

    AioSqliteConfiguration.begin_transaction = begin_immediately


def _exit_with_the_run() -> None:
    """The run closes stdin once its records are written, or by dying. SQLite survives either."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group, but the run still has to tell us that it was interrupted.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=_exit_with_the_run, daemon=True).start()
    with ThreadPoolExecutor() as thread:  # On the main one, uvicorn would put in its own signal handlers.
        thread.submit(serve, int(sys.argv[1]), lasting="ui" in sys.argv).result()
