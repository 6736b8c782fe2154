"""The checks of a project, in a form that another host can rebuild them from."""

from pydantic import JsonValue

from rentl_schemas.base import Record
from rentl_schemas.findings import Severity


class CheckSpec(Record):
    id: str
    version: int
    """Of the check's rules."""
    severity: Severity | None = None
    """Set where the config replaces the check's own."""
    parameters: dict[str, JsonValue] = {}
    prepared: JsonValue = None
    """What the check read from the project's files, such as the characters of a font."""


class CheckSetup(Record):
    """Equal settings and files give equal JSON, so it can be fingerprinted."""

    rules_version: int
    checks: list[CheckSpec]
