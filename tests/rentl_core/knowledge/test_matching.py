import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.knowledge.matching import CastIndex, TermIndex
from rentl_schemas.knowledge import Character, Knowledge
from tests.support.knowledge import term


def found(terms, text, speaker=None, characters=()):
    index = TermIndex(Knowledge(terms=terms, characters=list(characters)), "en")
    return [match.translation for match in index.matches(text, speaker)]


@pytest.mark.parametrize(
    ("spelling", "text", "matches"),
    [
        ("herb", "An HERB.", True),
        ("herb", "The herbs' smell", True),
        ("box", "Two boxes", True),
        ("fairy", "Two fairies", True),
        ("herb", "Herbert", False),
        ("herb", "potherb", False),
        ("don", "I don't know", False),
        ("magic stone", "a magic\nstone", True),
        ("Dragon's Eye", "the Dragon’s Eye", True),
        ("魔石", "この魔石屋は", True),
        ("魔石", "この魔\n石は", True),
        ("ポーション", "ﾎﾟｰｼｮﾝだ", True),
        ("HP", "ＨＰが100", True),
        ("HP", "PHPだ", False),
        ("마석", "마석을 줘", True),
        ("마석", "대마석", False),
        ("kale", "İşte kale", True),
    ],
)
def test_words_have_boundaries_only_in_scripts_with_spaces(spelling, text, matches):
    assert found([term(spelling, "x")], text) == (["x"] if matches else [])


def test_a_case_sensitive_term_matches_only_as_written():
    terms = [term("Seal", "the beast", case_sensitive=True), term("seal", "a stamp")]
    assert found(terms, "The Seal broke the seal.") == ["the beast", "a stamp"]


def test_a_name_is_not_found_in_an_ordinary_word():
    terms = [term("Will", "Will", is_name=True), term("リン", "Rin", is_name=True)]
    assert found(terms, "It will be リンゴ") == []
    assert found(terms, "WILL'S リンちゃん") == ["Will", "Rin"]


def test_the_longest_term_wins_where_it_stands():
    terms = [term("魔石", "stone"), term("大魔石", "great stone")]
    assert found(terms, "大魔石だ") == ["great stone"]
    assert found(terms, "魔石と大魔石と魔石") == ["stone", "great stone"]


def test_a_form_of_address_depends_on_who_speaks():
    terms = [term("先生", "Sir"), term("先生", "Teacher", speakers=("蓮",)), term("先生", "Doctor", speakers=("葵",))]
    cast = [Character(name="葵", aliases=("少女",))]
    said = [found(terms, "先生！", speaker, cast) for speaker in ("蓮", "葵", "少女", "店員", None)]
    assert said == [["Teacher"], ["Doctor"], ["Doctor"], ["Sir"], ["Sir"]]


def test_another_speakers_term_hides_nothing():
    assert found([term("先生", "Sir"), term("大先生", "Master", speakers=("葵",))], "大先生", "蓮") == ["Sir"]


def test_changing_a_term_touches_only_the_lines_that_hold_it():
    lines = [f"{'魔石' if number in (3, 40, 77) else '薬草'}を{number}個" for number in range(100)]
    others = [term(f"用語{number}号", "other") for number in range(10_000)]
    before, after = (TermIndex(Knowledge(terms=[term("魔石", name), *others]), "en") for name in ("Stone", "Gem"))
    assert [n for n, line in enumerate(lines) if before.matches(line, None) != after.matches(line, None)] == [3, 40, 77]


WORDS = st.lists(st.text("魔石屋", min_size=1, max_size=3), max_size=4)


@given(WORDS, WORDS, st.text("魔石屋の"))
def test_proposals_never_change_which_approved_terms_a_line_has(approved, proposed, text):
    own = [term(word, word) for word in approved]
    with_proposals = found([term(word, "proposed", proposed=True) for word in proposed] + own, text)
    assert [translation for translation in with_proposals if translation != "proposed"] == found(own, text)


def test_a_request_gets_the_speaker_and_those_who_are_named():
    cast = [Character(name="葵", gender="female"), Character(name="蓮", aliases=("レン",)), Character(name="美咲")]
    index = CastIndex(Knowledge(characters=cast))
    assert index.present("疲れた。", "葵") == [cast[0]]
    assert index.present("レンくん、蓮！", "葵（電話）") == cast[:2]
    assert index.present("レンズだ", None) == []
