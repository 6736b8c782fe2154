"""What checks and critics say about a translation."""

from enum import StrEnum

from pydantic import JsonValue

from rentl_schemas.base import Record


class Category(StrEnum):
    GRAMMAR = "grammar"
    TERMINOLOGY = "terminology"
    STYLE = "style"
    CONSISTENCY = "consistency"
    FORMATTING = "formatting"
    CONTEXT = "context"
    CULTURAL = "cultural"
    OTHER = "other"


class Severity(StrEnum):
    INFO = "info"
    MINOR = "minor"
    MAJOR = "major"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class Finding(Record):
    """Worded so that a person or a model can act on it."""

    check: str
    """The id of the check, or the name of the agent, that raised it."""
    category: Category
    severity: Severity
    message: str
    suggestion: str | None = None
    metadata: dict[str, JsonValue] | None = None
