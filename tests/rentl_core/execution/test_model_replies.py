"""Whatever a model answers, no line is lost, shifted or broken."""

import pytest

from benchmarks.simulation.answers import translation
from benchmarks.simulation.replies import completion, error
from tests.support.games import DRAFT_ONLY, script, sentence
from tests.support.projects import KEY, KEY_VARIABLE

FALLBACK = {"pipeline": {"fallback_model": {"model_id": "second"}}}


@pytest.fixture
def draft(game):
    game.configure(disabled=DRAFT_ONLY)
    return game


def right(lines):
    return {line["line_id"]: translation(line["text"], "en") for line in lines}


def answering(**texts):
    """Replaces the answers for the rows whose source holds a key."""

    def rewrite(data, request):
        for entry, row in zip(data.get(request.reply_name, ()), request.rows, strict=False):
            entry["text"] = next((text for key, text in texts.items() if key in row[2]), entry.get("text"))

    return rewrite


@pytest.mark.parametrize(
    "three_lines",
    [
        [{"id": number, "text": "Shield"} for number in (1, 2, 3)],
        [{"id": 1, "text": text} for text in ("Shield", "Guard", "Buckler")],
        [{"id": 1, "text": "Shield\nGuard\nBuckler"}],
    ],
)
def test_a_line_that_always_comes_back_as_three_is_set_aside_and_named(draft, endpoint, three_lines):
    endpoint.rewrite = lambda data, request: {"translations": three_lines}
    draft.write([{"line_id": "item_7", "text": "盾"}])

    report = draft.run()

    assert len(endpoint.asked) == 3
    assert (report.status, report.needs_attention) == ("completed", True)
    assert "item_7" in report.message
    assert draft.exported() == {"item_7": "盾"}


def test_answers_are_matched_by_id_whatever_their_order(draft, endpoint):
    endpoint.script('{"translations":[{"id":3,"text":"Desk"},{"id":"1","text":"Window"},{"id":2,"text":"Desk"}]}')
    draft.write(["窓", "机", "机"])
    draft.run()
    assert list(draft.exported().values()) == ["Window", "Desk", "Desk"]


@pytest.mark.parametrize(("again", "reason"), [("1. The window\n2. A de", "length"), ("1. Pane\n2. Table", "stop")])
def test_a_reply_that_starts_over_is_not_paid_for_again(draft, endpoint, again, reason):
    endpoint.script(completion(f"1. Window\n2. Desk\n\n{again}", finish_reason=reason))
    draft.write(["窓", "机"])
    draft.run()
    assert (list(draft.exported().values()), len(endpoint.requests)) == (["Window", "Desk"], 1)


def test_a_reply_that_is_cut_off_in_its_last_row_is_not_used(draft, endpoint):
    endpoint.script(completion("1. Window\n2. De", finish_reason="length"))
    draft.write(["窓", "机"])
    draft.run()
    assert list(draft.exported().values()) == [translation(text, "en") for text in ("窓", "机")]


def test_only_the_line_that_was_left_out_is_asked_for_again(draft, endpoint):
    draft.configure(disabled=DRAFT_ONLY, source_language="en", languages=("fr",))
    endpoint.script('{"translations":[{"id":2,"text":"Traduire"},{"id":3,"text":"Quitter"}]}')
    draft.write(["Instructions", "Translate", "Quit"])

    draft.run()

    assert endpoint.asked[1].rows == [[1, "", "Instructions"]]
    assert list(draft.exported("fr").values()) == ["fr Instructions", "Traduire", "Quitter"]


def test_lost_codes_are_named_to_the_model_and_the_second_answer_is_taken(draft, endpoint):
    endpoint.script('{"translations":[{"id":1,"text":"<1>Herb x7"}]}')
    draft.write([r"\C[3]薬草\C[0]を\V[7]個"])

    draft.run()

    feedback = endpoint.asked[1].user.partition("not accepted")[2]
    assert r"\C[0]" in feedback
    assert r"\V[7]" in feedback
    assert all(code in next(iter(draft.exported().values())) for code in (r"\C[3]", r"\C[0]", r"\V[7]"))


@pytest.mark.parametrize("finish_reason", ["length", "stop"])
def test_a_line_that_sends_the_model_into_a_loop_holds_up_no_other(draft, endpoint, finish_reason):
    def loop(data, request):
        if any("うわ" in row[2] for row in request.rows):
            answering(うわ="A" * 4000)(data, request)
            return (
                completion('{"translations":[{"id":1,"text":"' + "A" * 4000, request, "length")
                if finish_reason == "length"
                else None
            )
        return None

    endpoint.rewrite = loop
    lines = script(8)
    draft.write([*lines, {"line_id": "scream", "scene_id": "scene_1", "text": "うわああああ！"}])

    report = draft.run()

    assert [line.line_id for line in report.set_aside] == ["scream"]
    assert draft.exported() == {**right(lines), "scream": "うわああああ！"}
    assert len(endpoint.asked) <= 12


