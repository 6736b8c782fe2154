"""ICU's own library reads what is exported."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icu4py.messageformat import MessageFormat

from rentl_core.markup.base import BrokenMarkup, markup_for

generic = markup_for("generic")
FISH = "{count, plural, one {You caught # fish} other {You caught # fishes}}"
WAIT = "Wait {n, plural, one {day} other {days}}"
PARTY = """{who, select,
  she {{n, plural, offset:1 =0 {Nobody} one {She and a guest} other {She and # guests}}}
  other {<b>They</b> and {n, number, integer} more}
} came {place, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}, with '{'braces'}'."""


def restored(source, language, answer, markup=generic):
    return markup.restore(answer, markup.mask_for(source, language))


@pytest.mark.parametrize("name", ["generic", "godot", "unity", "xliff", "gettext_printf", "gettext_brace"])
def test_branches_are_text_and_the_frame_is_masked(name):
    markup = markup_for(name)
    assert markup.mask_for(WAIT, "de").text == "Wait <1>day<2>days<3>"
    assert restored(WAIT, "de", "Warte <1>Tag<2>Tage<3>", markup) == "Warte {n, plural, one {Tag} other {Tage}}"


def test_russian_gets_its_own_categories():
    masked = generic.mask_for(FISH, "ru")
    assert "after <3>, count = 2, 3, 4, 22 and so on" in masked.remark
    target = generic.restore("<1><2> рыба<3><4> рыбы<5><6> рыб<7><8> рыбы<9>", masked)
    shown = [MessageFormat(target, "ru").format({"count": count}) for count in (1, 3, 5, 21)]
    assert shown == ["1 рыба", "3 рыбы", "5 рыб", "21 рыба"]
    assert generic.faults(FISH, target) == generic.faults_in("ru", FISH, target) == []


@pytest.mark.parametrize(
    ("source", "language", "adapted"),
    [
        (FISH, "fr", FISH),
        (FISH, "x-elvish", FISH),
        (WAIT, "ja", "Wait {n, plural, other {days}}"),
        ("{n, plural, other {#匹}}", "en", "{n, plural, one {#匹} other {#匹}}"),
        ("{n,plural,=0{none} =1{one} other{#}}", "de", "{n,plural,=0{none} =1{one} other{#}}"),
        ("{n, plural, =1 {a} other {# b}}", "uk", "{n, plural, =1 {a} one {# b} few {# b} many {# b} other {# b}}"),
        ("{n, plural, one {a cat} other {# cats}}", "fr", "{n, plural, one {# cats} other {# cats}}"),
        ("{n, selectordinal, one {#st} two {#nd} other {#th}}", "de", "{n, selectordinal, other {#th}}"),
    ],
)
def test_the_source_is_given_the_targets_branches(source, language, adapted):
    assert generic.mask_for(source, language).source == adapted


@given(
    st.sampled_from(["de", "fr", "ru", "ar", "ja"]),
    st.lists(st.sampled_from([*"{}#' ", "l'", "x"]), min_size=1, max_size=4).map("".join),
    st.integers(0, 200),
)
def test_whatever_a_model_adds_icu_still_fills_in_every_value(language, addition, place):
    masked = generic.mask_for(PARTY, language)
    try:
        target = generic.restore(masked.text[:place] + addition + masked.text[place:], masked)
    except BrokenMarkup:
        return
    assert generic.faults(PARTY, target) == []
    shown = MessageFormat(target, "en").format({"who": "she", "n": 78, "place": 55})
    assert "77" in shown
    assert "55" in shown
    assert "plural" not in shown


def test_an_apostrophe_starts_no_quotation():
    source = "{n, plural, one {the {item}} other {# times the {item}}}"
    target = restored(source, "it", "<1>l'<2><3><4> volte l'<5><6>")
    assert MessageFormat(target, "it").format({"n": 2, "item": "ascia"}) == "2 volte l’ascia"
    assert generic.faults_in("it", source, target.replace("’", "'"))


@pytest.mark.parametrize(
    "answer", ["Warte <1>Tag<2>Tage", "Warte Tage", "Warte <2>Tag<1>Tage<3>", "Warte <1><2>Tage<3>", "<1>a<2>b<2>c<3>"]
)
def test_an_answer_with_a_broken_frame_is_refused(answer):
    with pytest.raises(BrokenMarkup):
        restored(WAIT, "de", answer)


def test_a_lost_number_is_named_by_its_mask():
    with pytest.raises(BrokenMarkup, match="<4>"):
        restored(FISH, "de", "<1><2> Fisch<3>Fische<5>")


@pytest.mark.parametrize(
    "target",
    [
        "Du hast {count, plural, one {einen Fisch} other {# Fische}} gefangen",
        "{count,plural, =0{Nic} one{rybu} few{{count} ryby} many{# ryb} other{# ryby}}",
        "{count}匹釣った",
    ],
)
def test_a_persons_own_arrangement_is_no_fault(target):
    assert generic.faults(FISH, target) == []


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (FISH, "{count, pluriel, un {Tu as # poisson} autre {Tu as # poissons}}"),
        (FISH, "{count, plural, one {Tu as # poisson} other {Tu as # poissons}"),
        (FISH, "{nombre, plural, one {Tu as # poisson} other {Tu as # poissons}}"),
        (FISH, "{count, plural, one {Tu as # poisson}}"),
        (FISH, "{count, plural, one {# {x}} other {# poissons}}"),
        ("{g, select, male {He is} other {They are}}", "{g, select, masculin {Il est} other {Ils sont}}"),
    ],
)
def test_a_broken_message_is_found(source, target):
    assert generic.faults(source, target)


def test_a_translation_with_more_branches_reads_no_longer_than_its_source():
    assert generic.plain(generic.mask_for(FISH, "ar").source) == generic.plain(FISH) == "You caught  fishes"


def test_what_only_an_answer_could_prove_is_doubted():
    assert "{day}" in generic.doubt(WAIT, "Warte {n, plural, one {day} other {days}}")
    assert "%s" in generic.doubt("%s beat %s", "%s verlor gegen %s")
    assert generic.doubt("%s has %d", "%s hat %d") is None
    assert generic.doubt("%s beat %s", "%2$s verlor gegen %1$s") is None
