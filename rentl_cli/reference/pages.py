from pathlib import Path

from rentl_cli.reference.checks import checks_page
from rentl_cli.reference.cli import cli_page
from rentl_cli.reference.config import config_page
from rentl_core.config.json_schema import SCHEMA_FILE, schema_text

FOLDER = Path("docs/reference")


def reference_pages() -> dict[str, str]:
    return {"cli.md": cli_page(), "config.md": config_page(), "checks.md": checks_page(), SCHEMA_FILE: schema_text()}
