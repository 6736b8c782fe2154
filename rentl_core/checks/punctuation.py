"""Marks that come in pairs, and the spaces around words."""

import re
from collections.abc import Iterator

from rentl_core.checks.base import Check, Subject
from rentl_schemas.findings import Category, Finding, Severity

_BRACKETS = (("(（", ")）"), ("[［【〔", "]］】〕"), ("「｢", "」｣"), ("『", "』"), ("《〈", "》〉"), ("«", "»"))
# Which of these opens depends on the language, so they only have to be even in number.
_QUOTES = '"＂“”„‟〝〞〟'
_FAMILIES = {
    **dict.fromkeys(_QUOTES, (_QUOTES, 1)),
    **{mark: (opening, 1) for opening, _ in _BRACKETS for mark in opening},
    **{mark: (opening, -1) for opening, closing in _BRACKETS for mark in closing},
}
_MARK = re.compile(f"[{re.escape(''.join(_FAMILIES))}]")
_LONE_BY_NATURE = re.compile(
    r"""(?<![\w(])[:;=]['-]?[()](?!\w)|(?:^|(?<=\s))\w{1,2}[)）]|(?<=\d)["”]|(?<=[א-ת])["”](?=[א-ת])"""
)
_EDGES = " \t\r\n"
_DOUBLED = re.compile(r"(?<=\S) {2,}(?=\S)")
# These full-width marks have their space built in.
_WIDE_MARKS = tuple("：；，、。！？）」』")


class UnbalancedPunctuation(Check):
    """A quote or bracket is opened and not closed, or the reverse.

    Any style of quotes passes. So does any line whose source is unbalanced too, since speech can span lines.
    """

    id = "unbalanced_punctuation"
    category = Category.FORMATTING
    severity = Severity.MINOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if not (lone := _unpaired(subject.plain_target)) or _unpaired(subject.plain_source):
            return
        # Smileys, list labels such as "a)", inches and Hebrew abbreviations.
        if lone & _unpaired(_LONE_BY_NATURE.sub("", subject.plain_target)):
            yield self.finding(f"These marks do not pair up: {' '.join(sorted(lone))}", "Add or remove one.")


class Whitespace(Check):
    """The translation starts or ends with other spacing than the source, or has a doubled space that the source lacks.

    A full-width indent may be dropped, and so may a space after a full-width mark.
    """

    id = "whitespace"
    category = Category.FORMATTING
    severity = Severity.MINOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        source, target = subject.line.text, subject.target
        if (edges := _right_edges(source, target)) is not None:
            for side, wanted, given in zip(("leading", "trailing"), edges, _edges(target), strict=True):
                if wanted != given:
                    yield self.finding(
                        f"The {side} whitespace differs from the source's.",
                        f"Make it {wanted!r}." if wanted else "Remove it.",
                        metadata={f"{side}_whitespace": given},
                    )
        if _has_doubled_space(subject):
            yield self.finding("The translation has a doubled space.", "Use one space.")

    def mend(self, subject: Subject) -> str:
        target = subject.target
        if (edges := _right_edges(subject.line.text, target)) is not None:
            target = edges[0] + target.strip() + edges[1]
        return _DOUBLED.sub(" ", target) if _has_doubled_space(subject) else target


def _unpaired(text: str) -> set[str]:
    if not (marks := _MARK.findall(text)):
        return set()
    balance: dict[str, int] = {}
    for mark in marks:
        family, step = _FAMILIES[mark]
        balance[family] = balance.get(family, 0) + step
    balance[_QUOTES] = balance.get(_QUOTES, 0) % 2
    return {mark for mark in marks if balance[_FAMILIES[mark][0]]}


def _edges(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]


def _right_edges(source: str, target: str) -> tuple[str, str] | None:
    """What the translation should start and end with; None if neither text has spacing there, or one is blank."""
    core, source_core = target.strip(), source.strip()
    if (core == target and source_core == source) or not core or not source_core:
        return None
    (start, end), (own_start, own_end) = _edges(source), _edges(target)

    def settle(wanted: str, given: str) -> str:
        narrow = "".join(character for character in wanted if character in _EDGES)
        return given if given in (wanted, narrow) else narrow

    dropped_after_wide_mark = end == " " and not own_end and core.endswith(_WIDE_MARKS)
    return settle(start, own_start), own_end if dropped_after_wide_mark else settle(end, own_end)


def _has_doubled_space(subject: Subject) -> bool:
    if "  " not in subject.target or "  " in subject.line.text or "\u3000" in subject.line.text.strip():
        return False
    return bool(_DOUBLED.search(subject.target)) and "  " in subject.plain_target
