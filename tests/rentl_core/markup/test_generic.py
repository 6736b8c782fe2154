import pytest

from rentl_core.markup.base import BrokenMarkup, markup_for

generic = markup_for("generic")


@pytest.mark.parametrize(
    "token",
    [
        *[
            "{b}",
            "{/b}",
            "{name}",
            "{0}",
            "{0:N2}",
            "{}",
            "{{user}}",
            "{w=0.5}",
            "{color=#f00}",
            "${x}",
            "[name]",
            "[p.names[0]]",
            "[x!t]",
            "[b]",
            "[/b]",
        ],
        *[
            r"%s",
            r"%.2f",
            r"%(n)d",
            r"%1",
            r"%2$s",
            r"%{n}",
            r"\C[2]",
            r"\N[\V[1]]",
            r"\n",
            r"\.",
            r"<color=#f00>",
            r"</b>",
            r"<br/>",
            r"<sprite=1>",
            r"&nbsp;",
        ],
        '<a href="x y">',
        "[playse storage=hit.ogg]",
        "[font_size=9]",
        "{rt}かんじ{/rt}",
        "《かんじ》",
    ],
)
def test_markup_is_hidden_whole(token):
    assert generic.mask(f"漢{token} b").legend == {"<1>": token}


@pytest.mark.parametrize(
    "text",
    ["50% off", "100%sure", "a < b > c", "<3", ">_<", "[laughs softly]", "[笑]", "{so sad}", "R&D; ok", "读《红楼梦》"],
)
def test_prose_is_left_alone(text):
    assert generic.mask(text).text == text
    assert generic.plain(text) == text


def test_prose_in_brackets_may_become_one_word():
    assert generic.restore("[rit]", generic.mask("[laughs softly]")) == "[rit]"
    with pytest.raises(BrokenMarkup):
        generic.restore("[rit]", generic.mask("He laughs."))


def test_percent_is_doubled_only_where_the_source_does_so():
    assert generic.restore("<1> : 100 %", generic.mask("%s: 100%%")) == "%s : 100 %%"
    assert generic.restore("100 %", generic.mask("100%")) == "100 %"


def test_a_reading_aid_may_go_but_not_by_halves():
    masked = generic.mask("<ruby>漢<rt>かん</rt></ruby>だ")
    assert generic.restore("Han", masked) == "Han"
    with pytest.raises(BrokenMarkup, match="left open"):
        generic.restore("<1>Han", masked)


def test_plain_text_is_what_a_player_sees():
    assert generic.plain(r"{b}Hi{/b}\n[name]<br>100%%") == "Hi\n\n100%"
    assert not generic.has_words("{b}[name]{/b}… 12")
