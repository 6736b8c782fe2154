import pytest

from rentl_core.store.store import Store
from tests.support.postgres import STORE_VARIABLE


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def stored_game(request, game):
    """A game that keeps its store on each kind of database in turn."""
    if request.param == "postgres":
        request.getfixturevalue("postgres_url")
        game.configure(config={"store": {"url_env": STORE_VARIABLE}})
    return game


@pytest.fixture
def store(stored_game):
    with Store.open(stored_game.project) as opened:
        yield opened
