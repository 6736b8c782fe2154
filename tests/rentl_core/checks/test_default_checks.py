import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.checks.suite import CheckSuite, default_setup
from tests.support.knowledge import subject, term

SUITE = CheckSuite(default_setup())


def raised(*arguments, **fields):
    return sorted({finding.check for finding in SUITE.inspect(subject(*arguments, **fields))})


@pytest.mark.parametrize(
    ("source", "target", "pair"),
    [
        ("「おはよう」", '"Good morning."', "ja>en"),
        ("「おはよう」", "„Guten Morgen“", "ja>de"),
        ("「おはよう」", "« Bonjour ! »", "ja>fr"),
        ("「それでね、", '"And then,', "ja>en"),
        ("やったね", "We did it :)", "ja>en"),
        ("画面は大きい", 'The screen is 27" wide.', "ja>en"),
        ("さあ(ツ)", "Who knows (ツ)", "ja>en"),
        ("……", "……", "ja>en"),
        ("Are you ready?", "Es-tu prêt(e) ?", "en>fr"),
        ("（まずい、遅れる）", "(Oh no, I'll be late.)", "ja>en"),
        ("The key — my only one — is gone.", "La clé (la seule que j'aie) a disparu.", "en>fr"),
        ("HP", "HP", "ja>en"),
        ("先生", "先生", "ja>zh-Hans"),
        ("Menu", "Menu", "en>fr"),
        ("Ctrl + S", "Ctrl + S", "en>ru"),
        ("https://example.org/help", "https://example.org/help", "en>ja"),
        ("Built with Ren'Py and Python.", "Ren'PyとPythonで作られています。", "en>ja"),
        ("{name}さん", "{name}", "ja>en"),
        ("１２００円です", "That's 1,200 yen.", "ja>en"),
        ("1万5000円です", "That's 15,000 yen.", "ja>en"),
        ("350万人の街", "A city of 3.5 million", "ja>en"),
        ("3割引きだ", "It's 30% off.", "ja>en"),
        ("15時に会おう", "See you at 3 pm.", "ja>en"),
        ("4月に三人来た", "3 people came in April.", "ja>en"),
        ("12月24日の夜", "The night of December 24th", "ja>en"),
        ("25歳です", "I'm twenty-five.", "ja>en"),
        ("It weighs 1,250.5 kg.", "Il pèse 1 250,5 kg.", "en>fr"),
        ("Take 25 coins.", "拿走二十五枚硬币。", "en>zh-Hans"),
        ("Room 205", "الغرفة ٢٠٥", "en>ar"),
        ("うわああああああああああああ！", "Waaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaah!", "ja>en"),
        ("は？", "What did you just say?", "ja>en"),
        ("\u3000朝だった。", "It was morning.", "ja>en"),
        ("Name: ", "名前：", "en>ja"),
        (" の剣", " Sword", "ja>en"),
    ],
)
def test_a_sound_translation_raises_nothing(source, target, pair):
    assert raised(source, target, pair) == []


@pytest.mark.parametrize(
    ("source", "target", "pair", "check"),
    [
        ("{name}の剣", "The sword", "ja>en", "markup"),
        ("おはよう", " ", "ja>en", "empty_translation"),
        ("先輩、おはようございます。", "Good morning, senpai (an older student).", "ja>en", "added_remark"),
        ("See you tomorrow, then.", "À demain, alors. [ou : à plus tard]", "en>fr", "added_remark"),
        ("<i>後で</i>", "<i></i>", "ja>en", "empty_translation"),
        ("おはよう", "おはよう", "ja>en", "untranslated_line"),
        ("おはよう", "おはよう", "ja>zh-Hans", "untranslated_line"),
        ("Where are you?", "Where are you?", "en>fr", "untranslated_line"),
        ("Settings", "Settings", "en>ru", "untranslated_line"),
        ("葵さん、待って", "Aoiさん, wait.", "ja>en", "leftover_source"),
        ("葵さん、待って", "葵さん，等等。", "ja>zh-Hans", "leftover_source"),
        ("剣（古い）", "Sword (古い)", "ja>en", "leftover_source"),
        ("Wait, the gate is shut.", "Стой, the gate is shut.", "en>ru", "leftover_source"),
        ("３００円です", "That's 3,000 yen.", "ja>en", "numbers"),
        ("薬草を5個", "6 herbs", "ja>en", "numbers"),
        ("薬草を5個", "Some herbs", "ja>en", "numbers"),
        ("暗証番号は4719だ", "Je connais le code.", "ja>fr", "numbers"),
        ("「おはよう」", '"Good morning.', "ja>en", "unbalanced_punctuation"),
        ("（眠い）", "(So sleepy.", "ja>en", "unbalanced_punctuation"),
        ("そうだね、それがいいと思うよ。", "Yes." + " I think so." * 5, "ja>en", "repetition"),
        ("はい", "Yes. Note that this word can also be rendered as 'okay' or 'here'.", "ja>en", "implausible_length"),
        ("昨日の夜、図書室で古い手紙を見つけたんだけど、誰のかな。", "Last night.", "ja>en", "implausible_length"),
        ("おはよう", "Morning. ", "ja>en", "whitespace"),
        ("Gold: ", "Or :", "en>fr", "whitespace"),
        ("おはよう", "Good  morning.", "ja>en", "whitespace"),
    ],
)
def test_each_fault_is_caught_by_its_own_check_alone(source, target, pair, check):
    assert raised(source, target, pair) == [check]


