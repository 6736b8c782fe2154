"""The store's tables. A change here needs a new step in `migrations/versions`, and `REVISION` set to it."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, MetaData, Table, Text

REVISION = "0001"

metadata = MetaData()

# SQLite numbers rows by itself only in a column declared as INTEGER.
_RowId = BigInteger().with_variant(Integer, "sqlite")

notes = Table(
    "notes",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("flow_run_id", Text),
    Column("started_at", Double, nullable=False),
    Column("status", Text, nullable=False),
    Column("report", Text, nullable=False),
)

# Every line that the script ever had. The note `script_order` lists those that it has now; the rest are retired.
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
