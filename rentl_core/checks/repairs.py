"""Mends that need no model."""

from collections import Counter
from dataclasses import replace
from functools import cache

from rentl_core.checks.base import Subject
from rentl_core.checks.suite import CheckSuite, default_setup

# Each mend is made on the result of the last. The bound stops two checks that undo each other.
_MOST_MENDS = 8


def repair(subject: Subject, suite: CheckSuite | None = None) -> str:
    """No check finds more in the result than in `subject`.

    Pass the project's `suite`: the default one does not know its font, or which checks it has turned off.
    """
    suite = suite or _default_suite()
    for _ in range(_MOST_MENDS):
        candidates = (replace(subject, target=text) for text in suite.mends(subject))
        mended = next((candidate for candidate in candidates if _harmless(subject, candidate, suite)), None)
        if mended is None:
            break
        subject = mended
    return subject.target


def _harmless(before: Subject, after: Subject, suite: CheckSuite) -> bool:
    def faults(subject: Subject) -> Counter[str]:
        # Markup counts even where its check is off, since a broken tag crashes the game.
        broken = subject.markup.faults(subject.line.text, subject.target)
        return Counter([finding.check for finding in suite.inspect(subject)] + broken)

    return faults(after) <= faults(before)


@cache
def _default_suite() -> CheckSuite:
    return CheckSuite(default_setup())
