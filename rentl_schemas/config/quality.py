"""`[quality]` and `[checks]`: what counts as a fault, and what is done about it."""

from typing import Annotated

from pydantic import ConfigDict, Field, Strict

from rentl_schemas.base import Settings
from rentl_schemas.findings import Severity

SeverityName = Annotated[Severity, Strict(False)]


class CheckConfig(Settings):
    """Any further key is a parameter of the check, which validates it."""

    model_config = ConfigDict(extra="allow")

    enabled: bool = True
    """Turns the check on or off."""
    severity: SeverityName | None = None
    """Replaces the check's own severity."""


class QualityConfig(Settings):
    edit_from: SeverityName = Severity.MINOR
    """Findings of this severity or worse send a line to the editor."""
    edit_rounds: int = Field(default=2, ge=1, le=5)
    """How often the editor may work on a line that it has improved but not mended."""
    fail_on: SeverityName | None = None
    """Findings of this severity or worse that are left at the end fail the run. The export is still written."""
