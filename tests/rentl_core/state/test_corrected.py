"""A correction stays with its line, and never lands on another."""

import pytest

from rentl_core.importing.exports import import_export
from tests.support.games import DRAFT_ONLY


@pytest.fixture
def corrected(game):
    def start(lines, entry):
        game.configure(disabled=DRAFT_ONLY)
        game.write(lines)
        game.put("knowledge/corrections.en.toml", f'[[correction]]\ntext = "Ours."\n{entry}\n')
        game.run()
        return game

    return start


def places_of_the_correction(game, lines):
    game.write(lines)
    game.run()
    return [place for place, text in enumerate(game.exported().values()) if text == "Ours."]


def test_it_stays_on_its_own_line_when_equal_lines_are_added_before_it(corrected):
    entry = 'source = "はい。"\nline_id = "line_4"\noccurrence = "2 of 2"'
    game = corrected(["行く？", "はい。", "本当？", "はい。"], entry)
    patched = ["眠い？", "はい。", "行く？", "はい。", "本当？", "はい。"]
    assert places_of_the_correction(game, patched) == places_of_the_correction(game, patched) == [5]
    assert not game.report.needs_attention


def test_it_outlives_the_renaming_of_its_speaker_and_is_marked_for_review(corrected):
    game = corrected([{"speaker": "葵", "text": "ただいま"}], 'source = "ただいま"\nspeaker = "葵"')
    assert places_of_the_correction(game, [{"speaker": "あおい", "text": "ただいま"}]) == [0]
    assert game.report.languages[0].findings_by_check == {"correction_outdated": 1}


def test_it_is_kept_for_review_but_not_exported_once_its_line_says_something_else(corrected):
    game = corrected(["朝だ。", "ご飯は食べた？", "夜だ。"], 'source = "ご飯は食べた？"')
    assert places_of_the_correction(game, ["朝だ。", "雨が降っている。", "夜だ。"]) == []
    assert game.report.needs_attention
    assert game.report.languages[0].findings_by_check == {"correction_unusable": 1}


def test_the_run_that_loses_its_line_needs_attention_and_it_returns_with_the_line(corrected):
    game = corrected(["朝だ。", "夜だ。"], 'source = "夜だ。"')
    assert places_of_the_correction(game, ["朝だ。"]) == []
    assert game.report.needs_attention
    assert not game.run().needs_attention
    assert places_of_the_correction(game, ["朝だ。", "夜だ。"]) == [1]


def test_it_goes_with_its_source_when_that_comes_back_beside_the_line_that_overwrote_it(corrected):
    game = corrected(["朝だ。", "ただいま"], 'source = "ただいま"')
    assert places_of_the_correction(game, ["朝だ。", "行ってきます"]) == []
    both = ["朝だ。", "行ってきます", "ただいま"]
    assert places_of_the_correction(game, both) == places_of_the_correction(game, both) == [2]
    assert not game.report.needs_attention


def test_it_stays_on_its_reworded_line_when_another_takes_the_old_words(corrected):
    game = corrected(["朝だ。", "うん、わかったよ"], 'source = "うん、わかったよ"')
    assert places_of_the_correction(game, ["朝だ。", "うん、わかったよ。"]) == [1]
    assert places_of_the_correction(game, ["朝だ。", "うん、わかったよ。", "夜だ。", "うん、わかったよ"]) == [1]
    assert game.report.needs_attention


def test_it_stays_on_a_line_that_is_reworded_to_what_another_once_said(corrected):
    game = corrected(["うん、わかったよ。", "朝だ。", "うん、わかったよ"], 'source = "うん、わかったよ"')
    assert places_of_the_correction(game, ["行ってきます", "朝だ。", "うん、わかったよ"]) == [2]
    assert places_of_the_correction(game, ["行ってきます", "朝だ。", "うん、わかったよ。"]) == [2]


def test_it_goes_with_its_source_also_when_an_import_is_first_to_see_that_come_back(corrected):
    game = corrected(["朝だ。", "ただいま"], 'source = "ただいま"')
    places_of_the_correction(game, ["朝だ。", "行ってきます"])
    game.write(lines := ["朝だ。", "行ってきます", "ただいま", "夜だ。"])
    game.put("en.jsonl", '{"line_id": "line_4", "source_text": "夜だ。", "text": "Night."}\n')
    assert import_export(game.project, game.folder / "en.jsonl", "en").imported == 1
    assert places_of_the_correction(game, lines) == [2]


def test_those_that_match_no_line_are_counted_for_each_language_of_the_run(game):
    game.configure(languages=("en", "de", "fr"), disabled=DRAFT_ONLY)
    game.write(["朝だ。"])
    for language, count in {"en": 2, "de": 1, "fr": 3}.items():
        entries = (f'[[correction]]\nsource = "夜{number}"\ntext = "Ours."\n' for number in range(count))
        game.put(f"knowledge/corrections.{language}.toml", "".join(entries))
    assert any("match no line: 2 in en, 1 in de, such" in each for each in game.run(languages=["en", "de"]).warnings)


def test_it_finds_its_line_when_that_returns_changed_after_a_run_without_it(corrected):
    game = corrected(["朝だ。", "手紙を受け取るつもりだ", "夜だ。"], 'source = "手紙を受け取るつもりだ"')
    places_of_the_correction(game, ["序章", "朝だ。", "夜だ。"])
    lines = ["序章", "朝だ。", "手紙を受け取るつもりです", "夜だ。", "手紙を受け取るつもりか"]
    assert places_of_the_correction(game, lines) == [2]
    assert game.report.languages[0].findings_by_check == {"correction_outdated": 1}
    assert (game.report.script.changed, game.report.script.new) == (1, 1)


def test_one_for_all_equal_lines_serves_them_all_in_every_run(corrected):
    game = corrected(lines := ["はい。", "本当？", "はい。"], 'source = "はい。"')
    assert places_of_the_correction(game, lines) == [0, 2]
    assert places_of_the_correction(game, ["はい。", "本当？", "はい！"]) == [0, 2]


def test_of_two_for_one_line_the_later_is_used_and_the_other_is_shown(corrected):
    game = corrected(["朝だ。"], 'source = "朝だ。"\n[[correction]]\nsource = "朝だ。"\ntext = "Theirs."')
    assert list(game.exported().values()) == ["Theirs."]
    assert game.report.languages[0].findings_by_check == {"correction_conflict": 1}
    assert "conflicting corrections: 1 in en" in game.report.message
