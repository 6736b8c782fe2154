"""A model's own remark inside a translation."""

import re
from collections.abc import Iterator

from rentl_core.checks.answers import FOR_PEOPLE
from rentl_core.checks.base import Check, Subject
from rentl_schemas.findings import Category, Finding, Severity

# A single word in brackets is mostly grammar: a gender's ending, a particle or a reading.
_REMARK = re.compile(r"[(\[][^()\[\]]{0,200}?[^\W\d][,:]? [^\W\d][^()\[\]]{0,200}[)\]]")
_SETS_APART = re.compile(r"[(（\[［【〔《〈<—–―]| - |--")


class AddedRemark(Check):
    """The translation has several words in brackets, and the source sets nothing apart with brackets or dashes.

    Models add explanations and second translations in this way.
    """

    id = "added_remark"
    category = Category.OTHER
    severity = Severity.MINOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if (found := _REMARK.search(subject.plain_target)) and not _SETS_APART.search(subject.plain_source):
            yield self.finding(
                f"The translation has {found[0]} in brackets, and the source has none.",
                "Leave out what the source does not say.",
                metadata=FOR_PEOPLE,
            )
