"""A store of an earlier format is backed up, and then upgraded whole or not at all."""

import json
import multiprocessing
import os
import signal
from pathlib import Path

import pytest
from alembic import command, config
from sqlalchemy import event, insert, inspect, text

from rentl_core.errors import StoreError
from rentl_core.store import upgrading
from rentl_core.store.database import Database, postgres_url, sqlite_url
from rentl_core.store.locking import trying_lock
from rentl_core.store.store import Store, sqlite_path
from rentl_core.store.tables import REVISION, notes
from tests.support.games import script

NOTES = {
    "project_name": "test",
    "script_order": "[2, 1]",
    "script_order_with_retired": "[2, 3, 1]",
    "correction_pins": '{"-7": 2, "8": [1, 2]}',
    "existing": '{"en": [[1, "a", "鍵", "Key", null, "file"]]}',
    "translation_files/": '{"last_row": 3}',
    "latest/en.jsonl": '{"en.jsonl": ["abc"]}',
    "structured_mode/http://endpoint.invalid/v1 small": "tool",
    "cast_and_terms": "{}",
    "proposals_written": '["de -4", "en -5", "en -6"]',
    "settled/en": "{}",
    "run/ended/beat": "4",
}


@pytest.fixture
def earlier(stored_game):
    """The database of a store in format 0001."""
    project = stored_game.project
    project.state_dir.mkdir()
    variable = project.config.store.url_env
    database = Database(postgres_url(variable, project.environment) if variable else sqlite_url(sqlite_path(project)))
    with database.writing() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "rentl_core.store:migrations")
        command.upgrade(settings, "0001")
        connection.execute(insert(notes), [{"key": key, "value": value} for key, value in NOTES.items()])
    yield database
    database.engine.dispose()


def rows_in(database, query):
    with database.reading() as connection:
        return list(map(tuple, connection.execute(text(query))))


def backed_up(database, revision, query):
    """`query` has braces before the table's name."""
    if not database.is_sqlite:
        return rows_in(database, query.format(f"backup_{revision}_"))
    backup = Database(sqlite_url(Path(f"{database.place}.{revision}.backup")))
    try:
        return rows_in(backup, query.format(""))
    finally:
        backup.engine.dispose()


def notes_in(database):
    return dict(rows_in(database, "SELECT key, value FROM notes"))


def backed_up_notes(database):
    return dict(backed_up(database, "0001", "SELECT key, value FROM {}notes"))


def test_each_note_moves_to_its_own_table_after_a_backup(stored_game, earlier):
    with Store.open(stored_game.project) as store:
        assert store.notes.all() == {"project_name": "test"}
        assert (store.lines.order(), store.lines.whole_order()) == ([2, 1], [2, 3, 1])
        assert store.correction_pins.all() == {"-7": "[2]", "8": "[1, 2]"}
        assert json.loads(store.existing_translations.get("en")) == json.loads(NOTES["existing"])["en"]
        assert store.translation_files.all() == {"": '{"last_row": 3}'}
        assert store.latest_files.all() == {"en.jsonl": '{"en.jsonl": ["abc"]}'}
        assert store.reply_modes.all() == {"http://endpoint.invalid/v1 small": "tool"}
        assert store.casts.all() == {"cast_and_terms": "{}"}
        assert store.written_proposals.all() == {"de": "[-4]", "en": "[-6, -5]"}
    assert backed_up_notes(earlier) == NOTES


def test_format_0002_gets_a_place_for_the_parsed_script_and_nothing_is_paid_again(stored_game):
    stored_game.write(script(20))
    stored_game.run()
    before = stored_game.exported()
    with Store.open(stored_game.project) as store, store.database.writing() as connection:
        results = connection.scalar(text("SELECT count(*) FROM results"))
        connection.execute(text("DROP TABLE parsed_script"))
        connection.execute(text("UPDATE rentl_version SET version_num = '0002'"))

    report = stored_game.run()

    assert (report.script.any, stored_game.endpoint.requests, stored_game.exported()) == (False, [], before)
    with Store.open(stored_game.project) as store:
        assert store.database.revision() == REVISION
        assert rows_in(store.database, "SELECT part FROM parsed_script WHERE part = 'keys'") == [("keys",)]
        assert backed_up(store.database, "0002", "SELECT count(*) FROM {}results") == [(results,)]
        assert backed_up(store.database, "0002", "SELECT * FROM {}rentl_version") == [("0002",)]


def upgrade_until(url, words):
    def kill(connection, cursor, statement, *_):
        if any(word in statement for word in words):
            os.kill(os.getpid(), signal.SIGKILL)

    database = Database(url)
    event.listen(database.engine, "after_cursor_execute", kill)
    upgrading.upgrade(database)


@pytest.mark.skipif(os.name == "nt", reason="It needs fork and SIGKILL.")
@pytest.mark.parametrize(
    "words",
    [("VACUUM", " AS TABLE "), ("DELETE FROM notes",), ("UPDATE rentl_version",), ("CREATE TABLE parsed_script",)],
)
def test_a_killed_upgrade_changes_nothing_and_the_next_one_succeeds(stored_game, earlier, words):
    earlier.engine.dispose()
    process = multiprocessing.get_context("fork").Process(target=upgrade_until, args=(earlier.engine.url, words))
    process.start()
    process.join()

    assert (process.exitcode, earlier.revision(), notes_in(earlier)) == (-signal.SIGKILL, "0001", NOTES)
    assert not inspect(earlier.engine).has_table("line_states")
    with Store.open(stored_game.project) as store:
        assert (store.database.revision(), store.lines.order()) == (REVISION, [2, 1])
    assert backed_up_notes(earlier) == NOTES


def test_a_store_is_not_upgraded_under_a_run_of_the_earlier_release(stored_game, earlier, monkeypatch):
    monkeypatch.setattr(upgrading, "_PATIENCE_SECONDS", 0)
    with trying_lock(earlier), pytest.raises(StoreError, match="another rentl command is working"):
        Store.open(stored_game.project)
    assert earlier.revision() == "0001"
