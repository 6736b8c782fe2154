from concurrent.futures import ThreadPoolExecutor
from threading import Event

from rentl_cli.views import watching
from rentl_core.store.store import Store
from tests.support.commands import envelope, said
from tests.support.games import DRAFT_ONLY, script


def test_a_project_without_runs_says_so_and_gets_no_store(game):
    assert envelope(game, "status", exit_code=11)["error"]["code"] == "validation_error"
    assert "no runs yet" in said(game, "runs")
    assert "no runs yet" in said(game, "inspect", exit_code=11)
    assert not (game.folder / ".rentl").exists()


def test_status_shows_the_newest_run_or_the_one_named(game):
    game.write(script(10))
    first = game.run().run_id
    game.write(script(11))
    game.endpoint.key = "another"
    second = game.run().run_id
    assert envelope(game, "status", exit_code=20)["data"]["run_id"] == second
    assert "RENTL_TEST_API_KEY" in said(game, "status", exit_code=20)
    assert "Review: 0 of 10 reviewed (0%)" in said(game, "status", "--run-id", first[-8:])
    data = envelope(game, "status", "--run-id", first[-8:])["data"]
    assert (data["run_id"], data["status"], data["progress"]["summary"]["percent_complete"]) == (
        first,
        "completed",
        100,
    )
    assert "no run 'nope'" in said(game, "status", "--run-id", "nope", exit_code=11)
    assert "--watch" in envelope(game, "status", "--watch", exit_code=11)["error"]["message"]


def test_status_shows_the_share_reviewed_by_scene_with_begun_scenes_first(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(16, per_scene=2))
    game.run()
    said(game, "review", "approve", "--line", "line_1", "--line", "line_2", "--line", "line_15")
    game.run()
    shown = " ".join(said(game, "status").split())
    assert "1 of 8 scenes fully reviewed; scene_8 50%, scene_2 0%," in shown
    assert "scene_5 0%, and 2 more" in shown


def test_runs_are_listed_newest_first(game):
    game.write(script(10))
    reports = [game.run(), game.run()]
    listed = envelope(game, "runs")["data"]["runs"]
    assert [run["run_id"] for run in listed] == [report.run_id for report in reversed(reports)]
    assert [run["usage"]["total_tokens"] for run in listed] == [0, reports[0].token_usage.total_tokens]
    text = said(game, "runs", "--limit", 1)
    assert (reports[1].run_id[-8:] in text, reports[0].run_id[-8:] in text, "1 older" in text) == (True, False, True)


def test_watching_follows_a_run_to_its_end(game, monkeypatch):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(10))
    asked, watched = Event(), Event()
    game.endpoint.rewrite = lambda data, request: asked.set() or (watched.wait(60) and None)
    draw = watching.steps_table
    monkeypatch.setattr(watching, "steps_table", lambda report: watched.set() or draw(report))
    with ThreadPoolExecutor() as pool:
        pool.submit(game.run)
        assert asked.wait(60)
        assert envelope(game, "status")["data"]["status"] == "running"
        assert "10 of 10 lines translated" in said(game, "status", "--watch")


def test_a_killed_run_is_not_shown_as_running_and_keeps_its_bill(game):
    game.write(script(10))
    report = game.run()
    with Store.open(game.project) as store:
        store.save_run(report.model_copy(update={"status": "running", "token_usage": None, "token_usage_by_model": []}))
    assert "was killed" in said(game, "status", "--watch", exit_code=20)
    assert envelope(game, "runs")["data"]["runs"][0]["status"] == "failed"
    assert envelope(game, "inspect")["data"]["token_usage"] == report.token_usage.model_dump()
