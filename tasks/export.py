from functools import partial
from typing import Any

from prefect import State, task
from prefect.cache_policies import NO_CACHE

from rentl_core.phases import export as core
from rentl_schemas.phases import Phase, Step
from tasks.current import CURRENT
from tasks.states import as_state


@task(task_run_name="export {language}", cache_policy=NO_CACHE, persist_result=False)
async def export(language: str) -> State[Any]:
    """Writes the language's files into the run's folder and, if they are whole, into `latest/`."""
    return await as_state(Step(Phase.EXPORT, language), partial(core.export, CURRENT.get().run, language))
