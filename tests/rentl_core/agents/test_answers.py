"""A reply that is well formed, and no translation, is cleaned, asked for again or set aside."""

import random

import pytest

from rentl_core.agents.alignment import misplaced_rows
from rentl_core.agents.numbered import numbered_entries
from rentl_core.agents.rows import one_line, spoken
from rentl_core.checks.stray_text import without_stray_text
from rentl_core.store.rows import Result
from rentl_core.survey import survey
from tests.support.games import DRAFT_ONLY

STORY = {
    "おはよう。": "Morning.",
    "今朝は霧が深くて、港から灯台の明かりがまったく見えなかったんだ。": (
        "The fog was so thick this morning that you couldn't see the lighthouse from the harbour."
    ),
    "本当？": "Really?",
    "それで、父さんの船はもう戻ってきたの？": "So has Dad's boat come back in yet?",
    "まだだ……": "Not yet...",
    "待ってられない、私が岬まで走って見てくる！": "I can't just wait, I'll run out to the cape and look!",
}
LINES = [{"line_id": f"l{n}", "scene_id": "pier", "speaker": "葵", "text": text} for n, text in enumerate(STORY)]
SOURCE, RIGHT = list(STORY.items())[3]


@pytest.fixture
def story(game, endpoint):
    """The model is right, but for what `story.spoil(texts)` makes of the rows of each reply."""

    def rewrite(data, request):
        if request.reply_name == "translations":
            texts = game.spoil([STORY[row[2]] for row in request.rows])
            return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))
        return (game.edit and request.reply_name == "edits" and f"1. {game.edit}") or None

    game.spoil, game.edit, endpoint.rewrite, endpoint.flag_rate = list, None, rewrite, 0
    game.configure(disabled=DRAFT_ONLY)
    game.write(LINES)
    return game


def always(wrong):
    return lambda texts: [wrong if text == RIGHT else text for text in texts]


def texts(game):
    return list(game.exported().values())


@pytest.mark.parametrize(
    "wrapped",
    [
        "Translation: {}",
        "Sure, here is the translation: {}",
        "{} (Note: this is literal.)",
        "葵: {}",
        "**{}**",
        "`{}`",
        '{{"text": "{}"}}',
        "{}<|im_end|>",
        "{}\x1b[0m",
        "{}\\u001b[0m",
        "{}\\n",
        "={}",
    ],
)
def test_wrapping_is_taken_off(wrapped):
    assert without_stray_text(wrapped.format(RIGHT), SOURCE, ["葵"]) == RIGHT
    assert without_stray_text(wrapped.format(RIGHT), wrapped.format(SOURCE), ["葵"]) == wrapped.format(RIGHT)


@pytest.mark.parametrize(
    ("source", "reply", "kept"),
    [
        ("{b}バッドエンド{/b}", "<1> Bad End <2>", "{b}Bad End{/b}"),
        ("{b} 終わり {/b}", "<1> The End <2>", "{b} The End {/b}"),
        ("{w}Owari です", "<1> The End", "{w}The End"),
        ("{name}が来た、{item}", "<1> came for <2>", "{name} came for {item}"),
    ],
)
def test_spaces_inside_the_tags_at_a_lines_ends_are_taken_off(story, endpoint, source, reply, kept):
    story.write([source])
    endpoint.script(f"1. {reply}")
    story.run()
    assert texts(story) == [kept]


def test_what_can_be_cleaned_costs_no_second_request(story, endpoint):
    shapes = ["[Aoi] {}", '"{}"', "3. {}", SOURCE + " => {}", "Translation: **{}**", "{}\n\nI hope that this helps."]
    story.spoil = lambda texts: [shape.format(text) for shape, text in zip(shapes, texts, strict=True)]
    story.run()
    assert (texts(story), len(endpoint.asked)) == (list(STORY.values()), 1)


@pytest.mark.parametrize(
    "wrong",
    [
        "I'm sorry, but I can't assist with that request.",
        "[Dad's boat] has come back, then?",
        "So has Dad's boat (a guess) come back in yet?",
        "Так папина лодка уже вернулась?",
        "Alors, est-ce que le bateau de papa est déjà revenu au port ?",
        SOURCE,
        f"Aoi {SOURCE}",
        "So has Dad's b\ufffdat come back?",
        "So has Dad's\rboat come back?",
        "The two friends stand on the pier in the fog and worry about a boat that has not come back, until one of "
        "them loses patience and decides to run to the cape.",
    ],
)
def test_what_is_no_translation_is_asked_for_alone_and_then_set_aside(story, endpoint, wrong):
    story.spoil = always(wrong)

    report = story.run()

    assert texts(story) == always(SOURCE)(STORY.values())
    assert (report.needs_attention, [line.line_id for line in report.set_aside]) == (True, ["l3"])
    last = [request for request in endpoint.asked if request.rows[0][2] == SOURCE][-1]
    assert (len(last.rows), "Background" in last.user) == (1, False)
    story.run()
    assert endpoint.asked == []


