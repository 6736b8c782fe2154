"""What holds for every dialect, and what masking does whatever the dialect."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rentl_core.markup.base import MARKUPS, BrokenMarkup, markup_for

FRAGMENTS = [
    *[
        "{b}",
        "{/b}",
        "{i}",
        "{/i}",
        "{w}",
        "{name}",
        "{0}",
        "{}",
        "{{",
        "[[",
        "[name]",
        "[p.names[0]]",
        "[p]",
        "[r]",
        "%s",
        "%d",
        "%(n)d",
        "%1",
        "%%",
    ],
    *[
        r"\C[2]",
        r"\C[0]",
        r"\N[\V[1]]",
        r"\n",
        r"\\",
        r"<b>",
        r"</b>",
        r"<color=#f00>",
        r"</color>",
        r"<br>",
        r"${x}",
        r"&amp;",
        r"&lt;1&gt;",
    ],
    *["{n, plural, one {", "} other {", "}}", "{n, plural, one {a} other {# b}}", "{n:plural:a|{} b}", "#", "'", "|"],
    *["<1>", "<2>", "<3>", "＜1＞", "word", "語", "1"],
    *"{}[]<>%\\【】｜ \n\u3000",
    "\r\n",
    "< 2 >",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=8).map("".join)
for_each_dialect = settings(max_examples=30)
generic = markup_for("generic")


def restored(source, answer, markup=generic):
    return markup.restore(answer, markup.mask(source))


@pytest.mark.parametrize("name", MARKUPS.names())
class TestEveryDialect:
    @for_each_dialect
    @given(source=texts)
    def test_an_unchanged_answer_gives_the_source_back(self, name, source):
        markup = markup_for(name)
        assert restored(source, markup.mask(source).text, markup) == source
        assert markup.faults(source, source) == []

    @for_each_dialect
    @given(source=texts)
    def test_what_an_answer_returns_unchanged_is_spelt_as_in_the_source(self, name, source):
        markup = markup_for(name)
        masked = markup.mask(f"Word {source.replace(chr(13), '')} .")
        assert markup.restore(f"Ω {masked.text}", masked) == f"Ω {masked.source}"

    @for_each_dialect
    @given(source=texts, data=st.data())
    def test_whatever_is_accepted_has_no_faults(self, name, source, data):
        markup = markup_for(name)
        masked = markup.mask(source)
        parts = [*masked.legend, *data.draw(st.lists(st.sampled_from(FRAGMENTS), max_size=3))]
        try:
            target = markup.restore("".join(data.draw(st.permutations(parts))), masked)
        except BrokenMarkup:
            return
        assert markup.faults(source, target) == []

    @for_each_dialect
    @given(source=texts, target=texts)
    def test_a_repair_never_makes_things_worse(self, name, source, target):
        markup = markup_for(name)
        assert len(markup.faults(source, markup.repair(source, target))) <= len(markup.faults(source, target))


@pytest.mark.parametrize("name", ["generic", "renpy", "renpy_string"])
@settings(max_examples=300)
@given(source=texts)
def test_any_source_can_be_translated_however_broken_its_markup(name, source):
    markup = markup_for(name)
    assert "Ω" in restored(source, "Ω " + markup.mask(source).text, markup)


def test_values_may_swap_but_unnumbered_arguments_may_not():
    assert restored("{a} and {b}", "<2> und <1>") == "{b} und {a}"
    with pytest.raises(BrokenMarkup, match=r"order: <1> \(%s\), <2> \(%d\)"):
        restored("%s has %d", "<2> hat <1>")


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("%s beat %s", "<2> verlor gegen <1>"),
        ("%s beat %s", "<2> verlor gegen %s"),
        ("%s beat %s", "<1> schlug <1>"),
        ("{} beat {}", "<2> verlor gegen <1>"),
        ("[color=%s]You[/color] beat %s", "<3> verlor gegen <1>dich<2>"),
    ],
)
def test_equal_arguments_may_not_swap_either(source, answer):
    with pytest.raises(BrokenMarkup, match="Keep this order: <1>"):
        restored(source, answer)


@pytest.mark.parametrize(
    ("source", "answer", "written"),
    [
        ("[b]Go[/b] [on three]", "<1>Los<2> [bei drei]", "[b]Los[/b] [bei drei]"),
        ("[b]Go[/b] [on 3]", "[ja!] <1>Los<2> [on 3]", "[lb]ja!] [b]Los[/b] [on 3]"),
        ("[b][lb]a b[rb] [c d][/b]", "<1>[e f] [g h]<2>", "[b][lb]e f[rb] [g h][/b]"),
    ],
)
def test_only_what_an_answer_adds_is_escaped(source, answer, written):
    assert restored(source, answer, markup_for("godot")) == written


def test_the_model_is_told_every_code_that_it_lost():
    with pytest.raises(BrokenMarkup) as error:
        restored(r"\C[3]薬草\C[0]を\V[7]個", r"\C[3]Herb x7")
    assert str(error.value) == r"<2> (\C[0]) is missing. <3> (\V[7]) is missing."


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ("<1><3>a<2><4>", "crosses"),
        ("<2>a<1> <3>b<4>", "must come after"),
        ("<1>a<2> <3>b<4><9>", "<9> is not in the source"),
        ("<1><1>a<2> <3>b<4>", "once, not 2"),
        ("<1>a<2> <3>b<4> {hero}", "{hero} is not in the source"),
    ],
)
def test_broken_answers_are_refused(answer, complaint):
    with pytest.raises(BrokenMarkup, match=complaint):
        restored("{b}x{/b} {i}y{/i}", answer)


@pytest.mark.parametrize("spelling", ["< 1 >", "＜１＞", "&lt;1&gt;", "</1>", "<1/>", "{name}", "{ name }", "｛name｝"])
def test_near_misses_are_mended(spelling):
    assert restored("Hi, {name}!", f"Salut, {spelling} !") == "Salut, {name} !"


def test_text_that_looks_like_a_mask_survives():
    assert generic.mask("{x} chose <1>").text == "<1> chose <2>"
    assert restored("{x} chose <1>", "<2> wählte <1>") == "<1> wählte {x}"
    with pytest.raises(BrokenMarkup, match="missing"):
        restored("{x} chose <1>", "<1> wählte")
    assert generic.plain("{x} chose <1>") == " chose <1>"


def test_a_page_end_stays_at_the_end():
    with pytest.raises(BrokenMarkup, match="at the end"):
        restored("痛い！[p]", "<1>Ouch!")


def test_stray_punctuation_after_a_page_end_goes_before_it():
    assert restored("痛い[l][p]", "Ouch<1><2>!") == "Ouch![l][p]"
    assert restored("「痛い[l]」", '"Ouch<1>"') == '"Ouch[l]"'


def test_line_breaks_may_move_or_go_and_keep_their_style():
    assert restored("a\r\nb", "x y\nz") == "x y\r\nz"
    assert restored(r"a\nb", "x y") == "x y"
    assert restored(r"a\nb", "x\ny") == r"x\ny"


def test_edge_spaces_are_kept_but_an_indent_is_not_forced():
    assert generic.mask(" a\n").text == "a"
    assert restored(" a\n", "b ") == " b\n"
    assert restored("\u3000朝だ。", "Morning.") == "Morning."


def test_a_users_patterns_are_protected_too():
    markup = markup_for("generic", (r"(?i)@(\w)\1@", r"#\d+"))
    assert markup.mask("@Aa@ {b}#12{/b}").legend == {"<1>": "@Aa@", "<2>": "{b}", "<3>": "#12", "<4>": "{/b}"}
    assert markup.faults("#12 left", "übrig") == ["#12 is missing."]


def test_a_translation_is_numbered_like_its_source():
    assert generic.mask_like("{b} {a} {a} {c}", generic.mask("{a} {b} {a}")) == "<2> <1> <3> {c}"


def test_a_repair_respells_but_never_guesses():
    assert generic.repair("Hm.{w=0.3} No.", "Hum.{ w=0.3 } Non.") == "Hum.{w=0.3} Non."
    assert generic.repair("{i}Later{/i}", "{i}Plus tard") == "{i}Plus tard"
    assert generic.repair("%s is sure", "50% sûr") == "50% sûr"
