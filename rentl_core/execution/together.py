"""Jobs that run side by side, and end together."""

import asyncio
from collections.abc import Coroutine, Sequence


async def together(jobs: Sequence[Coroutine[object, object, None]]) -> None:
    """Like a task group, but a fault comes out as it is. Prefect knows its own cancel signal only unwrapped."""

    async def in_group() -> None:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)

    if not jobs:
        return
    try:
        # In Python 3.11 a failed group leaves its task marked as cancelled, which would pass for an interrupted run.
        await asyncio.create_task(in_group())
    except BaseExceptionGroup as faults:
        raise faults.exceptions[0] from None
