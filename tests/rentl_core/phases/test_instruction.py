import pytest

from rentl_core.errors import InvalidInput
from rentl_core.review.approving import approve
from rentl_core.review.selecting import Selection
from tests.support.games import DRAFT_ONLY, script, sentence


def test_an_instruction_redoes_the_chosen_lines_and_later_runs_keep_them(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(6))
    game.run()
    before = game.exported()
    approve(game.project, "en", Selection(lines=["line_3"]))
    game.endpoint.script("1. The key is to be found upon shelf 1001.")

    report = game.run(lines=["line_2", "line_3"], instruction="more formal")

    (request,) = game.endpoint.asked
    assert game.sent() == [sentence(1)]
    assert "more formal" in request.user
    assert before["line_2"] in request.user
    assert any("line_3 (en)" in warning for warning in report.warnings)
    game.run()
    assert game.endpoint.asked == []
    assert game.exported() == before | {"line_2": "The key is to be found upon shelf 1001."}


def test_an_instruction_is_refused_unpaid_without_lines_or_a_model_that_follows_it(game):
    game.configure(disabled=DRAFT_ONLY, config={"phases": {"translate": {"agents": ["hunyuan_translator"]}}})
    game.write(script(2))
    with pytest.raises(InvalidInput, match="needs the lines"):
        game.run(instruction="shorter")
    assert "follows no instruction" in game.run(lines=["line_1"], instruction="shorter").error.message
    assert game.endpoint.asked == []
