"""What a check is: one question about one translation, with no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from rentl_core.registry import Registry
from rentl_schemas.findings import Category, Finding, Severity
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Line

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


class Check(ABC):
    id: ClassVar[str]
    category: ClassVar[Category]
    severity: Severity

    @abstractmethod
    def inspect(self, subject: Subject) -> Iterator[Finding]: ...


CHECKS = Registry("rentl.checks", Check, "check")
