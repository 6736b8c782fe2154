"""In an RPG, a line that repeats in one mouth is paid for once, and is still a line of its own."""

import json

import pytest

from rentl_core.review.approving import approve
from rentl_core.review.selecting import Selection
from tests.rentl_core.formats.test_rpgmaker import map_of, message

GREETING = "いらっしゃい、今日は何をお探しかな。"


def configure(game, config=None, **options):
    formats = {"project": {"formats": {"options": options}}}
    game.configure(input_path="data", input_format="rpgmaker", config=formats | (config or {}))


def open_shop(game, number, face="Shopkeeper"):
    game.put(f"data/Map00{number}.json", map_of(*message(GREETING, face=face), *message(f"ここは{number}番の町だ。")))


def greetings(game):
    maps = sorted((game.folder / "out/latest/en").iterdir())
    return [json.loads(path.read_bytes())["events"][1]["pages"][0]["list"][1]["parameters"][0] for path in maps]


def times_sent(game):
    """By the kind of request."""
    kinds = {request.reply_name for request in game.endpoint.asked} - {"summary"}
    return {kind: times for kind in kinds if (times := game.sent(kind).count(GREETING))}


@pytest.fixture
def shops(game):
    configure(game)
    for number in (1, 2, 3):
        open_shop(game, number)
    return game


def test_each_agent_sees_it_once_and_every_map_gets_the_edited_text(shops):
    shops.endpoint.flag_rate = 1
    shops.run()
    assert len(times_sent(shops)) == 4
    assert set(times_sent(shops).values()) == {1}
    assert len(set(greetings(shops))) == 1
    assert greetings(shops)[0].startswith("en ")
    shops.run()
    assert shops.endpoint.asked == []


def test_another_mouth_is_another_line(shops):
    open_shop(shops, 4, face="Innkeeper")
    shops.run()
    assert times_sent(shops)["translations"] == 2


def test_a_new_map_gets_it_unpaid_even_after_the_first_map_has_gone(shops):
    shops.run()
    (shops.folder / "data/Map001.json").unlink()
    shops.run()
    assert times_sent(shops) == {}
    open_shop(shops, 4)
    shops.run()
    assert times_sent(shops) == {}
    assert [text[:3] for text in greetings(shops)] == ["en "] * 3


def test_a_correction_changes_only_its_own_line(shops):
    shops.run()
    first = greetings(shops)[0]
    entry = f'scene = "Map001/event1"\nspeaker = "Shopkeeper"\nsource = "{GREETING}"\ntext = "Welcome."'
    shops.put("knowledge/corrections.en.toml", f"[[correction]]\n{entry}\n")
    shops.run()
    assert (greetings(shops), shops.endpoint.asked) == (["Welcome.", first, first], [])


@pytest.mark.parametrize(("shares", "approved"), [(True, 4), (False, 2)])
def test_an_approval_covers_the_repeats(shops, shares, approved):
    configure(shops, share_repeats=shares)
    shops.run()
    assert approve(shops.project, "en", Selection(scenes=["Map002/event1"])).approved == approved


def test_lines_that_were_translated_one_by_one_keep_their_text_and_cost_nothing(shops):
    def by_number(data, request):
        if request.reply_name == "translations":
            return json.loads(json.dumps(data).replace('"en ', f'"en {"abcdefgh"[shops.endpoint.request_count % 8]}'))
        return None

    configure(shops, share_repeats=False)
    shops.endpoint.rewrite = by_number
    for number in (1, 2, 3):
        shops.run(scenes=[f"Map00{number}/event1"])
    shops.run()
    before = greetings(shops)
    assert len(set(before)) > 1
    configure(shops)
    shops.run()
    assert (greetings(shops), shops.endpoint.asked) == (before, [])


def test_a_new_term_or_a_redo_pays_once(shops):
    shops.run()
    shops.put("glossary.csv", "term,translation\n今日,today\n")
    configure(shops, {"knowledge": {"glossary": "glossary.csv"}})
    shops.run()
    assert times_sent(shops)["translations"] == 1
    shops.run(redo="all")
    assert times_sent(shops)["translations"] == 1


def test_a_plan_counts_what_the_run_sends(shops):
    def planned():
        return {each.agent: sum(each.to_do.values()) for each in shops.plan().agents}

    assert planned()["direct_translator"] == planned()["style_guide_critic"] == 4
    shops.run()
    open_shop(shops, 4)
    assert planned()["direct_translator"] == 1
