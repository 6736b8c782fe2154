from functools import partial
from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from rentl_core.phases import ingest as core
from rentl_schemas.phases import Phase, Step
from tasks.current import CURRENT
from tasks.states import as_state


@task(task_run_name="ingest", cache_policy=NO_CACHE, persist_result=False)
async def ingest() -> State[Any]:
    """Reads the script, finds what changed, and refuses what cannot work before anything is paid."""
    return await as_state(Step(Phase.INGEST), partial(core.ingest, CURRENT.get().run))
