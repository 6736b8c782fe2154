"""The engine's tags and variables."""

from collections import Counter
from collections.abc import Iterator

from rentl_core.checks.base import Check, Subject
from rentl_core.files.splicing import splice
from rentl_core.markup.base import Role, Token
from rentl_schemas.findings import Category, Finding, Severity

_XLIFF_PAIRS = ("g", "pc", "mrk", "bpt", "bx", "sc", "sm")
_FORMATTING = frozenset(("b", "i", "u", "s", "em", "strong", "sub", "sup", "color", "size", "nobr", *_XLIFF_PAIRS))


class MarkupCheck(Check):
    """A tag, variable or plural form is missing, added, misspelt or badly nested, which can crash the game."""

    id = "markup"
    category = Category.FORMATTING
    severity = Severity.CRITICAL
    version = 2

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        source, target, markup = subject.line.text, subject.target, subject.markup
        faults = markup.faults(source, target)
        if faults and target == (subject.line.existing or {}).get(subject.target_language):
            faults = markup.faults(source, _without_added_formatting(subject))
        for fault in faults or markup.faults_in(subject.target_language, source, target):
            yield self.finding(fault)

    def mend(self, subject: Subject) -> str:
        return subject.markup.repair(subject.line.text, subject.target)


def _without_added_formatting(subject: Subject) -> str:
    """In the game's own file, a translator may stress a word that the source does not. The pair must be whole."""
    markup, target = subject.markup, subject.target
    tokens = markup.scan(target)
    spare = Counter(token.text for token in tokens) - Counter(token.text for token in markup.scan(subject.line.text))
    opened: list[Token] = []
    added: list[Token] = []
    for token in tokens:
        if token.role is Role.OPEN:
            opened.append(token)
        elif token.role is Role.CLOSE and opened:
            pair = opened.pop(), token
            names = {markup.pair_name(half.text).lstrip("<[{") for half in pair}
            if len(names) == 1 and names <= _FORMATTING and all(spare[half.text] > 0 for half in pair):
                spare.subtract(half.text for half in pair)
                added += pair
    return splice(target, ((token.start, token.end, "") for token in added))
