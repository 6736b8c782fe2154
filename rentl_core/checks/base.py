"""What a check is: one question about one translation, with no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from pydantic import JsonValue

from rentl_core.project import Project
from rentl_core.registry import Registry
from rentl_schemas.base import Settings
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Line
from rentl_schemas.primitives import Language

if TYPE_CHECKING:
    from rentl_core.markup.base import Markup


@dataclass(frozen=True)
class Subject:
    """A translation under inspection, and all that a check may know about it."""

    line: Line
    target: str
    source_language: str
    target_language: str
    markup: "Markup"
    terms: Sequence[Term] = ()
    """The glossary entries and names that occur in the source."""
    twins: Sequence[str] = ()
    """How earlier interface strings with the same source text were translated."""

    @cached_property
    def plain_source(self) -> str:
        return self.markup.plain(self.line.text)

    @cached_property
    def plain_target(self) -> str:
        return self.markup.plain(self.target)


class CheckParameters(Settings):
    languages: list[Language] = []
    """Runs the check for these target languages only; empty means for all."""


class Check(ABC):
    """A check is on by default unless its `Parameters` has a required field. Its docstring is its reference entry."""

    id: ClassVar[str]
    category: ClassVar[Category]
    severity: Severity
    version: ClassVar[int] = 1
    """Raise it when the rules change, so that stored findings are made again."""
    Parameters: ClassVar[type[CheckParameters]] = CheckParameters

    def __init__(self, parameters: CheckParameters, prepared: JsonValue = None) -> None:
        self.parameters = parameters
        self.prepared = prepared

    @classmethod
    def on_by_default(cls) -> bool:
        return not any(field.is_required() for field in cls.Parameters.model_fields.values())

    def prepare(self, project: Project) -> JsonValue:
        """The one place to read files, once a run. The result comes back as `prepared`, maybe on another host."""
        return None

    @abstractmethod
    def inspect(self, subject: Subject) -> Iterator[Finding]: ...

    def mend(self, subject: Subject) -> str:
        """The translation with this check's fault mended, where that needs no judgement. Dropped if it does harm."""
        return subject.target

    def finding(
        self,
        message: str,
        suggestion: str | None = None,
        *,
        severity: Severity | None = None,
        metadata: dict[str, JsonValue] | None = None,
    ) -> Finding:
        return Finding(
            check=self.id,
            category=self.category,
            severity=severity or self.severity,
            message=message,
            suggestion=suggestion,
            metadata=metadata,
        )


CHECKS = Registry("rentl.checks", Check, "check")
