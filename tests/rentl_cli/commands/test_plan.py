import pytest

from rentl_core.llm.pricing import estimate_tokens
from tests.support.commands import envelope, said
from tests.support.games import DRAFT_ONLY, script

PRICED = {"pipeline": {"default_model": {"input_cost_per_mtok": 1.0, "output_cost_per_mtok": 2.0}}}


def test_a_plan_sends_nothing_writes_nothing_and_needs_no_key(game):
    game.write(script(30))
    (game.folder / ".env").unlink()
    before = set(game.folder.rglob("*"))
    text = said(game, "plan")
    assert "translate en direct_translator 30 new" in text
    assert "qa en style_guide_critic ~30 new" in text
    assert "No price: simulated. Set input_cost_per_mtok" in text
    assert (game.endpoint.requests, set(game.folder.rglob("*"))) == ([], before)


def test_a_first_plan_with_the_curator_is_near_what_the_run_costs(game):
    context = {"context": {"agents": ["glossary_curator", "scene_summarizer"]}}
    game.configure(source_language="en", languages=("de", "fr"), config={**PRICED, "phases": context})
    names = [
        first + last for first in ("Mar", "Tel", "Bor", "Kev", "Dun", "Fal") for last in ("ina", "os", "ek", "ura")
    ]
    rows = ({"speaker": names[n % 24], "text": f"I left key {n} with {names[n % 7]} by the door."} for n in range(120))
    game.write({**row, "scene_id": f"scene_{n // 20}"} for n, row in enumerate(rows))
    game.endpoint.flag_rate = 0.1
    plan, report = game.plan(), game.run()
    assert plan.cost_usd == pytest.approx(report.total_cost_usd, rel=0.2)
    planned = sum(agent.cost_usd for agent in plan.agents if agent.agent == "glossary_curator")
    spent = sum(agent.cost_usd for agent in report.agents if agent.agent_name == "glossary_curator")
    assert planned == pytest.approx(spent, rel=0.3)


@pytest.mark.parametrize(("source", "target"), [("ja", "en"), ("en", "ja")])
def test_a_plan_expects_a_translation_as_long_as_a_persons(game, source, target):
    said_in = {
        "ja": "灯台の鍵なら、昨日の夜に港の近くで見つけたはずなんだけど、どこに置いたか思い出せないんだ。",
        "en": "I'm sure I found the lighthouse key near the harbour last night, but I can't remember where I put it.",
    }
    game.configure(source_language=source, languages=(target,), disabled=DRAFT_ONLY)
    game.write([f"{said_in[source]}{n}" for n in range(20)])
    [translator] = game.plan().agents
    reply = "\n".join(f"{n}. {said_in[target]}{n}" for n in range(20))
    assert translator.output_tokens == pytest.approx(estimate_tokens(reply), rel=0.2)


def test_a_narrowed_plan_counts_the_requests_that_the_run_then_sends(game):
    game.configure(languages=("en", "de"), disabled=DRAFT_ONLY)
    game.write(script(60))
    plan = envelope(game, "plan", "-t", "de", "--route", "route_2", "--limit", 25)["data"]
    game.run(languages=["de"], routes=["route_2"], limit=25)
    assert [(agent["target_language"], agent["to_do"]) for agent in plan["agents"]] == [("de", {"new": 25})]
    assert plan["requests"] == len(game.endpoint.requests)


def test_what_is_held_back_comes_with_the_flag_that_pays_for_it(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(10))
    game.endpoint.refuse_text = "1003"
    game.run()
    game.configure(disabled=DRAFT_ONLY, config={"pipeline": {"default_model": {"model_id": "better"}}})
    text = said(game, "plan")
    assert "Nothing to pay for" in text
    assert "outdated: 9 in translate en. --redo outdated" in text
    assert "set aside: 1 in translate en. --redo failed" in text
    assert "direct_translator 9 outdated" in said(game, "plan", "--redo", "outdated")


def test_the_estimate_is_held_against_the_budget(game):
    game.write(script(30))
    assert "cannot count dollars" in said(game, "plan", "--max-cost", 5)
    game.configure(config=PRICED)
    plan = envelope(game, "plan")["data"]
    assert (plan["cost_usd"] > 0, plan["within_budget"]) == (True, None)
    assert "within it" in said(game, "plan", "--max-cost", plan["cost_usd"] * 2)
    assert "above it" in said(game, "plan", "--max-cost", 5, "--max-tokens", plan["total_tokens"] - 1)


def test_a_plan_warns_of_idle_settings_and_of_what_would_stop_the_run(game):
    game.configure(disabled=DRAFT_ONLY, config={"cache": {"enabled": True}})
    game.write(script(30))
    game.run()
    game.write(script(3))
    idle, shrunk = envelope(game, "plan")["data"]["warnings"]
    assert "cache.enabled has no effect" in idle
    assert "--accept-shrink" in shrunk


def test_a_misspelt_scene_or_language_is_refused(game):
    game.write(script(10))
    assert "Did you mean 'scene_1'" in said(game, "plan", "--scene", "scen_1", exit_code=11)
    assert envelope(game, "plan", "-t", "fr", exit_code=11)["error"]["details"]["valid_options"] == ["en"]
