"""Telling people that a run failed or needs attention."""

import asyncio
from typing import Any
from uuid import UUID

from prefect import State
from prefect.blocks.abstract import NotificationBlock
from prefect.blocks.core import Block
from prefect.client.orchestration import PrefectClient
from prefect.exceptions import ObjectNotFound
from prefect.runtime import flow_run
from prefect.utilities.urls import url_for

from rentl_core.project import Project
from tasks.logs import log

_PATIENCE_SECONDS = 30
_LONGEST_MESSAGE = 1_500  # Discord refuses more than 2,000 characters.


async def notify(project: Project, state: State[Any]) -> None:
    """Never raises: a notice that cannot be sent must not change how the run ended."""
    name = project.config.prefect.notify_block
    if name is None or not (state.is_failed() or state.name == "NeedsAttention"):
        return
    subject = f"rentl: {project.config.project.project_name} {'failed' if state.is_failed() else 'needs attention'}"
    link = url_for("flow-run", obj_id=flow_run.id)
    body = f"{(state.message or '')[:_LONGEST_MESSAGE]}\n{link or ''}".strip()
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await _send(name, subject, body)
    except Exception as error:
        # Only the kind of error: its text may quote the webhook's address, which is a secret.
        advice = "Check that prefect.notify_block names a working notification block, as <type>/<name>."
        log("warn", f"The notice through {name} was not sent ({type(error).__name__}). {advice}")


async def _send(name: str, subject: str, body: str) -> None:
    import prefect.blocks.notifications  # noqa: F401  # pyright: ignore[reportUnusedImport]  (registers the types)

    block = await Block.aload(name)
    if not isinstance(block, NotificationBlock):
        raise TypeError(name)
    with block.raise_on_failure():
        await block.notify(body=body, subject=subject)


async def find_block(client: PrefectClient, name: str) -> UUID | None:
    block_type, _, block_name = name.partition("/")
    if not block_type or not block_name:
        return None
    try:
        return (await client.read_block_document_by_name(block_name, block_type, include_secrets=False)).id
    except ObjectNotFound:
        return None
