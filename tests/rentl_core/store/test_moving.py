import shutil

import pytest

from rentl_core.store.lock import holding
from rentl_core.store.store import Store
from tests.support.games import script
from tests.support.invoking import rentl
from tests.support.postgres import STORE_VARIABLE

ON_POSTGRES = {"store": {"url_env": STORE_VARIABLE}}


def move(game):
    return rentl("store", "move", "--config", game.config_path)


@pytest.mark.slow
def test_after_a_move_nothing_is_paid_again_and_work_goes_on(game, postgres_url):
    lines = script(30)
    game.endpoint.flag_rate = 0.3
    game.write(lines)
    game.run()
    lines[0]["text"] = "「今夜は海が静かだね。」"
    game.write(lines)
    last, exported = game.run(), game.exported()
    game.configure(config=ON_POSTGRES)
    shutil.rmtree(game.folder / "translations")
    assert "is missing or empty" in game.run().error.message

    moved = move(game)

    assert (moved.exit_code, "Lines: 30." in moved.output, "Runs: 2." in moved.output) == (0, True, True)
    with Store.open(game.project) as store:
        assert store.runs(1)[0].token_usage == last.token_usage
    game.run()
    assert (game.endpoint.requests, game.exported()) == ([], exported)

    lines[1]["text"] = "「明日は晴れるかな。」"
    game.write(lines)
    assert (game.run().status, game.sent()) == ("completed", [lines[1]["text"]])

    again = move(game)
    assert (again.exit_code, "already holds a script" in again.output) == (23, True)


@pytest.mark.slow
def test_a_store_is_not_moved_under_a_run(game, postgres_url):
    with Store.open(game.project) as store, holding(store):
        game.configure(config=ON_POSTGRES)
        assert "still working on this project" in move(game).output


def test_a_move_needs_a_database_and_a_store(game):
    assert "url_env" in move(game).output
    game.configure(config=ON_POSTGRES)
    assert "There is no store at" in move(game).output
