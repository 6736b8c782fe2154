import pytest

from rentl_core.markup.base import BrokenMarkup, markup_for

UNITY = markup_for("unity")
COINS = "You have {n:plural:one coin|{} coins}."


@pytest.mark.parametrize(
    ("source", "masked"),
    [
        (COINS, "You have <1>one coin<2><3> coins<4>."),
        ("{0:choose(m|f):He|She} left", "<1>He<2>She<3> left"),
        ("{age:cond:>=18?Adult|>=3?Child|Baby}", "<1>Adult<2>Child<3>Baby<4>"),
        ("{a:{b:x|y}|z}", "<1><2>x<3>y<4><5>z<6>"),
        ("<color=#f00>{hp:N0}</color> on {day:dd MMM} <sprite=1>", "<1><2><3> on <4> <5>"),
        ("Yes | No", "Yes | No"),
    ],
)
def test_branches_are_text_and_the_rest_is_masked(source, masked):
    assert UNITY.mask(source).text == masked


def test_branches_keep_their_order():
    with pytest.raises(BrokenMarkup):
        UNITY.restore("<1><3> Münzen<2>eine Münze<4>", UNITY.mask(COINS))


def test_a_bar_or_brace_from_a_model_starts_no_branch():
    assert UNITY.restore("<1>a|b<2><3> c }<4>", UNITY.mask(COINS)) == "{n:plural:a｜b|{} c ｝}"


@pytest.mark.parametrize(
    ("source", "language", "adapted"),
    [
        (COINS, "de", COINS),
        (COINS, "ru", "You have {n:plural:{} coins|{} coins|{} coins}."),
        ("{n:p:{} coin|{} coins}", "pl", "{n:p:{} coin|{} coins|{} coins}"),
        ("{n} {n:coin|coins}", "ru", "{n} {n:coin|coins|coins}"),
        ("{n} {n:plural:coin|coins}", "ar", "{n} {n:plural:coins|coin|coins|coins|coins|coins}"),
        (COINS, "ja", "You have {n:plural:{} coins|{} coins}."),
        ("{n:plural:none|one|{} coins}", "de", "{n:plural:none|one|{} coins}"),
        ("{n:plural:{} монета|{} монеты|{} монет}", "en", "{n:plural:{} монета|{} монет}"),
        ("{on:Yes|No}", "ja", "{on:Yes|No}"),
        ("{0:choose(m|f):He|She}", "ru", "{0:choose(m|f):He|She}"),
        ("{g:choose(m|f):{n:p:a|b}|c}", "cs", "{g:choose(m|f):{n:p:a|b|b}|c}"),
    ],
)
def test_a_plural_gets_the_languages_branches(source, language, adapted):
    masked = UNITY.mask_for(source, language)
    target = UNITY.restore(f"Z {masked.text}", masked)
    assert target == f"Z {adapted}"
    assert UNITY.faults(source, target) == UNITY.faults_in(language, source, target) == []


def test_russian_needs_three_branches():
    two = "У вас {n:plural:{} монета|{} монет}."
    assert "needs a branch" in UNITY.faults_in("ru", COINS, two)[0]
    assert UNITY.faults_in("de", COINS, "{n:plural:eine Münze|{} Münzen}") == []
    assert "after <3>, n = 2, 3, 4, 22" in UNITY.mask_for(COINS, "ru").remark
