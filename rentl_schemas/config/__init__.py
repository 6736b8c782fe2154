"""`rentl.toml`. Dump it with `exclude_unset=True`: a phase's overrides depend on which keys were given."""

from rentl_schemas.config.root import Config

__all__ = ["Config"]
