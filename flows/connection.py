"""Talking to the Prefect server from a command."""

import os
from collections.abc import Generator
from contextlib import contextmanager

import httpx
from prefect import get_client
from prefect.settings import PREFECT_API_URL, temporary_settings

from flows.local_server import Server
from rentl_core.errors import RunError
from rentl_core.redaction import Redactor


@contextmanager
def connected_to(server: Server) -> Generator[None]:
    server.wait_until_up()
    os.environ["PREFECT_API_URL"] = server.url
    with temporary_settings({PREFECT_API_URL: server.url}):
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


def server_failed(error: Exception) -> RunError:
    return RunError(
        Redactor()(f"A request to the Prefect server failed: {str(error) or type(error).__name__}"),
        "Check that the server is running and accepts you, then run again. Finished work is kept.",
    )
