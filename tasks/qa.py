from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from rentl_schemas.phases import Phase, Step
from tasks.states import team_state


@task(task_run_name="qa {language}", cache_policy=NO_CACHE, persist_result=False)
async def qa(language: str) -> State[Any]:
    """Checks and reviews the translations that have not been looked at."""
    return await team_state(Step(Phase.QA, language))
