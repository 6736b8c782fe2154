"""Talking to the Prefect server from a command."""

import os
import ssl
from collections.abc import Generator
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any

import httpx
from prefect import get_client
from prefect.client import orchestration
from prefect.settings import PREFECT_API_URL, PREFECT_UI_URL, temporary_settings

from flows.local_server import Server, lasting_url
from flows.server import USUAL_PORT, ui_url
from rentl_core.errors import RunError
from rentl_core.redaction import Redactor


@contextmanager
def connected_to(server: Server) -> Generator[None]:
    server.wait_until_up()
    load_certificates_once()
    os.environ["PREFECT_API_URL"] = server.url
    settings: dict[Any, str] = {PREFECT_API_URL: server.url}
    if links := _links_of(server):
        settings[PREFECT_UI_URL] = os.environ.setdefault("PREFECT_UI_URL", links)
    with temporary_settings(settings):
        with get_client(sync_client=True) as client:
            error = client.api_healthcheck()
        if error:
            raise RunError(
                Redactor()(f"The Prefect server at {server.url} does not answer: {error}."),
                "Start it, or unset PREFECT_API_URL to let rentl use a local one.",
            )
        try:
            yield
        except httpx.HTTPError as failure:
            raise server_failed(failure) from None


@cache
def load_certificates_once() -> None:
    """Prefect loads the root certificates anew for each client, and makes a client for each phase: 40 ms a time."""
    sharing = {**vars(ssl), "create_default_context": cache(ssl.create_default_context)}
    orchestration.ssl = SimpleNamespace(**sharing)  # pyright: ignore[reportPrivateImportUsage]


def _links_of(server: Server) -> str | None:
    """A run's own server is gone before anyone follows a link, which therefore leads to `rentl ui`."""
    if server.url == lasting_url():
        return ui_url(httpx.URL(server.url).port or USUAL_PORT)
    return ui_url(USUAL_PORT) if server.process else None


def server_failed(error: Exception) -> RunError:
    return RunError(
        Redactor()(f"A request to the Prefect server failed: {str(error) or type(error).__name__}"),
        "Check that the server is running and accepts you, then run again. Finished work is kept.",
    )
