"""Copying a project's SQLite store into PostgreSQL."""

from sqlalchemy import Connection, Table, delete, func, insert, select, text

from rentl_core.errors import ConfigError, StoreError
from rentl_core.project import Project
from rentl_core.store.database import postgres_url, sqlite_url
from rentl_core.store.lock import holding
from rentl_core.store.store import Store, sqlite_path
from rentl_core.store.tables import metadata

_ROWS_AT_ONCE = 5_000


def copy_to_postgres(project: Project) -> dict[str, int]:
    """All or nothing; the SQLite file stays as it is. Returns the rows copied, by table."""
    # The config is changed first, so that no run can add to the file once it has been copied.
    if not (variable := project.config.store.url_env):
        raise ConfigError(
            "The config names no database to move to.",
            f'Put url_env = "RENTL_STORE_URL" under [store] in {project.config_path.name}, and set that variable '
            "in .env to an address such as postgresql://user:password@host/database.",
        )
    if not sqlite_path(project).exists():
        raise StoreError(f"There is no store at {sqlite_path(project)}.", "Nothing needs moving.", code="not_found")
    url = postgres_url(variable, project.environment)
    with Store(sqlite_url(sqlite_path(project))) as source, Store(url) as target, holding(source), holding(target):
        name = project.config.project.project_name
        target.claim_for(name)
        if target.lines.has_script():
            message = f"The database {target.database.place} already holds a script."
            raise StoreError(
                message,
                "If the store has been moved before, you are done. Otherwise name an empty database.",
                code="conflict",
            )
        with source.database.reading() as reader, target.database.writing() as writer:
            counts = {table.name: _copy(table, reader, writer) for table in metadata.sorted_tables}
            target.notes.put("project_name", name)
        return counts


def _copy(table: Table, reader: Connection, writer: Connection) -> int:
    writer.execute(delete(table))  # Only its name, and runs that failed before ingest, can be there.
    for rows in (
        reader.execute(select(*(column.label(column.key) for column in table.c))).mappings().partitions(_ROWS_AT_ONCE)
    ):
        writer.execute(insert(table), [dict(row) for row in rows])
    if "id" in table.c and (last := writer.scalar(select(func.max(table.c.id)))):
        renumber = text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :last)")
        writer.execute(renumber, {"table": table.name, "last": last})
    return writer.scalar(select(func.count()).select_from(table)) or 0
