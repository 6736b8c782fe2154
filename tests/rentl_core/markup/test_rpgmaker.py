import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.markup.base import BrokenMarkup, markup_for

MARKUP = markup_for("rpgmaker")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"\C[3]薬草\c[0]を\N[\V[1]]に", "<1>薬草<2>を<3>に"),
        (r"%1\Gold \{大\}\.\!", "<1><2>old <3>大<4><5><6>"),
        (r"\n<葵>\n[1]と\\", "<1>葵<2><3>と\\"),
        ("if(s[1])買う en(v[2]>0)", "<1>買う <2>"),
        ("Open <<!s[3]>>", "Open <1>"),
        ("Kaufen <<,v[2]>=10 && $gameParty.gold()>0>>", "Kaufen <1>"),
        ("Buyif(s[1])", "Buy<1>"),
        (r"<<You have \v[1] coins>>", "<<You have <1> coins>>"),
        ("What if(and only if) 50% go > 3", "What if(and only if) 50% go > 3"),
    ],
)
def test_codes_are_masked_and_prose_is_not(source, shown):
    assert MARKUP.mask(source).text == shown


def test_lost_codes_are_named():
    with pytest.raises(BrokenMarkup) as caught:
        MARKUP.restore("<1>Herb x7", MARKUP.mask(r"\C[3]薬草\C[0]を\V[7]個"))
    assert r"\C[0]" in str(caught.value)
    assert r"\V[7]" in str(caught.value)


def test_a_code_without_brackets_does_not_swallow_the_next_word():
    assert MARKUP.restore("<1>Bold", MARKUP.mask(r"\fb太字")) == r"\fb Bold"


@given(st.lists(st.sampled_from(["霧", "a ", r"\C[2]", r"\C[0]", r"\V[1]", r"\.", "\\\\", "%1", "\n", r"\G"])))
def test_masking_and_restoring_changes_only_the_words(parts):
    source = "".join(parts)
    masked = MARKUP.mask(source)
    assert MARKUP.restore(masked.text.replace("霧", "雾"), masked) == source.replace("霧", "雾")
