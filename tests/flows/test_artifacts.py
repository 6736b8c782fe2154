from flows import artifacts
from tests.support.commands import said
from tests.support.games import DRAFT_ONLY, script


def test_the_summary_shows_the_share_reviewed_by_language_and_scene(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(4, per_scene=2))
    assert "fully reviewed" not in "".join(artifacts._summary(game.run()))
    said(game, "review", "approve", "--line", "line_1", "--line", "line_2", "--line", "line_4")
    summary = "".join(artifacts._summary(game.run()))
    assert "3 of 4 reviewed (75%)" in summary
    assert "1 of 2 scenes fully reviewed" in summary
    assert r"| scene\_2 | 2 | 50% | 0 |" in summary
