from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from rentl_schemas.phases import Phase, Step
from tasks.states import team_state


@task(task_run_name="edit {language}", cache_policy=NO_CACHE, persist_result=False)
async def edit(language: str) -> State[Any]:
    """Mends flagged lines, and keeps an edit only if it is no worse."""
    return await team_state(Step(Phase.EDIT, language))
