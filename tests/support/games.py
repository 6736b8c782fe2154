"""A game whose script a test can change, and runs of it through the real core, store and HTTP, but without Prefect."""

import asyncio
import json
from contextlib import suppress
from functools import partial

import pytest

from rentl_core.config.loading import load_project
from rentl_core.errors import RentlError
from rentl_core.execution.runner import run_shard
from rentl_core.phases.ending import end_run
from rentl_core.phases.export import export
from rentl_core.phases.ingest import ingest
from rentl_core.phases.phase import block, perform
from rentl_core.phases.team import work_as_team
from rentl_core.planning.forecast import make_plan
from rentl_core.planning.steps import earlier_steps
from rentl_core.runs.run import open_run
from rentl_core.survey import survey
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from tests.support.projects import make_project

DRAFT_ONLY = ("context", "pretranslation", "qa", "edit")
_SPEAKERS = ("葵", "蓮")


def sentence(number):
    """Its number survives the simulated translation, and shows where the line went."""
    return f"「灯台の鍵は{1000 + number}番の棚にあるよ。」"


def script(count, per_scene=10, routes=2):
    return [
        {
            "line_id": f"line_{index + 1}",
            "route_id": f"route_{index * routes // count + 1}",
            "scene_id": f"scene_{index // per_scene + 1}",
            "speaker": _SPEAKERS[index % 2],
            "text": sentence(index),
        }
        for index in range(count)
    ]


class Game:
    def __init__(self, folder, endpoint):
        self.folder, self.endpoint = folder, endpoint
        self.configure()

    def configure(self, **settings):
        self.config_path = make_project(self.folder, url=self.endpoint.url, **settings)

    def write(self, lines):
        rows = ({"text": line} if isinstance(line, str) else line for line in lines)
        self.put("script.jsonl", "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))

    def put(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    @property
    def project(self):
        return load_project(self.config_path)

    def run(self, **options):
        """Forgets earlier requests first, so that `endpoint` shows this run's alone."""
        self.endpoint.take()
        self.report = asyncio.run(run_in_order(self.project, RunOptions(**options)))
        return self.report

    def plan(self, exact=False, **options):
        return make_plan(survey(self.project, RunOptions(**options)), exact=exact)

    def sent(self, reply_name="translations", language=None):
        return sorted(self.endpoint.texts_sent(reply_name, language))

    def exported(self, language="en", folder=None):
        """Text by line id, from the last run's export."""
        path = self.folder / "out" / (folder or f"run-{self.report.run_id}") / f"{language}.jsonl"
        rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        return {row["line_id"]: row["text"] for row in rows}

    def statuses(self):
        return {str(step.step): step.status for step in self.report.steps}


async def run_in_order(project, options):
    async with open_run(project, options) as run:
        failed = {}
        for step in run.steps:
            edges = earlier_steps(project.config, step).items()
            causes = [failed[each] for each, blocks in edges if each in failed and (blocks or failed[each] != each)]
            if causes:
                failed[step] = causes[0]
                block(run, step, causes[0])
                continue
            try:
                await perform(run, step, _work(run, step))
            except RentlError as error:
                if error.info.code == "phase_execution_failed" and error.__cause__:
                    raise error.__cause__ from None
                failed[step] = step
        return await end_run(run)


async def interrupted(game, after_requests, **options):
    run = asyncio.create_task(run_in_order(await asyncio.to_thread(lambda: game.project), RunOptions(**options)))
    last = game.endpoint.request_count + after_requests
    while not run.done() and game.endpoint.request_count < last:  # noqa: ASYNC110 (the count lives in another thread)
        await asyncio.sleep(0.001)
    run.cancel()
    with suppress(asyncio.CancelledError):
        await run


def _work(run, step):
    async def once(shard):
        try:
            await run_shard(run.resources, shard)
        except RentlError as error:
            return error.info

    if step.phase is Phase.INGEST:
        return partial(ingest, run)
    return partial(export, run, step.language) if step.phase is Phase.EXPORT else partial(work_as_team, run, step, once)


@pytest.fixture
def game(tmp_path, endpoint):
    return Game(tmp_path / "ゲーム folder", endpoint)
