"""Where a whole game is yet to be checked or searched, a plan samples it, and says so."""

import json

import pytest

from benchmarks.simulation.answers import translation
from rentl_core.agents import cast
from rentl_core.importing.exports import import_export
from rentl_core.planning import sampling
from rentl_core.planning.forecast import make_plan
from rentl_core.store.store import Store
from rentl_core.survey import survey
from rentl_schemas.options import RunOptions
from tests.support.commands import envelope, said
from tests.support.games import script

SHORT = {"checks": {"line_length": {"max_length": 60}}}
CURATED = {"phases": {"context": {"agents": ["glossary_curator"]}}}


@pytest.fixture(autouse=True)
def _a_few_hundred_lines_are_a_large_game(monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_CHECKED_WHOLE", 150)
    monkeypatch.setattr(sampling, "_STRETCHES", 10)
    monkeypatch.setattr(cast, "_MOST_SEARCHED_IN_A_PLAN", 100)


def translated_before_a_new_check(game, too_long):
    game.endpoint.flag_rate = 0
    lines = script(400)
    for number in too_long:
        lines[number]["text"] += "昨日の夜に港の倉庫で見つけたものだから、なくさないでね。"
    game.write(lines)
    game.run()
    game.configure(config=SHORT)


def forget_the_note(game):
    with Store.open(game.project) as store:
        store.forget("settled/")


def of(plan, name):
    return next(agent for agent in plan.agents if agent.agent == name)


@pytest.mark.parametrize("has_note", [True, False])
def test_the_editors_work_is_forecast_from_the_sample(game, has_note):
    translated_before_a_new_check(game, range(0, 400, 3))
    if not has_note:
        forget_the_note(game)

    quick, exact = game.plan(), game.plan(exact=True)

    assert (exact.unchecked_lines, sum(of(exact, "basic_editor").to_do.values())) == (0, 134)
    assert 280 <= quick.unchecked_lines <= 320
    assert sum(of(quick, "basic_editor").to_do.values()) == pytest.approx(134, rel=0.15)
    assert of(quick, "basic_editor").is_forecast


@pytest.mark.parametrize("has_note", [True, False])
def test_a_part_that_is_small_enough_is_checked_whole(game, has_note):
    translated_before_a_new_check(game, range(0, 400, 3))
    if not has_note:
        forget_the_note(game)
    plan = game.plan(scenes=["scene_3"])
    assert (plan.unchecked_lines, sum(of(plan, "basic_editor").to_do.values())) == (0, 3)


def test_a_sample_that_finds_nothing_is_no_promise_of_a_free_run(game):
    translated_before_a_new_check(game, [20])

    text = said(game, "plan")

    assert "Nothing to pay for" not in text
    assert "--exact checks them all" in text
    assert envelope(game, "plan")["data"]["requests"] > 0
    assert envelope(game, "plan", "--exact")["data"]["requests"] == 1
    game.run()
    assert len(game.sent("edits")) == 1
    assert "Nothing to pay for" in said(game, "plan")


@pytest.mark.parametrize("options", [{}, {"limit": 200}, {"routes": ["route_2"]}, {"redo": "outdated"}])
def test_imported_lines_are_counted_for_the_critic_without_being_walked(game, options):
    lines = script(400)
    game.write(lines)
    rows = ({"line_id": line["line_id"], "text": translation(line["text"], "en")} for line in lines[5:])
    game.put("en.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
    import_export(game.project, game.folder / "en.jsonl", "en")

    quick = make_plan(surveyed := survey(game.project, RunOptions(**options)))

    exact = game.plan(exact=True, **options)
    assert [(each.to_do, each.held_back) for each in quick.agents] == [
        (each.to_do, each.held_back) for each in exact.agents
    ]
    assert quick.requests == exact.requests
    assert quick.total_tokens == pytest.approx(exact.total_tokens, rel=0.2)
    assert options or len(surveyed.state.views["en"]) < 120


def test_the_curators_work_is_forecast_from_the_stored_terms_and_the_new_lines(game):
    game.configure(config=CURATED)
    lines = script(300)
    game.write(lines)
    assert of(game.plan(), "glossary_curator").to_do == of(game.plan(exact=True), "glossary_curator").to_do
    game.run()
    game.write([*lines, {"speaker": "船長", "text": "アルカナを探せ。"}, {"text": "アルカナは海の底だ。"}])

    forecast = of(game.plan(), "glossary_curator")

    assert (sum(forecast.to_do.values()), forecast.is_forecast) == (2, True)
    game.run()
    assert game.sent("terms") == ["アルカナ", "船長"]
