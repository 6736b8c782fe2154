"""`line_translator`: one line a request, with the scene so far as earlier turns."""

from itertools import pairwise

import pytest

from benchmarks.simulation.answers import translation
from benchmarks.simulation.replies import error
from rentl_core.errors import ConfigError
from rentl_core.llm.pricing import estimate_tokens
from rentl_schemas.plan import Reason
from tests.rentl_core.agents.test_teams import OWN, profile
from tests.support.games import DRAFT_ONLY, script, sentence


def configure(game, agent="line_translator", languages=("en",), **config):
    game.configure(
        disabled=DRAFT_ONLY, languages=languages, config={"phases": {"translate": {"agents": [agent]}}, **config}
    )


def sent(endpoint):
    return [request.one_line[0] for request in endpoint.asked]


def earlier_answers(request):
    return [message["content"] for message in request.body["messages"] if message["role"] == "assistant"]


@pytest.fixture(autouse=True)
def _line_by_line(game):
    configure(game)


def test_each_line_follows_the_translations_of_its_own_scene_though_slots_are_idle(game, endpoint):
    game.write(lines := script(12, per_scene=6))
    game.run()
    right = [translation(line["text"], "en") for line in lines]
    assert list(game.exported().values()) == right
    shown = {request.one_line[0]: earlier_answers(request) for request in endpoint.asked}
    assert [shown[line["text"]] for line in lines] == [right[at // 6 * 6 : at] for at in range(12)]


def test_most_requests_extend_the_one_before_so_a_local_server_reads_only_what_is_new(game, endpoint):
    configure(game, languages=("en", "pt-BR"), concurrency={"max_parallel_requests": 1})
    game.write(script(80, per_scene=40))
    game.run()
    chats = [request.body["messages"] for request in endpoint.asked]
    assert len(chats) == 160
    assert sum(later[:-2] == earlier for earlier, later in pairwise(chats)) >= 0.85 * len(chats)
    assert max(len(earlier_answers(request)) for request in endpoint.asked) == 15
    assert game.exported("pt-BR")["line_1"].startswith("pt-BR ")


def test_long_earlier_lines_leave_room_in_a_small_context(game, endpoint):
    game.write([{"scene_id": "s", "text": "".join(map(sentence, range(20 * n, 20 * n + 20)))} for n in range(10)])
    game.run()
    assert 0 < len(earlier_answers(endpoint.asked[-1])) < 4


def test_a_changed_line_is_the_one_request_and_sees_the_stored_lines(game, endpoint):
    game.write(lines := script(4))
    game.run()
    lines[2]["text"] = sentence(77)
    game.write(lines)
    game.run()
    assert sent(endpoint) == [sentence(77)]
    assert earlier_answers(endpoint.asked[0]) == [translation(sentence(n), "en") for n in (0, 1)]


def test_a_plan_counts_the_turns_that_are_yet_to_come(game, endpoint):
    game.write(script(80, per_scene=40))
    [planned] = game.plan().agents
    game.run()
    assert planned.input_tokens == pytest.approx(sum(estimate_tokens(each.prompt) for each in endpoint.asked), rel=0.25)


def test_changing_to_it_only_marks_lines_as_outdated(game, endpoint):
    configure(game, "direct_translator")
    game.write(script(4))
    game.run()
    configure(game)
    assert game.plan().agents[0].held_back == {Reason.OUTDATED: 4}
    game.run()
    assert endpoint.asked == []


def test_tags_breaks_terms_and_notes_reach_the_model_and_the_game(game, endpoint):
    configure(game, knowledge={"glossary": "g.csv"})
    game.put("g.csv", "term,translation\n灯台,Beacon\n")
    game.write([{"text": "{name}、灯台へ\n行こう。", "note": "whispered"}, "うん。"])
    endpoint.script("<1>, let's go<br>to the Beacon.", "Okay.")
    game.run()
    first, second = endpoint.asked
    for told in ("- 灯台 = Beacon", "(note: whispered)", "(tags: <1> = {name})", "translation: <1> <br>)"):
        assert told in first.user
    assert first.user.endswith("\n\nJapanese: <1>、灯台へ<br>行こう。\nEnglish:")
    assert second.user == "Japanese: うん。\nEnglish:"
    assert earlier_answers(second) == ["<1>, let's go<br>to the Beacon."]
    assert list(game.exported().values()) == ["{name}, let's go\nto the Beacon.", "Okay."]


@pytest.mark.parametrize(
    ("source", "reply", "kept"),
    [
        ("おはよう。", "English: Morning.", "Morning."),
        ("おはよう。", "(speaker: 葵)\n\nJapanese: おはよう。\nEnglish: Morning.", "Morning."),
        ("おはよう。", "英語：Morning.", "Morning."),
        ("おはよう。", "Japanese: Morning.", "Morning."),
        ("英語：オン", "Japanese: 英語：オン\nEnglish: English: On", "English: On"),
        ("注意：熱い", "English: Caution: hot", "Caution: hot"),
        ("英語：オン", "English: On", "English: On"),
        ("一、鍵を探す", "1. Find the key", "1. Find the key"),
    ],
)
def test_what_the_model_repeats_of_the_request_is_taken_off(game, endpoint, source, reply, kept):
    game.write([{"speaker": "葵", "text": source}])
    endpoint.script(reply)
    game.run()
    assert (list(game.exported().values()), len(endpoint.asked)) == ([kept], 1)


@pytest.mark.parametrize("start", ["", "English: "])
def test_a_turn_that_the_model_makes_up_is_not_taken_for_the_answer(game, endpoint, start):
    game.write(["おはよう。"])
    endpoint.script(f"{start}Morning.\nJapanese: 元気？\nEnglish: How are you?", "Good morning.")
    game.run()
    assert list(game.exported().values()) == ["Good morning."]


def test_a_label_in_the_target_language_is_taken_off_too(game, endpoint):
    configure(game, languages=("fr",))
    game.write(["おはよう。"])
    endpoint.script("Français\u00a0: Bonjour.")
    game.run()
    assert list(game.exported("fr").values()) == ["Bonjour."]


def test_a_wrong_answer_is_no_turn_and_its_line_is_asked_for_without_turns(game, endpoint):
    game.write(script(3))
    right = [translation(sentence(n), "en") for n in range(3)]
    endpoint.script(right[0], sentence(1))
    game.run()
    assert sent(endpoint) == [sentence(n) for n in (0, 1, 2, 1)]
    assert [earlier_answers(request) for request in endpoint.asked[2:]] == [right[:1], []]
    assert list(game.exported().values()) == right


def test_a_line_that_the_server_fails_on_is_set_aside_and_not_asked_for_again(game, endpoint):
    endpoint.rewrite = lambda data, request: error(500, "Bad bytes.") if sentence(1) in request.user else None
    game.write(script(4))
    assert game.run().needs_attention
    assert [text.startswith("en ") for text in game.exported().values()] == [True, False, True, True]
    game.run()
    assert endpoint.asked == []


def test_an_outage_sets_no_line_aside(game, endpoint):
    game.write(script(4))
    endpoint.rewrite = lambda data, request: error(500, "Down.") if len(endpoint.asked) > 2 else None
    game.run()
    endpoint.rewrite = None
    game.run()
    assert sent(endpoint) == [sentence(2), sentence(3)]


def test_a_model_that_translates_nothing_is_not_paid_for_every_line(game, endpoint):
    endpoint.rewrite = lambda data, request: request.one_line[0]
    game.write(script(200, per_scene=40))
    game.run()
    assert game.statuses()["translate en"] == "failed"
    assert len(endpoint.asked) < 50


def test_a_profile_can_ask_for_this_form(game, endpoint):
    profile(game, "translate", "ours", "Into {{target_language}}, as a pirate.", "{{lines}}", "[conversation]\n")
    configure(game, "ours", **OWN)
    game.write(script(2))
    game.run()
    assert "as a pirate" in endpoint.asked[1].system
    assert len(earlier_answers(endpoint.asked[1])) == 1


def test_only_a_translator_can(game):
    profile(game, "qa", "ours", "", "{{lines}}", "[conversation]\n")
    configure(game, **OWN)
    game.write(script(2))
    with pytest.raises(ConfigError, match="is for a translator"):
        game.plan()