def test_a_refused_line_goes_to_the_fallback_model_and_the_rest_do_not(draft, endpoint):
    answered = {}

    def filtered(data, request):
        if request.body["model"] == "simulated" and "1004" in request.user:
            return error(400, "Blocked by the content filter.", "content_filter")
        answered.update(dict.fromkeys((row[2] for row in request.rows), request.body["model"]))
        return None

    endpoint.rewrite = filtered
    draft.configure(disabled=DRAFT_ONLY, config=FALLBACK)
    draft.write(script(10))

    report = draft.run()

    assert draft.exported() == right(script(10))
    assert answered == {sentence(number): "second" if number == 4 else "simulated" for number in range(10)}
    assert {usage.model for usage in report.token_usage_by_model} == {"simulated", "second"}
    assert not report.needs_attention


def test_a_refused_line_is_isolated_in_every_phase_and_not_paid_for_again(game, endpoint):
    endpoint.refuse_text, endpoint.flag_rate = "1013", 0
    lines = script(30)
    game.write(lines)

    report = game.run()

    assert [line.line_id for line in report.set_aside] == ["line_14"]
    assert game.exported() == {**right(lines), "line_14": sentence(13)}
    game.run()
    assert endpoint.asked == []

    endpoint.refuse_text = None
    assert not game.run(redo="failed").needs_attention
    assert game.sent() == [sentence(13)]


def test_a_refusal_of_the_context_does_not_cost_the_line(game, endpoint):
    endpoint.flag_rate = 0
    endpoint.refuse_text = "The friends meet"  # In every scene's summary.
    game.write(script(10))
    assert game.run().set_aside == []
    assert game.exported() == right(script(10))


def test_large_requests_to_a_slow_endpoint_stay_large(draft, endpoint):
    endpoint.base_seconds = 0.3
    settings = {"endpoint": {"timeout_s": 30}, "phases": {"translate": {"execution": {"lines_per_request": 50}}}}
    draft.configure(disabled=DRAFT_ONLY, config=settings)
    draft.write(script(200, per_scene=200))
    draft.run()
    assert [len(request.rows) for request in endpoint.asked] == [50] * 4


def test_requests_shrink_when_their_replies_keep_being_cut_off(draft, endpoint):
    endpoint.rewrite = lambda data, request: completion("{", request, "length") if len(request.rows) > 10 else None
    draft.configure(disabled=DRAFT_ONLY, config={"concurrency": {"max_parallel_requests": 1}})
    draft.write(script(200, per_scene=20))

    draft.run()

    assert draft.exported() == right(script(200))
    assert sum(len(request.rows) > 10 for request in endpoint.asked) == 3


def test_a_model_that_never_answers_usably_stops_the_phase_with_lines_still_to_do(draft, endpoint):
    endpoint.rewrite = lambda data, request: {"translations": []}
    draft.write(script(2000, per_scene=20))

    report = draft.run()

    assert draft.statuses()["translate en"] == "failed"
    assert "stronger model" in report.error.next_action
    assert len(endpoint.asked) < 60
    assert report.languages[0].to_do > 1800


def test_an_outage_is_given_up_on_and_its_lines_are_simply_still_to_do(draft, endpoint):
    draft.write(script(400, per_scene=20))
    endpoint.fault_rate, endpoint.faults = 1, ["500"]

    report = draft.run()

    assert draft.statuses() == {"ingest": "completed", "translate en": "failed", "export en": "blocked"}
    assert (report.error.code, report.set_aside) == ("endpoint_unavailable", [])
    assert "Something went wrong" in report.error.message
    assert len(endpoint.asked) <= 11 * 4
    endpoint.fault_rate = 0
    draft.run()
    assert draft.exported() == right(script(400))


@pytest.mark.parametrize("count", [10, 200])
def test_a_line_that_crashes_the_server_is_isolated_and_holds_up_nothing(game, endpoint, count):
    endpoint.flag_rate = 0
    endpoint.rewrite = lambda data, request: error(500, "Crashed.") if "1004" in request.user else None
    lines = script(count)
    game.write(lines)

    report = game.run()

    assert (report.status, [line.line_id for line in report.set_aside]) == ("completed", ["line_5"])
    assert game.exported() == {**right(lines), "line_5": sentence(4)}
    game.run()
    assert endpoint.asked == []


