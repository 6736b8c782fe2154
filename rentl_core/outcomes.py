"""Where each line stands in one language: what exports, review sheets and reports are made from."""

from dataclasses import dataclass
from typing import Literal

from rentl_schemas.findings import Finding
from rentl_schemas.lines import Line

Origin = Literal["model", "edited", "correction", "existing", "copied", "set_aside", "to_do"]


@dataclass(frozen=True, slots=True)
class LineOutcome:
    line: Line
    text: str | None
    """None where the line has no translation, and is exported as its source."""
    origin: Origin
    findings: tuple[Finding, ...] = ()
    """Those that still stand."""
    reason: str | None = None
    """Why the line was set aside."""
    run_id: str | None = None
    """The run that made `text`; None for people's work and for copies."""
    earlier_text: str | None = None
    """The translation that the line had before that run."""
