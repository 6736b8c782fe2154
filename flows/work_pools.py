"""Work pools for a project's deployments."""

from contextlib import suppress

from prefect import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.objects import WorkPool
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound

from rentl_core.errors import InvalidInput


async def ensure_pool(name: str) -> WorkPool:
    """One that does not exist yet is made as a process pool."""
    if not name.strip("\"' ") or name.lower().startswith("prefect") or set(name) & set("/%&<>?#"):
        advice = "Use letters, digits and dashes, and do not start with “prefect”."
        raise InvalidInput(f"{name!r} cannot name a work pool.", advice)
    async with get_client() as client:
        with suppress(ObjectNotFound):
            return await client.read_work_pool(name)
        from prefect.workers.process import ProcessWorker  # Slow to import.

        template = ProcessWorker.get_default_base_job_template()
        with suppress(ObjectAlreadyExists):
            await client.create_work_pool(WorkPoolCreate(name=name, type="process", base_job_template=template))
        return await client.read_work_pool(name)
