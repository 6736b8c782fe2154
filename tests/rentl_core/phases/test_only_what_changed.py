"""A run pays for what changed, and for nothing else."""

import pytest

from rentl_core.errors import InvalidInput
from rentl_schemas.phases import Phase
from rentl_schemas.plan import Reason
from tests.support.games import DRAFT_ONLY, script, sentence

PRICED = {"pipeline": {"default_model": {"input_cost_per_mtok": 2.0, "output_cost_per_mtok": 8.0}}}


def model(name):
    return {"pipeline": {"default_model": {"model_id": name}}}


def of(plan, agent):
    return next(each for each in plan.agents if each.agent == agent)


def test_a_night_without_changes_sends_nothing_and_is_up_to_date(game, endpoint):
    endpoint.flag_rate = 0.3
    game.configure(languages=("en", "de"))
    game.write(script(30))
    game.run()
    first = game.exported("de")
    assert {request.reply_name for request in endpoint.asked} == {
        "summary",
        "idioms",
        "translations",
        "reviews",
        "edits",
    }

    game.run()

    assert endpoint.asked == []
    assert set(game.statuses().values()) == {"up_to_date"}
    assert game.exported("de") == game.exported("de", "latest") == first


def test_an_inserted_line_is_the_only_one_sent_though_ids_count_positions(game):
    game.write(["朝だ。", "起きて。", "眠い。"])
    game.run()
    game.write(["朝だ。", "遅刻するよ。", "起きて。", "眠い。"])

    game.run()
    assert game.sent() == game.sent("reviews") == ["遅刻するよ。"]
    game.run()
    assert game.endpoint.asked == []


def test_renumbering_lines_and_renaming_scenes_is_free(game):
    lines = script(30)
    game.write(lines)
    game.run()
    moved = [{**line, "line_id": f"n{90 - n}", "scene_id": f"act {line['scene_id']}"} for n, line in enumerate(lines)]
    game.write(moved[10:] + moved[:10])

    report = game.run()

    assert game.endpoint.asked == []
    assert (report.script.moved, report.script.new) == (30, 0)
    assert "1000" in game.exported()["n90"]


def test_a_removed_or_reverted_line_costs_nothing_when_it_comes_back(game):
    lines = script(20)
    game.write(lines)
    game.run()
    game.write([{**lines[0], "text": sentence(700)}, *lines[1:15]])
    assert game.run().script.retired == 5

    game.write(lines)
    game.run()

    assert game.endpoint.asked == []
    assert "1000" in game.exported()["line_1"]


def test_an_overwritten_line_costs_nothing_when_it_comes_back_beside_its_successor(game, endpoint):
    endpoint.flag_rate = 1
    lines = script(10)
    game.write(lines)
    game.run()
    first = game.exported()["line_4"]
    old, lines[3] = lines[3], {**lines[3], "text": sentence(700)}
    game.write(lines)
    game.run()
    game.write([*lines, {**old, "line_id": "again"}])
    assert game.plan().requests == 0

    for returned in (1, 0):
        assert game.run().script.returned == returned
        assert endpoint.asked == []
        assert game.exported()["again"] == first
        assert "1700" in game.exported()["line_4"]


def test_a_short_line_that_was_overwritten_is_new_in_another_scene(game):
    lines = script(20)
    game.write([{**lines[0], "text": "うん。"}, *lines[1:]])
    game.run()
    game.write(lines)
    game.run()
    game.write([*lines, {**lines[18], "line_id": "nod", "text": "うん。"}])
    game.run()
    assert game.sent() == ["うん。"]


def test_another_scenes_silence_does_not_cut_a_scene_in_two(game):
    lines = script(12, per_scene=12)
    game.write([*lines[:6], {"scene_id": "elsewhere", "text": "……"}, *lines[6:]])
    game.run()
    assert [len(request.rows) for request in game.endpoint.asked if request.reply_name == "summary"] == [12]


def test_equal_text_in_another_mouth_is_its_own_line_but_equal_interface_text_is_one(game):
    game.configure(disabled=DRAFT_ONLY)
    spoken = [{"speaker": who, "text": "先生！"} for who in ("生徒", "患者")]
    game.write(spoken + [{"kind": "interface", "scene_id": menu, "text": "戻る"} for menu in ("title", "save")])

    game.run()

    assert game.sent() == ["先生！", "先生！", "戻る"]
    assert len([text for text in game.exported().values() if text.startswith("en ")]) == 4


