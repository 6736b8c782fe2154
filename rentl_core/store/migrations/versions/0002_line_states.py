"""Adds the lines' states, and gives each thing in `notes` a table of its own. Results are not touched."""

import json
from collections.abc import Iterator

from alembic import op
from sqlalchemy import BigInteger, Column, Text, column, delete, select, table

revision = "0002"
down_revision = "0001"

_TABLES = {
    "script_order": ("name", "line_keys"),
    "correction_pins": ("entry", "line_keys"),
    "existing_translations": ("language", "followed"),
    "translation_files": ("language", "seen"),
    "latest_files": ("export", "digests"),
    "reply_modes": ("model", "mode"),
    "casts": ("agent", "found"),
    "written_proposals": ("language", "term_keys"),
}
_BY_PREFIX = {"translation_files": "translation_files", "latest": "latest_files", "structured_mode": "reply_modes"}


def upgrade() -> None:
    op.create_table(
        "line_states",
        Column("language", Text, primary_key=True),
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("basis", BigInteger, nullable=False),
        Column("waiting", Text, nullable=False),
        Column("text", Text),
        Column("origin", Text, nullable=False),
        Column("run_id", Text),
        Column("terms_fingerprint", BigInteger, nullable=False),
        Column("details", Text),
        sqlite_with_rowid=False,
    )
    notes = table("notes", column("key"), column("value"))
    leaving = notes.c.key != "project_name"
    moved = [row for key, value in op.get_bind().execute(select(notes).where(leaving)) for row in _moved(key, value)]
    for name, (key, value) in _TABLES.items():
        made = op.create_table(name, Column(key, Text, primary_key=True), Column(value, Text, nullable=False))
        op.bulk_insert(made, [{key: row[1], value: row[2]} for row in moved if row[0] == name])
    op.execute(delete(notes).where(leaving))


def _moved(key: str, value: str) -> Iterator[tuple[str, str, str]]:
    """Each with its table. Notes of settled lines, and the messages of runs that have ended, have none."""
    prefix, _, rest = key.partition("/")
    if prefix in _BY_PREFIX:
        yield _BY_PREFIX[prefix], rest, value
    elif key in ("script_order", "script_order_with_retired"):
        yield "script_order", "current" if key == "script_order" else "with_retired", value
    elif key == "cast_and_terms":
        yield "casts", key, value
    elif key == "correction_pins":
        for entry, keys in json.loads(value).items():
            yield "correction_pins", entry, json.dumps([keys] if isinstance(keys, int) else keys)
    elif key == "existing":
        for language, followed in json.loads(value).items():
            yield "existing_translations", language, json.dumps(followed, ensure_ascii=False)
    elif key == "proposals_written":
        written: dict[str, list[int]] = {}
        for language, term in map(str.split, json.loads(value)):
            written.setdefault(language, []).append(int(term))
        for language, terms in written.items():
            yield "written_proposals", language, json.dumps(sorted(terms))