def test_a_reply_that_merges_two_lines_shifts_none(draft, endpoint):
    def merge(data, request):
        texts = [entry["text"] for entry in data["translations"]]
        if len(texts) == 10:
            texts[2:4] = [texts[2] + texts[3]]
        return {"translations": [{"id": number, "text": text} for number, text in enumerate(texts, 1)]}

    endpoint.rewrite = merge
    draft.write(script(10))
    draft.run()
    assert draft.exported() == right(script(10))


def test_a_refused_style_guide_stops_the_phase_instead_of_setting_the_game_aside(draft, endpoint):
    draft.configure(disabled=DRAFT_ONLY, config={"knowledge": {"style_guide": "style.md"}})
    draft.put("style.md", "Never soften the gore.")
    endpoint.refuse_text = "gore"
    draft.write(script(200))

    report = draft.run()

    assert "style guide" in report.error.next_action
    assert report.set_aside == []
    assert len(endpoint.asked) < 60


def test_a_stretch_of_hard_lines_does_not_keep_the_rest_from_being_translated(draft, endpoint):
    endpoint.rewrite = answering(難="No tags here.")
    hard = [{"line_id": f"hard_{n}", "scene_id": f"hard_{n // 20}", "text": f"{{b}}難{n}{{/b}}"} for n in range(600)]
    easy = script(40, per_scene=20)
    draft.write(easy[:20] + hard + easy[20:])

    assert draft.run().languages[0].set_aside == 600
    assert right(easy).items() <= draft.exported().items()


def test_a_rejected_key_stops_at_once_names_its_variable_and_is_written_nowhere(game, endpoint):
    endpoint.key = "another"
    game.write(script(400))

    report = game.run()

    assert KEY_VARIABLE in str(report.error)
    assert len(endpoint.asked) <= 8
    assert game.statuses()["export en"] == "blocked"
    files = [path for path in game.folder.rglob("*") if path.is_file() and path.name != ".env"]
    assert [path.name for path in files if KEY.encode() in path.read_bytes()] == []


def test_an_edit_that_drops_codes_leaves_the_draft_flagged(game, endpoint):
    source, kept = r"\C[2]葵\C[0]さん、待って。", r"\C[2]Aoi\C[0]さん, wait."
    endpoint.flag_rate = 1

    def rewrite(data, request):
        said = {"translations": "<1>Aoi<2>さん, wait.", "edits": "Aoi, wait."}.get(request.reply_name)
        return said and {request.reply_name: [{"id": 1, "text": said}]}

    endpoint.rewrite = rewrite
    game.write([source])

    [english] = game.run().languages

    assert list(game.exported().values()) == [kept]
    assert (english.edits_fixed, english.edits_left, english.edits_rejected) == (0, 1, 1)
    game.run()
    assert endpoint.asked == []


def test_an_edit_is_rejected_if_the_checks_get_worse(game, endpoint):
    endpoint.flag_rate = 1
    endpoint.rewrite = lambda data, request: (
        {"edits": [{"id": 1, "text": "The key is on shelf 9999."}]} if request.reply_name == "edits" else None
    )
    game.write(script(1))
    [english] = game.run().languages
    assert game.exported() == right(script(1))
    assert english.edits_rejected == 1


def test_the_editor_gets_a_second_round_only_after_an_improvement(game, endpoint):
    endpoint.flag_rate = 0
    drafts = iter(["The key is on shelf 1000, they say (honest.", "The key: shelf 1000.", "Never asked for."])

    def rewrite(data, request):
        if request.reply_name == "translations":
            return {"translations": [{"id": 1, "text": "The key is on shelf 77, they say (honest."}]}
        return {"edits": [{"id": 1, "text": next(drafts)}]} if request.reply_name == "edits" else None

    endpoint.rewrite = rewrite
    game.write(script(1))

    [english] = game.run().languages

    assert game.exported() == {"line_1": "The key: shelf 1000."}
    assert (english.edits_fixed, english.edits_left) == (1, 0)
    game.run()
    assert endpoint.asked == []


def test_edge_spaces_follow_the_source(draft, endpoint):
    endpoint.rewrite = answering(朝="  Morning.\n", 夜="Night.")
    draft.write(["朝だ。", " 夜だ。 \n"])
    draft.run()
    assert list(draft.exported().values()) == ["Morning.", " Night. \n"]


@pytest.mark.parametrize("source", ["使えない文字:\n%s", "{name}\nおはよう", "一行目\r\n二行目"])
def test_a_line_break_of_the_source_may_come_back_wherever_it_stands(draft, source):
    draft.write([source])
    assert draft.run().set_aside == []
    assert next(iter(draft.exported().values())).count("\n") == 1
