"""Brings a store's tables to this release's format. Each step is all or nothing, and follows a backup."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from rentl_core.errors import StoreError
from rentl_core.store.database import Database
from rentl_core.store.locking import trying_lock
from rentl_core.store.tables import REVISION, metadata

_MIGRATION_LOCK = 0x72656E746C00
_BACKUP_PREFIX = "backup_"
_PATIENCE_SECONDS = 10
"""Another command may be upgrading the store just now."""
_migrating = threading.Lock()  # Alembic keeps its context in module globals.


def upgrade(database: Database) -> None:
    found = database.revision()
    if found == REVISION:
        return
    if found is None:
        _migrate(database)
        return
    if found > REVISION:
        message = f"The store at {database.place} was written by a newer rentl."
        raise StoreError(message, "Upgrade rentl on this machine.", code="unsupported_format")
    # A run of the earlier release would go on writing to tables that are no longer read.
    with trying_lock(database, _PATIENCE_SECONDS) as got_it:
        if database.revision() == REVISION:
            return
        if not got_it:
            message = f"The store at {database.place} needs upgrading, but another rentl command is working on it."
            raise StoreError(message, "Wait for it to end, or stop it, and try again.", code="conflict")
        (_copy_file if database.is_sqlite else _copy_tables)(database, found)
        _migrate(database)


def _copy_file(database: Database, revision: str) -> None:
    backup = Path(f"{database.place}.{revision}.backup")
    unfinished = backup.with_suffix(".unfinished")
    try:
        unfinished.unlink(missing_ok=True)
        with database.reading() as connection:
            connection.execute(text("VACUUM INTO :path"), {"path": str(unfinished)})
        unfinished.replace(backup)
    except OSError as error:
        message = f"The store needs upgrading, but its backup {backup} cannot be written: {error.strerror}."
        raise StoreError(message, "Check that the folder is writable, then run again.") from None
    finally:
        unfinished.unlink(missing_ok=True)


def _copy_tables(database: Database, revision: str) -> None:
    """Beside the originals, since the user may have no right to make a schema, and no `pg_dump`."""
    with database.writing() as connection:
        for name in set(inspect(connection).get_table_names()) & {*metadata.tables, "rentl_version"}:
            backup = f"{_BACKUP_PREFIX}{revision}_{name}"
            connection.execute(text(f"DROP TABLE IF EXISTS {backup}"))
            connection.execute(text(f"CREATE TABLE {backup} AS TABLE {name}"))


def _migrate(database: Database) -> None:
    from alembic import command, config  # Slow to import, and seldom needed.

    with _migrating, database.writing() as connection:
        if not database.is_sqlite:
            _require_unicode(database, connection)
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "rentl_core.store:migrations")
        command.upgrade(settings, "head")


def _require_unicode(database: Database, connection: Connection) -> None:
    """Otherwise the first translation that does not fit would fail after it was paid for."""
    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding not in ("UTF8", "SQL_ASCII"):  # The latter keeps any bytes.
        message = f"The database {database.place} is in {encoding}, which cannot hold every character."
        raise StoreError(message, "Create one with ENCODING 'UTF8' TEMPLATE template0.", code="unsupported_format")
