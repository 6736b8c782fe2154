from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from rentl_schemas.phases import Phase, Step
from tasks.states import team_state


@task(task_run_name="pretranslation", cache_policy=NO_CACHE, persist_result=False)
async def pretranslation() -> State[Any]:
    """Notes idioms and earlier translations for the lines that are about to be translated."""
    return await team_state(Step(Phase.PRETRANSLATION))
