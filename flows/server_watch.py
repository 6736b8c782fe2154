"""Noticing that the Prefect server has gone. Left to itself, Prefect's client would retry each call for a minute."""

import contextvars
import os
import sys
import threading
import time
from collections.abc import Generator
from contextlib import contextmanager
from typing import NoReturn

import httpx

from rentl_core.errors import RunError
from rentl_core.redaction import Redactor

PATIENCE_SECONDS = 20
"""Long enough for a restart, and short enough for the run to have ended within half a minute."""

_SLOW_SECONDS = 10


class ServerGone(RunError):
    code = "prefect_server_gone"

    def __init__(self, url: str) -> None:
        super().__init__(
            Redactor()(f"The Prefect server at {url} is gone: it has not answered for {PATIENCE_SECONDS} s."),
            "Finished work is kept. Start the server again, then run again.",
        )


class ServerWatch:
    """It asks from a thread of its own, so that a busy event loop does not look like a dead server."""

    def __init__(self) -> None:
        self.url = ""
        self.is_gone = False
        self._heard_at, self._has_failed = time.monotonic(), False

    @property
    def is_silent(self) -> bool:
        return self._has_failed or (bool(self.url) and time.monotonic() - self._heard_at > _SLOW_SECONDS)

    @contextmanager
    def watching(self) -> Generator[None]:
        from prefect.settings import get_current_settings

        self.url, self._heard_at = get_current_settings().api.url or "", time.monotonic()
        done = threading.Event()
        if self.url:
            threading.Thread(target=contextvars.copy_context().run, args=(self._ask_until, done), daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _ask_until(self, done: threading.Event) -> None:
        from prefect import get_client
        from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings

        with temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}), get_client(sync_client=True) as client:
            while not (done.wait(1) or self.is_gone):
                deadline = self._heard_at + PATIENCE_SECONDS
                try:
                    client.request("GET", "/health", timeout=max(deadline - time.monotonic(), 2))
                    self._has_failed = False
                except httpx.HTTPError as error:
                    self._has_failed = not isinstance(error, httpx.HTTPStatusError) or error.response.is_server_error
                if self._has_failed:
                    self.is_gone = time.monotonic() > deadline
                else:
                    self._heard_at = time.monotonic()


def exit_at_once(code: int) -> NoReturn:
    """At a normal exit, Prefect would try for minutes to deliver its queued logs and events."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