def test_a_scream_without_end_is_flagged():
    assert "repetition" in raised("うわああああ！", "W" + "a" * 4000)


@given(st.text("xyz ", max_size=40), st.text("abc ,", min_size=1, max_size=60).filter(str.strip), st.integers(3, 6))
def test_a_loop_is_found_wherever_it_starts(start, unit, times):
    assert "repetition" in raised("そうだね", start + unit * max(times, 40 // len(unit) + 1))


def test_an_interface_string_must_agree_with_its_twins():
    assert raised("戻る", "Return", twins=["Back"]) == ["inconsistent_translation"]
    assert raised("戻る", "Back", twins=["Back"]) == []


def test_a_line_keeps_to_its_own_limit_and_markup_is_free():
    assert raised("<b>戻る</b>", "<b>Back</b>", max_length=4) == []
    assert raised("戻る", "Return", max_length=4) == ["line_length"]


def test_a_character_that_the_file_cannot_hold_names_the_setting():
    [finding] = SUITE.inspect(subject("喫茶店", "Café", encoding="cp932"))
    assert finding.severity == "critical"
    assert "é (U+00E9)" in finding.message
    assert "output_encoding" in finding.message


@pytest.mark.parametrize(
    ("translation", "target", "language", "satisfied"),
    [
        ("Herb", "Take this herb.", "en", True),
        ("Herb", "Take the herbs.", "en", True),
        ("Herb", "Ask Herbert.", "en", False),
        ("Herb", "A potherb.", "en", False),
        ("Fairy", "Two fairies!", "en", True),
        ("Magic Stone", "A magic\nstone's glow", "en", True),
        ("Dragon's Eye", "The Dragon’s Eye", "en", True),
        ("Kraut", "Nimm die Heilkräuter.", "de", True),
        ("Kraut", "Nimm die Pflanze.", "de", False),
        ("cristal bleu", "Les cristaux bleus", "fr", True),
        ("poción", "Dos pociones", "es", True),
        ("целебная трава", "Возьми целебную траву.", "ru", True),
        ("замок", "У замка.", "ru", True),
        ("трава", "Возьми цветок.", "ru", False),
        ("약초", "약초를 받아.", "ko", True),
        ("LUNA", "这是LUNA号。", "zh-Hans", True),
    ],
)
def test_a_term_is_satisfied_in_any_case_and_form_but_not_by_another_word(translation, target, language, satisfied):
    found = raised("薬草だよ", target, f"ja>{language}", terms=[term("薬草", translation, language)])
    assert found == ([] if satisfied else ["glossary"])


def test_case_counts_where_the_entry_says_so():
    assert raised("薬草だ", "Take this herb.", terms=[term("薬草", "Herb", case_sensitive=True)]) == ["glossary"]


def test_an_alternative_satisfies_the_term():
    assert raised("薬草だ", "A remedy.", terms=[term("薬草", "Herb", alternatives=("Remedy",))]) == []


def test_a_forbidden_rendering_is_flagged_unless_it_is_part_of_the_right_one():
    terms = [term("魔石", "Magic Stone", forbidden=("Stone", "Magic Stones"))]
    assert raised("魔石だ", "A Magic Stone.", terms=terms) == []
    assert raised("魔石だ", "Magic Stones.", terms=terms) == ["glossary"]
    [finding] = SUITE.inspect(subject("魔石と魔石", "A Magic Stone and a stone.", terms=terms))
    assert finding.message == '"Stone" is forbidden for 魔石.'


def test_a_term_that_must_stay_is_no_leftover():
    terms = [term("絆", "絆", do_not_translate=True)]
    assert raised("絆の力", "The power of 絆", terms=terms) == []
    assert raised("絆", "絆", terms=terms) == []
    assert raised("絆の力", "The power of bonds", terms=terms) == ["glossary"]


def test_a_variable_is_no_use_of_a_term_but_a_code_can_be_one():
    assert raised("Go, {hero}!", "Va, {hero} !", "en>fr", terms=[term("hero", "héros", "fr")]) == []
    assert raised("Go, {hero}!", "Va, {hero} !", "en>fr", terms=[term("{hero}", "{hero}", "fr")]) == []


def test_a_proposal_never_sends_a_line_to_the_editor():
    terms = [term("桜木葵", "Aoi Sakuragi", is_name=True, proposed=True)]
    assert raised("桜木葵だ", "It's Aoi.", terms=terms) == []
    assert [finding.severity for finding in SUITE.inspect(subject("桜木葵だ", "It's her.", terms=terms))] == ["info"]


TEXT = st.text(st.sampled_from([*'ab 10９٣,.万月「」"(){}<>\n\u3000葵\\-²'])) | st.text()


@given(TEXT, TEXT, TEXT.filter(str.strip), st.sampled_from(["ja>en", "en>ru", "zh>de", "ko>fr", "en>fi", "ar>th"]))
def test_any_text_can_be_inspected_and_gives_the_same_findings_again(source, target, rendering, pair):
    terms = [term("葵", rendering, forbidden=(f"{rendering}x",))]
    first = SUITE.inspect(subject(source, target, pair, terms=terms))
    assert first == SUITE.inspect(subject(source, target, pair, terms=terms))
    assert all(finding.message for finding in first)
