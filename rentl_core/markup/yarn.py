"""Yarn Spinner's markup: attributes in brackets, `{0}`, and the markers `plural`, `ordinal` and `select`."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rentl_core.markup.base import Role, Rule
from rentl_core.markup.choices import Branch, Choice, Kind
from rentl_core.markup.generic import GenericMarkup
from rentl_core.markup.icu import Icu

NO_SPEAKER = "no_speaker"
"""The trait of a line in which a colon would make a speaker of the words before it."""

_STRING = r'"((?:[^"\\]|\\.)*+)"'
_MARKER = re.compile(
    rf"(?<!\\)\[(plural|ordinal|select) ++(?:value *= *)?\{{([0-9]+)\}}((?: ++\w+ *= *{_STRING})++) *+/?\]"
)
_BRANCH = re.compile(rf"(\w+) *= *{_STRING}")
_KINDS: dict[str, Kind] = {"plural": "plural", "ordinal": "ordinal", "select": "select"}
_ATTRIBUTE = r"""(?:"(?:[^"\\]|\\.)*+"|[^\[\]"\n])*+\]"""


class _Markers(Icu):
    """They have ICU's keys."""

    number = re.compile(r"(?<!\\)%")

    def choices(self, text: str) -> Sequence[Choice]:
        return _markers(text) if "[" in text else ()

    def rewritten(self, text: str, choice: Choice, branches: Sequence[tuple[str, str]]) -> str:
        first, last = choice.branches[0], choice.branches[-1]
        head = text[choice.start : first.start].rpartition(first.key)[0]
        return head + " ".join(f'{key}="{inner}"' for key, inner in branches) + text[last.end + 1 : choice.end]


@lru_cache(maxsize=1024)
def _markers(text: str) -> Sequence[Choice]:
    return tuple(
        Choice(
            marker[2],
            _KINDS[marker[1]],
            *marker.span(),
            tuple(Branch(each[1], *each.span(2), each[2]) for each in _BRANCH.finditer(text, *marker.span(3))),
        )
        for marker in _MARKER.finditer(text)
    )


class YarnMarkup(GenericMarkup):
    framed = _Markers()
    escapes = {"[": "\\[", "]": "\\]"}
    rules = (
        Rule(r"\[/\]", Role.ARGUMENT),  # It closes all that is open.
        Rule(rf"\[/{_ATTRIBUTE}", Role.CLOSE),
        Rule(rf"\[{_ATTRIBUTE}", Role.VALUE),
        Rule(r"\{[0-9]++\}", Role.VALUE),
        *(rule for rule in GenericMarkup.rules if rule.pattern.startswith(("<", r"\{/"))),  # Unity's rich text.
    )

    def escapes_for(self, source: str) -> Mapping[str, str]:
        """Inside a marker, a quote would end a branch and `%` prints the value."""
        return {**self.escapes, **({'"': "”", "%": "％", "\\": "＼"} if self.framed.choices(source) else {})}

    def faults(self, source: str, target: str) -> list[str]:
        faults = super().faults(source, target)
        if NO_SPEAKER in self.traits and ":" in self.plain(target) and ":" not in self.plain(source):
            faults.append("Yarn takes the words before a colon for a speaker's name. Write the line without one.")
        return faults
