"""Alembic's way in. `rentl_core.store.database` hands it an open transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="rentl_version")
context.run_migrations()
