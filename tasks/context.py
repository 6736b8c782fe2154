from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from rentl_schemas.phases import Phase, Step
from tasks.states import team_state


@task(task_run_name="context", cache_policy=NO_CACHE, persist_result=False)
async def context() -> State[Any]:
    """Lists the cast, sums up the scenes that changed, and has new names and terms proposed."""
    return await team_state(Step(Phase.CONTEXT))
