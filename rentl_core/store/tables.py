"""The store's tables. A change here needs a new step in `migrations/versions`, and `REVISION` set to it."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0003"

metadata = MetaData()

# SQLite numbers rows by itself only in a column declared as INTEGER.
_RowId = BigInteger().with_variant(Integer, "sqlite")


def _named_values(table: str, name: str, value: str) -> Table:
    return Table(table, metadata, Column(name, Text, primary_key=True), Column(value, Text, nullable=False))


# What a worker of any release must be able to read: the project's name, and the messages between it and a run.
notes = _named_values("notes", "key", "value")
# The keys of the script's lines in story order, without and with the retired ones.
script_order = _named_values("script_order", "name", "line_keys")
# The lines that each entry of a corrections file was found on.
correction_pins = _named_values("correction_pins", "entry", "line_keys")
# The translations in the game's own files, and the wording that each was made for.
existing_translations = _named_values("existing_translations", "language", "followed")
# What was last read from, or written to, `translations/` and `latest/`.
translation_files = _named_values("translation_files", "language", "seen")
latest_files = _named_values("latest_files", "export", "digests")
# The way to ask for JSON that each model has accepted.
reply_modes = _named_values("reply_modes", "model", "mode")
# The script's speakers and recurring terms.
casts = _named_values("casts", "agent", "found")
# The terms that have been added to the proposals file.
written_proposals = _named_values("written_proposals", "language", "term_keys")

runs = Table(
    "runs",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("flow_run_id", Text),
    Column("started_at", Double, nullable=False),
    Column("status", Text, nullable=False),
    Column("report", Text, nullable=False),
)

# Every line that the script ever had. `script_order` lists those that it has now; the rest are retired.
lines = Table(
    "lines",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    Column("line_id", Text, nullable=False),
    Column("scene_id", Text),
    Column("speaker", Text),
    Column("text", Text, nullable=False),
    Column("line", Text, nullable=False),
)

# The last ingest's `IndexedScript`, so that files which have not changed are not parsed again.
parsed_script = Table(
    "parsed_script",
    metadata,
    Column("source", Text, primary_key=True),
    Column("part", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# What a line said before its text changed, and the run that found the change.
line_versions = Table(
    "line_versions",
    metadata,
    Column("id", _RowId, primary_key=True),
    Column("key", BigInteger, nullable=False),
    Column("run_id", Text, nullable=False),
    Column("line_id", Text, nullable=False),
    Column("scene_id", Text),
    Column("speaker", Text),
    Column("text", Text, nullable=False),
)

# Only ever appended to. Rows of one `kind` can stand in for each other: mostly those of one agent.
results = Table(
    "results",
    metadata,
    Column("id", _RowId, primary_key=True),
    Column("shelf", Text, key="kind", nullable=False),
    Column("language", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("key", BigInteger, nullable=False),
    Column("input_fingerprint", BigInteger, nullable=False),
    Column("terms_fingerprint", BigInteger, nullable=False),
    Column("recipe_fingerprint", BigInteger, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("text", Text),
    Column("data", Text),
    Column("run_id", Text, nullable=False),
    Column("request_id", Text),
    Index("results_by_shelf", "kind", "language", "id"),
    Index("results_by_key", "key"),
)

# A row for each line and language; the source's language is empty. `rows.LineState` explains the columns.
line_states = Table(
    "line_states",
    metadata,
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

requests = Table(
    "requests",
    metadata,
    Column("request_id", Text, primary_key=True),
    Column("run_id", Text, nullable=False),
    Column("phase", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("line_count", Integer, nullable=False),
    Column("endpoint", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("failed", Boolean, nullable=False),
    Column("is_retry", Boolean, nullable=False),
    Column("error", Text),
    Column("seconds", Double, nullable=False),
    Column("input_tokens", BigInteger, nullable=False),
    Column("output_tokens", BigInteger, nullable=False),
    Column("total_tokens", BigInteger, nullable=False),
    Column("cache_read_tokens", BigInteger, nullable=False),
    Column("cache_write_tokens", BigInteger, nullable=False),
    Column("reasoning_tokens", BigInteger, nullable=False),
    Column("request_count", Integer, nullable=False),
    Column("tool_calls", Integer, nullable=False),
    Column("cost_usd", Double),
    Column("unknown_usage_requests", Integer, nullable=False),
    Column("unknown_cost_requests", Integer, nullable=False),
    Index("requests_by_run", "run_id"),
)
