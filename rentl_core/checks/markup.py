"""The engine's tags and variables."""

from collections.abc import Iterator

from rentl_core.checks.base import Check, Subject
from rentl_schemas.findings import Category, Finding, Severity


class MarkupCheck(Check):
    """A tag or variable is missing, added, misspelt or badly nested, which can crash the game."""

    id = "markup"
    category = Category.FORMATTING
    severity = Severity.CRITICAL
    version = 2

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        for fault in subject.markup.faults(subject.line.text, subject.target):
            yield self.finding(fault)

    def mend(self, subject: Subject) -> str:
        return subject.markup.repair(subject.line.text, subject.target)
