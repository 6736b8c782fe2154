import pytest

from rentl_core.corrections.reading import match_corrections
from rentl_schemas.lines import Line
from rentl_schemas.review import FiledCorrection

LONG = "今日はいい天気ですね。"


def line(line_id, text, scene="home", speaker="葵", **more):
    return Line(line_id=line_id, text=text, scene_id=scene, speaker=speaker, **more)


def fix(line_id, source, scene="home", speaker="葵", text="fixed", language="en", **more):
    return FiledCorrection(
        language=language, scene=scene, speaker=speaker, source=source, text=text, line_id=line_id, **more
    )


def placed(lines, corrections, history=None):
    """By line id, the correction's text, with "?" where the source has changed; and the orphans' texts."""
    matches = match_corrections(lines, corrections, "en", lambda index: (history or {}).get(lines[index].line_id, ()))
    found = {
        lines[at].line_id: each.correction.text + "?" * each.source_changed for at, each in matches.by_index.items()
    }
    return found, [orphan.text for orphan in matches.orphans]


def test_a_correction_survives_renumbering():
    assert placed([line("1", "おはよう"), line("2", "ただいま")], [fix("1", "ただいま")]) == ({"2": "fixed"}, [])


def test_equal_text_in_another_scene_or_mouth_is_another_line():
    lines = [line("1", "はい"), line("2", "はい", scene="school"), line("3", "はい", speaker="蓮")]
    assert placed(lines, [fix("1", "はい")]) == ({"1": "fixed"}, [])


def test_other_languages_are_neither_used_nor_orphans():
    assert placed([line("1", "はい")], [fix("1", "はい", language="de")]) == ({}, [])


def test_the_id_settles_equal_lines():
    assert placed([line("1", "はい"), line("2", "はい")], [fix("2", "はい")]) == ({"2": "fixed"}, [])


def test_equal_lines_keep_their_own_corrections_when_ids_shift_onto_each_other():
    lines = [line("1", "おはよう"), line("2", "はい"), line("3", "はい")]
    assert placed(lines, [fix("2", "はい", occurrence="2 of 2")]) == ({"3": "fixed"}, [])


def test_the_correction_of_a_removed_line_does_not_pass_to_its_equal():
    assert placed([line("1", "はい")], [fix("2", "はい", occurrence="2 of 2")]) == ({}, ["fixed"])


def test_an_entry_without_an_id_serves_all_equal_lines_that_have_none_of_their_own():
    lines = [line(str(number), "はい") for number in (1, 2, 3)]
    found, _ = placed(lines, [fix("2", "はい", text="own"), fix(None, "はい")])
    assert found == {"1": "fixed", "2": "own", "3": "fixed"}


def test_the_later_of_two_entries_wins_and_the_other_is_reported():
    assert placed([line("1", "はい")], [fix("1", "はい", text="old"), fix("1", "はい")]) == ({"1": "fixed"}, ["old"])


@pytest.mark.parametrize("kind", ["interface", "name"])
def test_equal_interface_strings_and_names_are_one(kind):
    lines = [line("1", "開く", "menu", kind=kind), line("2", "開く", "shop", kind=kind)]
    assert placed(lines, [fix("2", "開く", "shop")]) == ({"1": "fixed", "2": "fixed"}, [])


def test_interface_strings_with_different_notes_are_not_one():
    lines = [line("1", "Open", kind="interface", note="verb"), line("2", "Open", kind="interface", note="state")]
    assert placed(lines, [fix("2", "Open")]) == ({"2": "fixed"}, [])


def test_a_renamed_scene_takes_even_its_common_lines_along():
    lines = [line("a", LONG, "house"), line("b", "はい", "house"), line("c", "はい", "school")]
    assert placed(lines, [fix("1", LONG), fix("2", "はい", text="yes")]) == ({"a": "fixed", "b": "yes"}, [])


def test_a_correction_follows_a_line_that_moved():
    assert placed([line("1", "はい"), line("9", LONG, "school")], [fix("2", LONG)]) == ({"9": "fixed"}, [])


def test_a_short_line_that_was_cut_is_not_taken_for_its_like_in_another_scene():
    assert placed([line("1", LONG), line("9", "はい", "school")], [fix("2", "はい")]) == ({}, ["fixed"])


def test_a_line_that_could_have_moved_to_two_places_gets_nothing():
    assert placed([line("8", LONG, "park"), line("9", LONG, "school")], [fix("2", LONG)]) == ({}, ["fixed"])


def test_a_reworded_line_keeps_its_correction_for_review():
    lines = [line("7", "戻ったよ"), line("8", LONG, "school")]
    assert placed(lines, [fix("1", LONG)], {"7": [LONG]}) == ({"7": "fixed?"}, [])


def test_without_history_only_a_similar_text_under_the_same_id_counts_as_reworded():
    assert placed([line("1", "ただいま！")], [fix("1", "ただいま")]) == ({"1": "fixed?"}, [])
    assert placed([line("1", "さようなら")], [fix("1", "ただいま")]) == ({}, ["fixed"])
    assert placed([line("1", "ただいま！", speaker="蓮")], [fix("1", "ただいま")]) == ({}, ["fixed"])


def test_a_correction_of_the_present_words_wins_over_one_of_earlier_words():
    corrections = [fix("1", "ただいま！"), fix("1", "ただいま", text="old")]
    assert placed([line("1", "ただいま！")], corrections, {"1": ["ただいま"]}) == ({"1": "fixed"}, ["old"])
