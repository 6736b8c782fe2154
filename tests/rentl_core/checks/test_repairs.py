from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.checks.repairs import repair
from rentl_core.checks.suite import CheckSuite, default_setup
from tests.support.knowledge import subject, suite_with


@pytest.mark.parametrize(
    ("source", "target", "fields", "mended"),
    [
        ("おはよう", " Good  morning. ", {}, "Good morning."),
        ("所持金 \n", "Gold", {}, "Gold \n"),
        ("名前　　値段", "Name    Price", {}, "Name    Price"),
        ("ふむ。{w=0.3}いや。", "Hm.{ w=0.3 } No. ", {"markup": "renpy"}, "Hm.{w=0.3} No."),
        ("{i}後で{/i}", "{i}Later", {"markup": "renpy"}, "{i}Later"),
        ("「本当？」", "«\u00a0Vraiment\u202f?\u00a0» Oui !", {}, "«\u00a0Vraiment\u202f?\u00a0» Oui !"),
        ("本当？", "Vraiment\u202f?", {"encoding": "cp1252"}, "Vraiment\u00a0?"),
        ("喫茶店――", "A café—it’s", {"encoding": "cp932"}, "A café―it’s"),
    ],
)
def test_only_what_needs_no_judgement_is_mended(source, target, fields, mended):
    assert repair(subject(source, target, **fields)) == mended


def test_a_mend_that_would_break_another_rule_is_not_made():
    assert repair(subject("ええと", "Um…", encoding="ascii", max_length=3)) == "Um…"


def test_a_check_that_is_off_mends_nothing(tmp_path):
    assert (
        repair(subject("はい", "Yes.  Sure. "), suite_with(tmp_path, whitespace={"enabled": False})) == "Yes.  Sure. "
    )


PIECES = st.lists(st.sampled_from(["a", "あ", " ", "  ", "\n", "“", "…", "{i}", "{/i}", "{ w }", "{w}", "[", "%"]))


@given(PIECES, PIECES)
def test_repair_never_adds_a_finding_and_is_done_in_one_go(source, target):
    suite = CheckSuite(default_setup())
    before = subject("".join(source), "".join(target), markup="renpy", encoding="latin-1", max_length=8)
    after = replace(before, target=repair(before))
    assert Counter(f.check for f in suite.inspect(after)) <= Counter(f.check for f in suite.inspect(before))
    assert repair(after) == after.target
