"""How far a run is, as an artifact. One for each phase would bury the summary among them."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress
from uuid import UUID

import httpx
from prefect.artifacts import acreate_progress_artifact, aupdate_progress_artifact

from rentl_core.runs.envelopes import usage_so_far
from rentl_core.runs.progress import run_progress
from rentl_core.runs.run import Run

_EVERY_SECONDS = 3


@asynccontextmanager
async def showing_progress(run: Run) -> AsyncGenerator[None]:
    """It appears only if the run takes a while, so a quiet night costs the server nothing."""
    artifact: UUID | None = None

    async def update() -> None:
        nonlocal artifact
        report = run.journal.report
        percent = run_progress(report).summary.percent_complete or 0
        running = (each for each in report.steps if each.status == "running" and each.lines_total)
        phases = (f"{each.step}: {each.lines_done:,} of {each.lines_total:,} lines" for each in running)
        description = ", ".join([f"{percent:.0f}%", *phases, f"cost {usage_so_far(report).cost_text}"])
        with suppress(httpx.HTTPError):  # A busy server is no reason to fail a run.
            if artifact:
                await aupdate_progress_artifact(artifact, percent, description)
            else:
                artifact = await acreate_progress_artifact(percent, description=description)

    async def keep_updating() -> None:
        while True:
            await asyncio.sleep(_EVERY_SECONDS)
            await update()

    updating = asyncio.create_task(keep_updating())
    try:
        yield
    finally:
        updating.cancel()
    if artifact:
        await update()
