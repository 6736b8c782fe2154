"""The store's tables, and what a user is told when the database is not as it should be."""

import socket
import traceback

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, text

from rentl_core.errors import ConfigError, RentlError, StoreError
from rentl_core.store.rows import Result
from rentl_core.store.store import Store, sqlite_path
from rentl_core.store.tables import REVISION, metadata
from rentl_schemas.lines import Line
from tests.support.games import script
from tests.support.postgres import PASSWORD, STORE_VARIABLE

ON_POSTGRES = {"store": {"url_env": STORE_VARIABLE}}


def lines(count):
    return [(key, Line.model_validate(row)) for key, row in enumerate(script(count))]


def test_the_migrations_make_the_tables_that_the_code_uses(store):
    with store.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "rentl_version"})
        assert compare_metadata(context, metadata) == []
    assert store.database.revision() == REVISION


def test_a_store_of_a_newer_release_is_refused(store, stored_game):
    with store.database.writing() as connection:
        connection.execute(text("UPDATE rentl_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match=r"newer rentl\. Upgrade"):
        Store.open(stored_game.project)


@pytest.mark.parametrize("damage", [lambda data: b"PK" + data[2:], lambda data: data[: len(data) // 2]])
def test_a_damaged_file_is_named_and_left_alone(game, damage):
    with Store.open(game.project) as store:
        store.lines.save(lines(500), "first")
    path = sqlite_path(game.project)
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)

    with pytest.raises(StoreError, match=r"store\.sqlite failed.*damaged"), Store.open(game.project) as store:
        store.lines.current()
    assert path.read_bytes() == damaged


def test_damage_that_is_met_halfway_through_the_results_is_named_too(game):
    with Store.open(game.project) as store:
        store.results.add("translate", "en", "a", [Result(n, 0, 0, 0, "done", f"<{n}>", None, "r") for n in range(999)])
    path, page_size = sqlite_path(game.project), 4096
    data = bytearray(path.read_bytes())
    start = data.index(b"<700>") // page_size * page_size
    data[start : start + page_size] = bytes(page_size)
    path.write_bytes(data)

    with Store.open(game.project) as store, pytest.raises(StoreError, match="damaged"):
        list(store.results.of_kind("translate", "en"))


def test_a_full_disk_is_reported_and_keeps_what_was_stored(game):
    with Store.open(game.project) as store:
        store.lines.save(lines(5), "first")
        store.close()
        event.listen(store.database.engine, "connect", lambda opened, _: opened.execute("PRAGMA max_page_count = 50"))
        with pytest.raises(StoreError, match=r"disk is full.*has space"):
            store.lines.save(lines(5000), "second")
        assert store.lines.current() == lines(5)


@pytest.mark.parametrize(
    ("address", "told"),
    [
        ("", "which is not set"),
        (PASSWORD, "does not hold a PostgreSQL address"),
        (f"mysql://rentl:{PASSWORD}@127.0.0.1/game", "does not hold a PostgreSQL address"),
        (f"postgresql://rentl:{PASSWORD}/game", "does not hold a PostgreSQL address"),
        (f"postgresql://rentl:at@{PASSWORD}@127.0.0.1/game", "%40"),
    ],
)
def test_an_unusable_address_is_refused_without_being_shown(game, monkeypatch, address, told):
    monkeypatch.setenv(STORE_VARIABLE, address)
    game.configure(config=ON_POSTGRES)
    with pytest.raises(ConfigError, match=told) as raised:
        Store.open(game.project)
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["password", "database", "port", "option"])
def test_a_database_that_cannot_be_reached_is_reported_without_its_password(game, postgres, monkeypatch, fault):
    game.configure(config=ON_POSTGRES)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address, told = {
            "password": (postgres.url("postgres", f"{PASSWORD}-not"), "Check the user, password"),
            "database": (postgres.url("absent"), '"absent" does not exist'),
            "port": (postgres.url("game").replace(f":{postgres.port}", f":{closed.getsockname()[1]}"), "server is up"),
            "option": (postgres.url("postgres?sslmod=require"), "sslmod"),
        }[fault]
        monkeypatch.setenv(STORE_VARIABLE, address)
        with pytest.raises(RentlError, match=told) as raised:
            Store.open(game.project)
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


@pytest.mark.slow
def test_a_database_that_cannot_hold_the_script_says_so(game, postgres, monkeypatch):
    monkeypatch.setenv(STORE_VARIABLE, postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"))
    game.configure(config=ON_POSTGRES)
    with pytest.raises(StoreError, match="ENCODING 'UTF8'"):
        Store.open(game.project)


@pytest.mark.slow
def test_two_games_cannot_share_a_database(game, postgres_url):
    game.configure(config=ON_POSTGRES)
    Store.open(game.project).close()
    game.configure(config={**ON_POSTGRES, "project": {"project_name": "sequel"}})
    with pytest.raises(StoreError, match="belongs to the project 'test', not 'sequel'"):
        Store.open(game.project)
