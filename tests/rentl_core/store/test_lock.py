import subprocess
import sys

import pytest

from rentl_core.store.lock import ProjectBusy, holding, is_held
from rentl_core.store.store import Store
from tests.support.postgres import STORE_VARIABLE
from tests.support.prefect import wait_for

_FIRST_RUN = """
import asyncio, pathlib, sys
from rentl_core.config.loading import load_project
from rentl_core.runs.run import open_run
from rentl_schemas.options import RunOptions

async def hold():
    async with open_run(load_project(pathlib.Path(sys.argv[1])), RunOptions()) as run:
        print(run.run_id, flush=True)
        await asyncio.to_thread(sys.stdin.read)

asyncio.run(hold())
"""


def test_a_second_run_is_told_of_the_first_until_that_is_killed(store, stored_game):
    command = [sys.executable, "-c", _FIRST_RUN, stored_game.config_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
        run_id = first.stdout.readline().strip()
        with pytest.raises(ProjectBusy, match=f"Run {run_id}, started"), holding(store):
            pass
        assert is_held(store)
        first.kill()
    with holding(store):
        assert is_held(store)
    assert not is_held(store)


@pytest.mark.slow
def test_a_run_outlives_its_connections_and_still_holds_the_project(game, postgres, postgres_url):
    game.configure(config={"store": {"url_env": STORE_VARIABLE}})
    with Store.open(game.project) as store:
        with holding(store):
            name = postgres_url.rpartition("/")[2]
            postgres.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
            store.notes.put("after", "a restart")
            assert store.notes.get("after") == "a restart"
            wait_for(lambda: is_held(store), "the lock to be taken again", 30)
        assert not is_held(store)
