"""A line that waits to be redone with a new term keeps what it had."""

import pytest

from tests.support.games import script


@pytest.fixture
def lines(game, endpoint):
    endpoint.flag_rate = 1
    game.configure(config={"knowledge": {"glossary": "glossary.csv"}}, disabled=("context", "pretranslation"))
    game.put("glossary.csv", "term,translation\n")
    game.write(lines := script(4, per_scene=2))
    return lines


@pytest.mark.parametrize("first_run_ends_with", ["translate", "export"])
def test_a_narrowed_run_exports_the_other_lines_with_their_edits(game, lines, first_run_ends_with):
    game.run(last_phase=first_run_ends_with)
    game.run()
    before = game.exported()
    game.put("glossary.csv", "term,translation\n灯台,lighthouse\n")
    game.run(scenes=["scene_1"])
    assert len(game.sent()) == 2
    assert before["line_3"].endswith("!")
    assert [game.exported()[name] for name in ("line_3", "line_4")] == [before["line_3"], before["line_4"]]


def test_it_never_gets_the_edit_of_another_source_that_it_once_had(game, lines):
    reworded = [*lines[:3], {**lines[3], "text": "「灯台の鍵は7777番の棚にあるよ。」"}]
    for version, last_phase in ((lines, "translate"), (reworded, "translate"), (lines, "export")):
        game.write(version)
        game.run(last_phase=last_phase)
    game.write(reworded)
    game.put("glossary.csv", "term,translation\n灯台,lighthouse\n")
    game.run(scenes=["scene_1"])
    assert "7777" in game.exported()["line_4"]
