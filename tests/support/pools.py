"""A game whose shards go to a real work pool, and stock workers that each have their own folder and endpoint."""

import uuid
from contextlib import contextmanager, suppress

import psutil

from tests.support.games import DRAFT_ONLY, script
from tests.support.postgres import STORE_VARIABLE
from tests.support.prefect import FINAL_STATES, RENTL, background, wait_for, worker
from tests.support.projects import KEY, KEY_VARIABLE


class Pooled:
    def __init__(self, game, server, database, *, lines, shards, slots=1, retry=None):
        self.game, self.server, self.database = game, server, database
        self.name = f"game-{uuid.uuid4().hex[:8]}"
        """That of the project, and of its pool."""
        config = {
            "project": {"project_name": self.name},
            "store": {"url_env": STORE_VARIABLE},
            "prefect": {"shard_pool": self.name},
            "endpoint": {"base_url_env": "OWN_URL", "max_parallel_requests": slots},
            "retry": retry or {"shard_retries": 0},
            "phases": {"translate": {"execution": {"strategy": "scene", "scene_batch_size": lines // 10 // shards}}},
        }
        game.configure(config=config, disabled=DRAFT_ONLY)
        game.write(script(lines, per_scene=10))
        game.put(".env", f"{STORE_VARIABLE}={database}\n")

    @contextmanager
    def running(self):
        """`rentl run-pipeline`, once it has sent out a shard."""
        with background(self.server, RENTL, "run-pipeline", cwd=self.game.folder) as run:
            wait_for(lambda: self.shards() or run.poll() is not None, "a shard")
            assert run.poll() is None, run.output
            yield run

    @contextmanager
    def worker(self, name, endpoint):
        """At the end it is killed together with its shard, as by a power cut."""
        home = self.game.folder.with_name(name)
        home.mkdir()
        (home / ".env").write_text(f"{STORE_VARIABLE}={self.database}\n{KEY_VARIABLE}={KEY}\nOWN_URL={endpoint.url}\n")
        with worker(self.server, self.name, "--limit", "1", "--name", name, cwd=home) as process:
            try:
                yield process
            finally:
                # Prefect gives a flow run a process group of its own.
                for each in [process, *psutil.Process(process.pid).children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()

    def shards(self):
        deployment = {"name": {"any_": [f"{self.name}-shard"]}}
        return self.server.api("flow_runs/filter", deployments=deployment, sort="EXPECTED_START_TIME_ASC")

    def ended_shards(self):
        wait_for(lambda: all(shard["state_type"] in FINAL_STATES for shard in self.shards()), "the shards to end")
        return self.shards()
