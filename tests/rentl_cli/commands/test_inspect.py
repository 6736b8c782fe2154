from benchmarks.simulation.replies import error
from tests.support.commands import envelope, said
from tests.support.games import DRAFT_ONLY, script, sentence
from tests.support.projects import KEY

PRICED = {"pipeline": {"default_model": {"input_cost_per_mtok": 1.0, "output_cost_per_mtok": 2.0}}}


def test_a_failed_run_tells_where_why_and_what_it_blocked_without_the_key(game):
    game.configure(languages=("en", "de"))
    game.write(script(10))
    outage = error(500, f"GPU fell over for {KEY}")
    game.endpoint.rewrite = lambda data, request: outage if request.language == "de" else None
    report = game.run()
    step = next(step for step in report.steps if step.error)
    text = said(game, "inspect", report.run_id[-8:])
    assert "translate de failed" in text
    assert f"Shard: {step.failed_shards[0].shard} Left undone: line_1, line_2" in text
    assert f"Next: {step.error.next_action}" in text
    assert "Blocked: qa de, edit de, export de. Not run, because translate de failed." in text
    assert "translate en simulated 1" in text
    assert ("GPU fell over" in text, KEY in text) == (True, False)
    [failed] = envelope(game, "inspect")["data"]["failed_requests"]
    sent = sum(request.language == "de" for request in game.endpoint.asked)
    assert (failed["language"], failed["count"], KEY in failed["error"]) == ("de", sent, False)


def test_a_line_that_was_set_aside_says_why(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(10))
    game.endpoint.refuse_text = "1003"
    [left] = game.run().set_aside
    assert f"Set aside: line_4 (en): {left.reason}" in said(game, "inspect")
    assert f"en: set aside; needs review Reason {left.reason}" in said(game, "inspect", "--line", "line_4")


def test_a_lines_history_has_its_sources_context_answers_findings_edits_and_cost(game):
    game.configure(config={**PRICED, "knowledge": {"glossary": "glossary.csv"}})
    game.put("glossary.csv", "term,note\n灯台,the old lighthouse\n")
    game.endpoint.flag_rate = 1
    lines = script(10)
    game.write(lines)
    first = game.run().run_id
    lines[2]["text"] = sentence(77)
    game.write(lines)
    assert envelope(game, "inspect", "--line", "line_3")["data"]["earlier_sources"] == [sentence(2)]
    second = game.run().run_id

    story = envelope(game, "inspect", "--line", "line_3")["data"]
    [current] = story["languages"]
    assert (story["earlier_sources"], current["text"]) == ([sentence(2)], game.exported()["line_3"])
    assert [term["term"] for term in current["terms"]] == ["灯台"]
    answers = {(answer["run_id"], answer["agent"]): answer for answer in story["answers"]}
    assert "1002" in answers[first, "direct_translator"]["text"]
    assert "1077" in answers[second, "direct_translator"]["text"]
    assert answers[second, "direct_translator"]["cost_usd"] > answers[first, "direct_translator"]["cost_usd"] > 0
    assert answers[second, "basic_editor"]["text"].endswith("!")

    text = said(game, "inspect", "--line", "line_3")
    finding = answers[second, "style_guide_critic"]["findings"][0]["message"]
    for expected in (story["scene_summary"], finding, "the old lighthouse", f"Run {second[-8:]}", "(simulated,"):
        assert expected in text


def test_a_correction_is_shown_and_a_retired_line_keeps_its_history(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(10))
    game.run()
    game.write(script(9))
    entry = f'scene = "scene_1"\nspeaker = "葵"\nsource = "{sentence(0)}"\ntext = "Shelf 1000."'
    game.put("knowledge/corrections.en.toml", f"[[correction]]\n{entry}\n")
    text = said(game, "inspect", "--line", "line_1")
    assert "corrected by a person Now Shelf 1000. Correction Shelf 1000." in text
    retired = envelope(game, "inspect", "--line", "line_10")["data"]
    assert (retired["is_retired"], retired["answers"][0]["text"]) == (True, game.exported()["line_10"])
    assert "has left the script" in said(game, "inspect", "--line", "line_10")
    assert "Did you mean" in said(game, "inspect", "--line", "line-1", exit_code=11)
