"""The ring on a running phase's bar in Prefect's graph."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress
from uuid import UUID

import httpx
from prefect.artifacts import acreate_progress_artifact, aupdate_progress_artifact

from rentl_core.runs.progress import share_done
from rentl_core.runs.run import Run
from rentl_schemas.phases import Step

_EVERY_SECONDS = 3


class _Ring:
    """It appears only for a phase that takes a while, so a quiet night costs the server nothing."""

    def __init__(self, run: Run, step: Step) -> None:
        self._run, self._step = run, step
        self.artifact: UUID | None = None

    async def update(self) -> None:
        report = self._run.journal.step(self._step)
        percent = round(100 * share_done(report), 1)
        description = (
            f"{self._step}: {report.lines_done:,} of {report.lines_total:,} lines, "
            f"{report.usage.tokens_text} tokens, cost {report.usage.cost_text}"
        )
        with suppress(httpx.HTTPError):  # A busy server is no reason to fail a phase.
            if self.artifact:
                await aupdate_progress_artifact(self.artifact, percent, description)
            elif report.lines_total:
                self.artifact = await acreate_progress_artifact(percent, description=description)

    async def keep_updating(self) -> None:
        while True:
            await asyncio.sleep(_EVERY_SECONDS)
            await self.update()


@asynccontextmanager
async def showing_progress(run: Run, step: Step) -> AsyncGenerator[None]:
    ring = _Ring(run, step)
    updating = asyncio.create_task(ring.keep_updating())
    try:
        yield
    finally:
        updating.cancel()
    if ring.artifact:
        await ring.update()
