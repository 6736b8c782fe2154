import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.markup.base import BrokenMarkup, markup_for

both = pytest.mark.parametrize("markup", [markup_for("kag"), markup_for("tyrano")], ids=["kag", "tyrano"])


@both
def test_a_bracket_in_quotes_does_not_end_a_tag(markup):
    assert markup.mask('[emb exp="f.a[0]"]だ[l]').text == "<1>だ<2>"


@both
def test_a_model_never_sees_ruby(markup):
    masked = markup.mask("[ruby text=とう]灯[ruby text=だい]台だ")
    assert (masked.text, markup.restore("A lighthouse", masked)) == ("灯台だ", "A lighthouse")


@both
def test_a_style_must_end_after_it_starts(markup):
    with pytest.raises(BrokenMarkup, match="resetfont"):
        markup.restore("<2>red<1>", markup.mask("[font color=red]赤[resetfont]"))


@pytest.mark.parametrize(("name", "expected"), [("kag", "a [[b][r]c"), ("tyrano", "a \\[b][r]c")])
def test_a_models_bracket_and_newline_stay_text(name, expected):
    markup = markup_for(name)
    assert markup.restore("a [b]\nc", markup.mask("あ[r]い")) == expected


@both
@given(parts=st.lists(st.sampled_from(["霧", "a ", "[r]", "[l]", "[font size=9]", "[resetfont]", "[emb exp='a[0]']"])))
def test_masking_and_restoring_changes_only_the_words(markup, parts):
    source = "".join(parts)
    masked = markup.mask(source)
    assert markup.restore(masked.text.replace("霧", "雾"), masked) == source.replace("霧", "雾")
