from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from rentl_schemas.phases import Phase, Step
from tasks.states import team_state


@task(task_run_name="translate {language}", cache_policy=NO_CACHE, persist_result=False)
async def translate(language: str) -> State[Any]:
    """Translates the lines that have no stored translation for their present text and terms."""
    return await team_state(Step(Phase.TRANSLATE, language))