def test_a_bad_answer_goes_to_the_fallback_model(story, endpoint):
    story.configure(disabled=DRAFT_ONLY, config={"pipeline": {"fallback_model": {"model_id": "second"}}})
    story.spoil = lambda texts: texts if endpoint.requests[-1]["model"] == "second" else always(SOURCE)(texts)
    assert not story.run().needs_attention
    assert texts(story) == list(STORY.values())


@pytest.mark.parametrize("source", ["あの夏のことは思い出せない。", "申し訳ない、寝坊した。", "もう走れません。"])
def test_any_other_cannot_or_sorry_excuses_no_refusal(story, endpoint, source):
    endpoint.rewrite = lambda data, request: "1. I'm sorry, but I can't assist with that request."
    story.write([source])
    assert len(story.run().set_aside) == 1


def test_a_line_that_really_refuses_gets_through(story, endpoint):
    endpoint.script("1. I'm sorry, but I can't assist with that request.")
    story.write(["申し訳ありませんが、そのご依頼にはお応えできません。"])
    assert not story.run().needs_attention


@pytest.mark.parametrize(
    "move",
    [
        lambda t: [*t[1:], t[0]],
        lambda t: [*t[:3], t[5], *t[4:]],
        lambda t: [t[0], t[2], t[1], *t[3:]],
        lambda t: [t[0], f"{t[1]} {t[3]}", *t[2:]],
        lambda t: [*t[:3], f"{t[3]} 5. {t[4]}", *t[4:]],
        lambda t: [*t[:3], f"{t[3]} {t[3]}", *t[4:]],
        lambda t: [*t[:3], f"Aoi: {t[3]}", *t[4:]],
    ],
)
def test_rows_that_moved_or_ran_together_are_asked_for_again(story, move):
    story.spoil = lambda texts: move(texts) if len(texts) == len(STORY) else texts
    assert not story.run().needs_attention
    assert texts(story) == list(STORY.values())


def test_one_text_for_every_line_is_never_exported(story):
    story.spoil = lambda texts: ["I see what you mean, and I agree."] * len(texts)
    assert len(story.run().set_aside) == len(STORY)


def test_short_answers_may_be_the_same(story, endpoint):
    endpoint.rewrite = lambda data, request: "\n".join(f"{row[0]}. Yes." for row in request.rows)
    story.write(["はい。", "うん。", "ええ。", "ああ。", "おう。"])
    story.run()
    assert texts(story) == ["Yes."] * 5


def test_requests_shrink_for_a_model_that_loses_its_place_in_long_ones(game, endpoint):
    def slip(data, request):
        rows = data["translations"]
        if len(rows) > 10:
            data["translations"] = [
                {**row, "id": other["id"]} for row, other in zip(rows, rows[1:] + rows[:1], strict=True)
            ]

    endpoint.rewrite = slip
    game.configure(disabled=DRAFT_ONLY, config={"concurrency": {"max_parallel_requests": 1}})
    game.write([{"scene_id": f"s{n // 20}", "text": f"棚の{1000 + n}番だ。"} for n in range(120)])
    game.run()
    assert all(str(1000 + n) in text for n, text in enumerate(texts(game)))
    assert sum(len(request.rows) > 10 for request in endpoint.asked) == 3


@pytest.mark.parametrize(
    ("edit", "is_kept"),
    [
        ("So, is Dad's boat back in yet?", True),
        (f"{RIGHT} {RIGHT}", False),
        ("Two friends worry about the weather.", False),
        ("I can't just wait, I'll run out to the cape and look!", False),
        ("Translation: I'm sorry, but I can't assist with that request.", False),
        ("Back?", False),
    ],
)
def test_an_edit_must_stay_near_its_line(story, endpoint, edit, is_kept):
    translate = endpoint.rewrite
    review = {"reviews": [{"id": 4, "explanation": "Stiff."}]}
    endpoint.rewrite = lambda data, request: review if request.reply_name == "reviews" else translate(data, request)
    story.configure(disabled=("context", "pretranslation"))
    story.edit = edit
    [english] = story.run().languages
    assert (texts(story)[3], english.edits_rejected) == ((edit, 0) if is_kept else (RIGHT, 1))


