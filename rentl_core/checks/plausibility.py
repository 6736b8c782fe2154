"""The ways in which a model goes astray: it loops, rambles or stops short."""

import re
from collections.abc import Iterator
from functools import cache

from pydantic import Field

from rentl_core.checks.answers import RULES_OUT
from rentl_core.checks.base import Check, CheckParameters, Subject
from rentl_core.knowledge.scripts import scripts_of
from rentl_schemas.findings import Category, Finding, Severity

_LOOP = re.compile(r"(.{1,120}?)\1{2,}", re.DOTALL)
_SHORTEST_LOOP = 30
_PROBE = 10
# A loop runs to the end of a reply, so the end of a very long text is enough to look at.
_TAIL = 2000
# So many letters of an alphabet say as much as one character.
_DENSITIES = (("Hira", 2.0), ("Hani", 3.0), ("Hang", 2.2))


class Repetition(Check):
    """A character or phrase is repeated over 30 characters or more, and far more than anything in the source."""

    id = "repetition"
    category = Category.OTHER
    severity = Severity.MAJOR
    version = 2

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        text = subject.plain_target[-_TAIL:]
        if not _may_loop(text):
            return
        unit, times = _longest_loop(text)
        # Spaces lay text out.
        if len(unit) * times < _SHORTEST_LOOP or unit == " ":
            return
        source_unit, source_times = _longest_loop(subject.plain_source[-_TAIL:])
        # A scream may be drawn out further than a phrase is repeated.
        allowed = source_times * (4 if len(unit) == 1 else 2)
        if times > allowed or len(unit) * times > 8 * len(source_unit) * source_times:
            yield self.finding(
                f'"{unit.strip()}" is repeated {times} times.',
                "Repeat no more than the source does.",
                metadata=RULES_OUT,
            )


class ImplausibleLength(Check):
    """The translation is several times longer or shorter than the source, so text was probably added or lost.

    Lengths are weighed by script, and short lines get extra room.
    """

    id = "implausible_length"
    category = Category.OTHER
    severity = Severity.MINOR
    version = 2

    class Parameters(CheckParameters):
        max_ratio: float = Field(default=3.0, gt=1)
        """How many times longer or shorter than the source a translation may be."""

    parameters: Parameters

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        source = weighed_length(subject.plain_source, subject.source_language)
        target = weighed_length(subject.plain_target, subject.target_language)
        if target > source * self.parameters.max_ratio + 20:
            message, advice = "The translation is far longer than the source.", "Remove what the source does not say."
            yield self.finding(message, advice, metadata=RULES_OUT)
        elif target and source > target * self.parameters.max_ratio + 10:
            yield self.finding("The translation is far shorter than the source.", "Translate what was left out.")


def _may_loop(text: str) -> bool:
    """Much cheaper than the search: a probe falls into any long loop, and comes again one round away."""
    for start in range(0, len(text) - _PROBE + 1, _SHORTEST_LOOP - _PROBE):
        probe = text[start : start + _PROBE]
        after, before = text.find(probe, start + 1), text.rfind(probe, 0, start + _PROBE - 1)
        if (after >= 0 and text[start:after] * 2 in text) or (before >= 0 and text[before:start] * 2 in text):
            return True
    return False


def _longest_loop(text: str) -> tuple[str, int]:
    # The space completes the last round of "no no no".
    longest = max(_LOOP.finditer(f"{text} "), key=lambda loop: len(loop[0]), default=None)
    return (longest[1], len(longest[0]) // len(longest[1])) if longest else ("", 0)


def weighed_length(text: str, language: str) -> float:
    """About how many letters of an alphabet would say as much."""
    text = text.strip()
    density = _density(language)
    if density == 1:
        return len(text)
    narrow = len(text.encode("ascii", "ignore"))
    return narrow + (len(text) - narrow) * density


@cache
def _density(language: str) -> float:
    return next((density for script, density in _DENSITIES if script in scripts_of(language)), 1)