def test_text_without_letters_is_copied_unpaid(game):
    game.write(["……", "{w=1}", "", "42", "はい"])
    game.run()
    assert game.sent() == game.sent("idioms") == game.sent("reviews") == ["はい"]
    assert list(game.exported().values())[:4] == ["……", "{w=1}", "", "42"]


def test_a_changed_line_is_sent_with_its_scene_and_the_translations_before_it(game):
    lines = script(10)
    game.write(lines)
    game.run()
    before = game.exported()["line_5"].removesuffix("!")
    lines[5]["text"] = sentence(500)
    game.write(lines)

    game.run()

    [request] = [each for each in game.endpoint.asked if each.reply_name == "translations"]
    assert request.rows == [[1, "蓮", sentence(500)]]
    assert f"[葵] {sentence(4)} => {before}" in request.user
    assert "The friends meet" in request.user


@pytest.mark.parametrize(("changed", "summarised"), [(3, 0), (4, 20)])
def test_a_scene_is_summarised_again_once_a_fifth_of_it_has_changed(game, changed, summarised):
    lines = script(40, per_scene=20)
    game.write(lines)
    game.run()
    for number in range(changed):  # One a night: small changes add up.
        lines[number]["text"] = sentence(600 + number)
        game.write(lines)
        game.run()
    assert len(game.sent("summary")) == summarised


@pytest.mark.parametrize("rewritten", [range(20, 25), range(35, 40)])
def test_a_new_summary_reads_its_whole_scene_wherever_the_change_is(game, rewritten):
    lines = script(60, per_scene=20)
    lines[30] |= {"scene_id": "scene_3", "text": "……"}
    game.write(lines)
    game.run()
    for number in rewritten:
        lines[number]["text"] = sentence(600 + number)
    game.write(lines)
    game.run()
    assert game.sent("summary") == sorted(line["text"] for line in lines if line["scene_id"] == "scene_2")


def test_a_changed_term_redoes_only_its_lines_and_the_plan_says_so_first(game):
    game.configure(config={"knowledge": {"glossary": "glossary.csv"}}, disabled=("edit",))
    lines = script(100)
    for number in (3, 40, 77):
        lines[number]["text"] = f"魔石を{number}個拾った。"
    lines[50]["text"] = "封印が見える。"
    game.write(lines)
    game.put("glossary.csv", "term,translation,note\n魔石,magic stone,\n封印,Seal,an animal\n")
    game.run()

    game.put("glossary.csv", "term,translation,note\n魔石,mana crystal,\n封印,Seal,a stamp\n幽霊,ghost,\n")
    assert of(game.plan(), "direct_translator").to_do == {Reason.TERM_CHANGED: 4}
    game.run()

    assert game.sent() == sorted(lines[number]["text"] for number in (3, 40, 50, 77))


def test_another_model_only_outdates_lines_until_that_is_asked_for(game):
    game.write(script(20))
    game.run()
    game.configure(config=model("better"))

    assert of(game.plan(), "direct_translator").held_back == {Reason.OUTDATED: 20}
    game.run()
    assert game.endpoint.asked == []

    game.run(redo="outdated", redo_phases=[Phase.TRANSLATE], scenes=["scene_2"])
    assert game.sent() == [sentence(number) for number in range(10, 20)]
    assert game.sent("summary") == []
    assert of(game.plan(), "direct_translator").held_back == {Reason.OUTDATED: 10}


def test_a_retried_run_does_not_pay_for_its_own_redo_again(game):
    game.write(script(10))
    game.run()
    redone = game.run(redo="all")
    assert len(game.sent()) == 10

    game.run(redo="all", run_id=redone.run_id)
    assert game.endpoint.asked == []


def test_a_redo_that_fails_keeps_the_translation_that_the_line_had(game, endpoint):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(3))
    game.run()
    before = game.exported()
    endpoint.refuse_text = "1001"

    game.run(redo="all")

    assert game.exported() == before


def test_a_limit_takes_the_next_lines_each_time_and_leaves_latest_alone(game):
    game.write(script(40))

    game.run(limit=5)
    assert game.sent() == game.sent("reviews") == [sentence(number) for number in range(5)]
    assert len(game.sent("summary")) == 10
    assert not game.report.needs_attention
    assert not (game.folder / "out" / "latest").exists()

    game.run(limit=5)
    assert game.sent() == [sentence(number) for number in range(5, 10)]
    assert game.sent("summary") == []


