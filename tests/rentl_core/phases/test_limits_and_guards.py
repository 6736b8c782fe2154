"""Budgets, request limits, and the guards that stop a run before it does harm."""

import asyncio
import json
import shutil

import pytest

from benchmarks.simulation.replies import Reply, completion, error
from rentl_core.command_log import CommandLog
from rentl_core.errors import RunError
from rentl_core.runs.run import open_run
from rentl_core.store.store import Store
from rentl_schemas.events import LogLine, ProgressEvent
from rentl_schemas.options import RunOptions
from rentl_schemas.primitives import new_id
from rentl_schemas.reports import RunReport
from tests.support.endpoint import serving
from tests.support.games import DRAFT_ONLY, run_in_order, script, sentence

PRICED = {"pipeline": {"default_model": {"input_cost_per_mtok": 100.0, "output_cost_per_mtok": 100.0}}}


@pytest.mark.parametrize("budget", [{"max_tokens": 12_000}, {"max_cost_usd": 1.2}])
def test_a_budget_stops_before_it_is_passed_and_exports_what_is_done(game, budget):
    game.configure(config=PRICED, disabled=DRAFT_ONLY)
    game.write(script(400, per_scene=20))

    report = game.run(**budget)

    done = sum(text.startswith("en ") for text in game.exported().values())
    assert 0 < done < 400
    assert report.token_usage.total_tokens <= 12_000
    assert (report.status, report.needs_attention) == ("completed", True)
    assert f"{400 - done} in translate en" in report.message
    assert not (game.folder / "out" / "latest").exists()
    game.run()
    assert len(game.sent()) == 400 - done


def test_a_budget_in_dollars_needs_a_price(game, endpoint):
    game.write(script(5))
    assert "input_cost_per_mtok" in game.run(max_cost_usd=1).error.next_action
    assert endpoint.asked == []


def test_usage_that_is_not_reported_is_unknown_and_counts_as_the_worst_case(game, endpoint):
    endpoint.rewrite = lambda data, request: Reply({**completion(json.dumps(data)).body, "usage": None})
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(400, per_scene=20))

    usage = game.run(max_tokens=8_000).token_usage

    assert (usage.tokens_text, usage.cost_text) == ("unknown", "unknown")
    assert len(endpoint.asked) <= 2


def test_failed_attempts_are_in_the_accounts(game, endpoint):
    game.configure(config=PRICED, disabled=DRAFT_ONLY)
    game.write(script(4))
    endpoint.rewrite = lambda data, request: completion("{", request, "length") if len(request.rows) == 4 else None

    report = game.run()

    assert report.token_usage.request_count == 3
    assert report.tokens_failed.total_tokens > 0
    assert report.total_cost_usd == pytest.approx(report.token_usage.total_tokens / 10_000)
    assert 0 < report.waste_ratio < 1


@pytest.mark.parametrize(
    ("settings", "most"),
    [
        ({}, 5),
        ({"execution": {"max_parallel_agents": 2}}, 2),
        ({"concurrency": {"max_parallel_requests": 3}}, 3),
        ({"execution": {"max_parallel_agents": 50}}, 5),
    ],
)
def test_the_request_limit_is_reached_and_never_passed(game, endpoint, settings, most):
    endpoint.base_seconds = 0.4
    config = {"concurrency": {"max_parallel_requests": 5}, "phases": {"translate": settings}}
    game.configure(disabled=DRAFT_ONLY, config=config)
    game.write(script(240, per_scene=240))
    game.run()
    assert endpoint.peak_in_flight == most


def test_requests_of_a_scene_go_in_order_while_other_scenes_fill_the_slots(game, endpoint):
    endpoint.base_seconds = 0.02
    game.configure(disabled=DRAFT_ONLY, config={"concurrency": {"max_parallel_requests": 1}})
    game.write(script(180, per_scene=60))
    game.run()
    assert sum(request.user.count("」 => en ") for request in endpoint.asked) == 3 * 2 * 3


def test_each_phase_can_have_its_own_endpoint(game, endpoint):
    with serving() as second:
        both = [{"provider_name": name, "base_url": url} for name, url in (("a", endpoint.url), ("b", second.url))]
        reviewer = {"qa": {"model": {"model_id": "critic", "endpoint_ref": "b"}}}
        game.configure(config={"endpoints": {"default": "a", "endpoints": both}, "phases": reviewer})
        game.write(script(5))
        game.run()
    assert {request.reply_name for request in second.asked} == {"reviews"}
    assert game.sent("reviews") == []


@pytest.mark.parametrize(
    ("failing", "on_failure", "exported"),
    [("summary", None, False), ("summary", "continue", True), ("reviews", None, True), ("reviews", "block", False)],
)
def test_on_failure_decides_whether_later_phases_run(game, endpoint, failing, on_failure, exported):
    endpoint.rewrite = lambda data, request: error(500, "Down.") if request.reply_name == failing else None
    game.configure(config={"phases": {"context" if failing == "summary" else "qa": {"on_failure": on_failure}}})
    game.write(script(5))

    assert game.run().status == "failed"

    assert game.statuses()["export en"] == ("completed" if exported else "blocked")
    stored = RunReport.model_validate_json((game.folder / f"logs/reports/{game.report.run_id}.json").read_bytes())
    assert "HTTP 500: Down" in stored.error.message


