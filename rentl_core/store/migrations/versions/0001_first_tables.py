"""The first tables. Released steps are never edited."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    row_id = BigInteger().with_variant(Integer, "sqlite")
    op.create_table(
        "notes",
        Column("key", Text, primary_key=True),
        Column("value", Text, nullable=False),
    )
    op.create_table(
        "runs",
        Column("run_id", Text, primary_key=True),
        Column("flow_run_id", Text),
        Column("started_at", Double, nullable=False),
        Column("status", Text, nullable=False),
        Column("report", Text, nullable=False),
    )
    op.create_table(
        "lines",
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("line_id", Text, nullable=False),
        Column("scene_id", Text),
        Column("speaker", Text),
        Column("text", Text, nullable=False),
        Column("line", Text, nullable=False),
    )
    op.create_table(
        "line_versions",
        Column("id", row_id, primary_key=True),
        Column("key", BigInteger, nullable=False),
        Column("run_id", Text, nullable=False),
        Column("line_id", Text, nullable=False),
        Column("scene_id", Text),
        Column("speaker", Text),
        Column("text", Text, nullable=False),
    )
    op.create_table(
        "results",
        Column("id", row_id, primary_key=True),
        Column("shelf", Text, nullable=False),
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
        Index("results_by_shelf", "shelf", "language", "id"),
        Index("results_by_key", "key"),
    )
    op.create_table(
        "requests",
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
