"""Writes `docs/reference/` from the code. Run `python -m rentl_cli.reference` in the repository's root."""