def test_a_second_run_is_refused_and_names_the_first(game):
    game.write(script(5))
    project = game.project

    async def two_runs():
        async with open_run(project, RunOptions()) as first:
            with pytest.raises(RunError, match=first.run_id):
                await run_in_order(project, RunOptions())

    asyncio.run(two_runs())
    assert game.run().status == "completed"
    with Store.open(project) as store:
        assert [run.status for run in store.runs()] == ["completed", "failed"]


def test_a_script_that_lost_most_of_its_lines_stops_the_run_until_that_is_confirmed(game):
    game.write(script(40))
    game.run()
    game.write(script(40)[:10])

    assert "--accept-shrink" in game.run().error.next_action
    assert len(game.exported(folder="latest")) == 40

    game.run(accept_shrink=True)
    assert len(game.exported(folder="latest")) == 10


def test_a_missing_store_stops_the_run_rather_than_paying_for_the_game_again(game, endpoint):
    game.write(script(10))
    game.run()
    shutil.rmtree(game.folder / ".rentl")
    shutil.rmtree(game.folder / "translations")

    for _ in range(2):
        assert "--start-over" in game.run().error.next_action
        assert endpoint.asked == []
    assert game.run(start_over=True).status == "completed"


def test_lines_without_a_route_are_named_before_anything_is_paid(game, endpoint):
    game.configure(config={"phases": {"edit": {"execution": {"strategy": "route"}}}})
    lines = script(10)
    del lines[6]["route_id"]
    game.write(lines)
    assert "line_7" in game.run().error.message
    assert endpoint.asked == []


def test_old_runs_are_pruned_but_never_what_rentl_did_not_write(game):
    game.configure(disabled=DRAFT_ONLY, config={"retention": {"keep_runs": 2}})
    game.write(script(3))
    game.put("out/run-from-elsewhere/en.jsonl", "")
    ids = [game.run().run_id for _ in range(4)]

    assert {path.name for path in (game.folder / "out").iterdir()} == {
        "latest",
        "run-from-elsewhere",
        *(f"run-{run_id}" for run_id in ids[2:]),
    }
    assert {path.name.split(".")[0] for path in (game.folder / "logs").rglob("*.*")} == set(ids[2:])


def test_logs_of_other_commands_go_with_the_runs_of_their_time(game):
    def log_of_a_command():
        with CommandLog(game.project, "export", run_id=(name := new_id())).running({}):
            return game.folder / "logs" / f"{name}.jsonl"

    game.configure(disabled=DRAFT_ONLY, config={"retention": {"keep_runs": 2}})
    game.write(script(3))
    before_any_run = log_of_a_command()
    logs = []
    for _ in range(3):
        game.run()
        logs.append(log_of_a_command())
        if len(logs) == 1:
            before_any_run.touch()  # As when it is restored from a backup.
        game.put(f"logs/ours{len(logs)}.jsonl", "{}\n")

    assert [log.exists() for log in (before_any_run, *logs)] == [True, False, True, True]
    assert (game.folder / "logs/ours1.jsonl").exists()


def test_findings_can_fail_a_run_that_still_exports(game, endpoint):
    endpoint.flag_rate = 1
    game.configure(disabled=("edit",), config={"quality": {"fail_on": "major"}})
    game.write(script(3))
    assert game.run().error.code == "quality_gate"
    assert len(game.exported()) == 3
    assert not (game.folder / "out/latest").exists()


def test_an_export_that_cannot_be_written_loses_nothing(game):
    game.write(script(3))
    game.put("out", "a file where the folder belongs")
    assert game.run().error.exit_code == 22
    (game.folder / "out").unlink()
    assert game.run().status == "completed"
    assert game.endpoint.asked == []


def test_the_log_and_the_progress_file_tell_the_whole_run(game):
    game.configure(config={"phases": {"translate": {"execution": {"strategy": "chunk", "chunk_size": 4}}}})
    game.write(script(10))
    run_id = game.run().run_id

    log = [LogLine.model_validate_json(row) for row in (game.folder / f"logs/{run_id}.jsonl").read_bytes().splitlines()]
    progress = (game.folder / f"logs/progress/{run_id}.jsonl").read_bytes().splitlines()

    assert (log[0].event, log[-1].event) == ("run_started", "run_completed")
    sharded = next(line.data for line in log if line.event == "translate_sharded")
    assert (sharded["execution_strategy"], sharded["shard_count"]) == ("chunk", 3)
    assert ProgressEvent.model_validate_json(progress[-1]).run_progress.summary.percent_complete == 100


async def test_a_whole_run_never_blocks_the_event_loop(game, endpoint):
    endpoint.flag_rate, endpoint.fault_rate = 0.5, 0.1

    def prepare():
        agents = {"context": {"agents": ["scene_summarizer", "glossary_curator"]}}
        game.configure(
            config={"phases": agents, "retry": {"max_retries": 8}}, input_path="game", input_format="name_message"
        )
        game.put("game/a/intro.json", json.dumps([{"name": "葵", "message": sentence(n)} for n in range(20)]))
        return game.project

    report = await run_in_order(await asyncio.to_thread(prepare), RunOptions(max_tokens=1_000_000))

    assert (report.status, report.warnings) == ("completed", [])
