"""Where each line stands in one language: what exports, review sheets and reports are made from."""

from dataclasses import dataclass
from typing import Literal

from rentl_core.findings import NEED_REVIEW
from rentl_schemas.findings import Finding, Severity
from rentl_schemas.lines import Line
from rentl_schemas.review import FiledCorrection, ReviewState

Origin = Literal["model", "edited", "correction", "existing", "copied", "set_aside", "to_do"]
_MAJOR, _CRITICAL = Severity.MAJOR.rank, Severity.CRITICAL.rank
_STATES: dict[Origin, ReviewState] = {"model": "machine", "edited": "machine", "set_aside": "needs_review"}


@dataclass(slots=True)  # Not frozen: an export makes one for each line, and that is far slower.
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
    entries: tuple[FiledCorrection, ...] = ()
    """Those of the corrections file that are for this line. If `text` is that of one, it comes first."""

    @property
    def decision(self) -> FiledCorrection | None:
        """The correction or approval that gives the line its text."""
        first = self.entries[0] if self.entries else None
        return first if first and first.kind != "comment" and self.origin == "correction" else None

    @property
    def state(self) -> ReviewState | None:
        """None where there is nothing to review: the line is copied, or has yet to be translated."""
        by_people = self.origin in ("correction", "existing")
        least = _CRITICAL if by_people else _MAJOR
        if self.findings and any(each.check in NEED_REVIEW or each.severity.rank >= least for each in self.findings):
            return "needs_review"
        if by_people:
            return "approved" if self.decision and self.decision.kind == "approval" else "corrected"
        return _STATES.get(self.origin)
