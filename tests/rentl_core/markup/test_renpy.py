import pytest

from rentl_core.markup.base import BrokenMarkup, markup_for

dialogue, strings = markup_for("renpy"), markup_for("renpy_string")


def restored(markup, source, answer):
    return markup.restore(answer, markup.mask(source))


@pytest.mark.parametrize(
    ("answer", "written"),
    [
        ("10% de remise.", "10%% de remise."),
        ("10%% de remise.", "10%% de remise."),
        ("[rit] {x} %s", "[[rit] {{x} %%s"),
    ],
)
def test_what_a_model_adds_to_dialogue_stays_text(answer, written):
    assert restored(dialogue, "Ten percent off.", answer) == written


def test_a_model_sees_escaped_characters_plainly():
    assert dialogue.mask("[[a] {{b} 5%% [p.names[0]!t]").text == "[a] {b} 5% <1>"


def test_percent_follows_a_source_that_leaves_it_bare():
    assert restored(dialogue, "50% off", "50% Rabatt") == "50% Rabatt"


@pytest.mark.parametrize(
    ("source", "answer", "written"),
    [
        ("Volume", "100% laut", "100% laut"),
        ("Saved as %s.", "100% als <1>.", "100%% als %s."),
        ("{#file_time}%B %d, %H:%M", "<1><3>. <2>, <4>:<5>", "{#file_time}%d. %B, %H:%M"),
    ],
)
def test_percent_in_a_string_follows_its_source(source, answer, written):
    assert restored(strings, source, answer) == written


def test_a_games_own_pairs_must_nest():
    with pytest.raises(BrokenMarkup, match="must come after"):
        restored(dialogue, "{wave=2}Hi{/wave}", "<2>Salut<1>")


def test_a_tag_left_open_may_not_end_up_inside_a_pair():
    assert restored(dialogue, "{b}a{/b} {i}b", "<1>x<2> <3>y") == "{b}x{/b} {i}y"
    with pytest.raises(BrokenMarkup, match="crosses"):
        restored(dialogue, "{b}a{/b} {i}b", "<1>x <3>y<2>")


@pytest.mark.parametrize("source", ["{rb}東京{/rb}{rt}とうきょう{/rt}だ", "【東京｜とうきょう】だ"])
def test_ruby_may_be_dropped(source):
    assert dialogue.plain(source) == "東京だ"
    assert restored(dialogue, source, "Tokyo.") == "Tokyo."


@pytest.mark.parametrize(
    ("target", "mended"),
    [("Hum.{ w=0.3 } Non.", "Hum.{w=0.3} Non."), ("5%{w=0.3} [ {i}a{/i}", "5%%{w=0.3} [[ {i}a{/i}")],
)
def test_a_persons_slips_are_found_and_mended(target, mended):
    assert dialogue.faults("Hm.{w=0.3} No.", target)
    assert dialogue.repair("Hm.{w=0.3} No.", target) == mended


def test_the_save_screens_braces_stay_as_they_are():
    assert restored(strings, "Page {}", "Seite <1>") == "Seite {}"
    assert strings.faults("Page {}", "Seite {{}")
    assert strings.repair("Page {}", "Seite {{}") == "Seite {}"


@pytest.mark.parametrize("answer", ["Seite", "Seite <1> }", "{Seite} <1>"])
def test_an_answer_that_would_break_the_save_screen_is_refused(answer):
    with pytest.raises(BrokenMarkup):
        restored(strings, "Page {}", answer)