def test_a_run_can_be_narrowed_to_a_route_a_line_or_a_language(game):
    game.configure(languages=("en", "de"), disabled=DRAFT_ONLY)
    game.write(script(20))
    game.run(routes=["route_2"], languages=["de"])
    assert game.sent(language="de") == game.sent() == [sentence(number) for number in range(10, 20)]
    game.run(lines=["line_1", "line_20"])
    assert (game.sent(language="de"), game.sent(language="en")) == ([sentence(0)], [sentence(0), sentence(19)])


def test_a_misspelt_scene_is_refused_with_the_nearest_name(game):
    game.write(script(20))
    with pytest.raises(InvalidInput, match="Did you mean 'scene_2'"):
        game.plan(scenes=["scene-2"])


def test_a_plan_prices_what_is_left_and_sends_nothing(game, endpoint):
    game.configure(config=PRICED, disabled=DRAFT_ONLY)
    game.write(script(40))
    game.run(limit=30)
    endpoint.take()

    plan = game.plan()

    assert endpoint.asked == []
    assert of(plan, "direct_translator").to_do == {Reason.NEW: 10}
    spent = game.run().token_usage
    assert plan.requests == spent.request_count
    assert spent.cost_usd / 2 < plan.cost_usd < spent.cost_usd * 2


def test_a_plan_shows_what_a_new_check_will_send_to_the_editor(game, endpoint):
    endpoint.flag_rate = 0
    game.write(script(10))
    game.run()
    game.configure(config={"checks": {"line_length": {"max_length": 5}}})

    assert sum(of(game.plan(), "basic_editor").to_do.values()) == 10
    game.run()
    assert len(game.sent("edits")) == 10


def test_context_is_not_bought_for_lines_that_are_already_translated(game):
    game.configure(disabled=("context", "pretranslation"))
    game.write(script(20))
    game.run()
    game.configure()
    game.run()
    assert game.endpoint.asked == []


def test_a_new_language_reuses_the_context(game):
    game.write(script(20))
    game.run()
    game.configure(languages=("en", "de"))
    game.run()
    assert game.sent("summary") == game.sent("idioms") == game.sent(language="en") == []
    assert len(game.sent(language="de")) == 20


def test_an_export_copied_back_into_the_game_is_not_taken_for_human_work(game):
    game.configure(input_path="script.csv", input_format="csv", disabled=DRAFT_ONLY)
    game.put("script.csv", "id,text,en\n1,朝だ。,\n2,夜だ。,Night.\n")
    game.run()
    assert game.sent() == ["朝だ。"]
    game.put(
        "script.csv", (game.folder / "out/latest/en.csv").read_text(encoding="utf-8").replace("朝だ。", "朝だよ。")
    )

    report = game.run()

    assert game.sent() == ["朝だよ。"]
    assert report.languages[0].human == 1


def test_a_line_whose_new_term_is_refused_keeps_its_translation_and_is_named(game, endpoint):
    game.configure(config={"knowledge": {"glossary": "glossary.csv"}}, disabled=DRAFT_ONLY)
    game.put("glossary.csv", "term,translation\n魔石,stone\n")
    game.write([{"line_id": "loot", "text": "魔石だ。"}, "朝だ。"])
    game.run()
    before = game.exported()
    game.put("glossary.csv", "term,translation\n魔石,bloodstone\n")
    endpoint.refuse_text = "bloodstone"

    report = game.run()

    assert game.exported(folder="latest") == before
    assert report.needs_attention
    assert "loot" in report.message


def test_a_new_markup_pattern_redoes_only_the_lines_whose_translation_broke_it(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(["@@名@@、朝だ。", "@@name@@、夜だ。", "昼だ。"])
    game.run()
    game.configure(disabled=DRAFT_ONLY, config={"project": {"formats": {"markup_patterns": ["@@[^@]+@@"]}}})

    assert of(game.plan(), "direct_translator").to_do == {Reason.CHANGED: 1}
    assert not game.run().needs_attention
    assert game.sent() == ["<1>、朝だ。"]


def test_a_limit_moves_on_where_the_run_ends_with_translate(game):
    game.write(script(10))
    for start in (0, 4):
        game.run(limit=4, last_phase=Phase.TRANSLATE)
        assert game.sent() == [sentence(number) for number in range(start, start + 4)]