def test_a_stored_bad_answer_is_reported_unpaid_and_redone_on_request(story, endpoint):
    story.configure(disabled=("context", "pretranslation"), config={"phases": {"qa": {"agents": []}}})
    story.run()
    state = survey(story.project).state
    unit, refusal = state.units[3], "I can't assist with that request, can I?"
    stored = Result(unit.key, unit.fingerprint, 0, 1, "done", refusal, None, story.report.run_id)
    state.store.results.add("translate", "en", "direct_translator", [stored])

    report = story.run()

    assert (endpoint.asked, report.needs_attention, texts(story)[3]) == ([], True, refusal)
    assert "l3" in report.message
    assert not story.run(redo="failed").needs_attention
    assert (story.sent(), texts(story)[3]) == ([SOURCE], RIGHT)


def test_rows_in_their_places_are_not_doubted():
    assert misplaced_rows(list(STORY), list(STORY.values()), "ja", "en") == set()


def test_any_text_stays_one_row_and_comes_back_under_its_number():
    chance = random.Random(5)
    pieces = ["\n", "\r", "\u2028", "2. ", "3)", "<br>", "[", "]", "```", "**", "=>", "a", "語", " "]
    for _ in range(300):
        given = ["x" + "".join(chance.choices(pieces, k=chance.randrange(8))) + "x" for _ in range(3)]
        assert all(len(spoken(text, text).splitlines()) == 1 for text in given)
        reply = "\n".join(f"{number}. {one_line(text)}" for number, text in enumerate(given, 1))
        entries = numbered_entries(f"Here they are:\n```\n{reply}\n```", 3, may_be_unnumbered=False)
        assert entries == [{"id": number, "text": one_line(text)} for number, text in enumerate(given, 1)]


def test_a_fault_is_named_before_the_rows_and_a_doubt_is_not_named(story, endpoint):
    story.spoil = lambda texts: [texts[0], f"Aoi: {texts[1]}", texts[2], SOURCE, *texts[4:]] if texts[4:] else texts
    story.run()
    before, _, after = endpoint.asked[1].user.partition("Rows:")
    assert len(endpoint.asked[1].rows) == 2
    assert ("(row 2)" in before, "(row 1)" in before, "accepted" in after) == (True, False, False)


def test_code_marks_around_words_are_taken_off_and_apostrophes_stay():
    assert without_stray_text("Set `flag` to `True`.", "flagをTrueに。", []) == "Set flag to True."
    assert without_stray_text("П`ять м`ячів.", "Five balls.", []) == "П`ять м`ячів."


def test_a_links_address_is_not_shown_to_the_model(game, endpoint):
    game.configure(disabled=DRAFT_ONLY)
    game.write(["{a=https://example.org/help}説明書{/a}を読んで。"])
    game.run()
    assert "<1> = {a=…}" in endpoint.asked[0].user
    assert "{a=https://example.org/help}" in texts(game)[0]


def exported_from_english(game, endpoint, source, answer):
    endpoint.rewrite = lambda _, request: request.reply_name == "translations" and f"1. {answer}"
    game.configure(languages=("fr",), disabled=DRAFT_ONLY, source_language="en")
    game.write([source])
    game.run()
    return list(game.exported("fr").values())


@pytest.mark.parametrize(
    ("source", "answer", "right"),
    [
        ("The fog lifts. But then...", "The fog lifts. But then => La brume se lève.", "La brume se lève."),
        ("Is it the boat?", "is it the boat -> Est-ce le bateau ?", "Est-ce le bateau ?"),
        ("To the pier →", "To the pier → => Vers le quai →", "Vers le quai →"),
        ("→ To the pier", "→ To the pier => → Vers le quai", "→ Vers le quai"),
        ("→ To the pier", "→ Vers le quai", "→ Vers le quai"),
        ("Pier → cape", "=> Quai → cap", "Quai → cap"),
        ("Ha ha ha!", "Ha ha ha !", "Ha ha ha !"),
    ],
)
def test_a_repeated_source_is_taken_off_whatever_its_punctuation(game, endpoint, source, answer, right):
    assert exported_from_english(game, endpoint, source, answer) == [right]


@pytest.mark.parametrize(
    "answer",
    [
        'Fine, but what is a "fog bell"?',
        "fine but what is a fog bell",
        'Fine, but what is a "fog bell?" (Mais que veut dire ce mot ?)',
    ],
)
def test_a_source_in_latin_letters_is_no_translation_with_small_changes_either(game, endpoint, answer):
    source = 'Fine, but what is a "fog bell?"'
    assert exported_from_english(game, endpoint, source, answer) == [source]
    assert len(endpoint.asked) > 1


def test_a_sentence_given_for_a_name_is_asked_for_again(story, endpoint):
    replies = iter(["1. Where are we going?", "1. Aoi"])
    endpoint.rewrite = lambda *_: next(replies)
    story.write([{"kind": "name", "text": "葵"}])
    story.run()
    assert texts(story) == ["Aoi"]
