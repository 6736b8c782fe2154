"""Adds a place for the script as it was last parsed. The next run fills it."""

from alembic import op
from sqlalchemy import Column, LargeBinary, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "parsed_script",
        Column("source", Text, primary_key=True),
        Column("part", Text, primary_key=True),
        Column("data", LargeBinary, nullable=False),
    )
