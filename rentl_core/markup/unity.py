"""Unity's Smart Strings and rich text. In `{n:plural:one coin|{} coins}`, the branches are text."""

from collections.abc import Mapping

from rentl_core.markup.base import Role, Rule, Token
from rentl_core.markup.choices import Syntax
from rentl_core.markup.generic import GenericMarkup
from rentl_core.markup.icu import ICU
from rentl_core.markup.tokens import prose
from rentl_core.markup.unity_plurals import UNITY_PLURALS

_FULL_WIDTH = ord("｛") - ord("{")
_CONDITION = r"(?:(?:[<>=!]=?-?[0-9.]++[&/]?)++\?)?"
_FORMATTER = r"(?:(?:plural|p|choose|c|cond|conditional|list|l|ismatch)(?:\((?:[^()\\\n]|\\.)*+\))?:)?"

# As arguments, a choice's parts keep their order.
_CHOICE = Rule(rf"\{{[\w.?\[\]-]*+(?:,-?[0-9]+)?:{_FORMATTER}{_CONDITION}(?=[^{{}}|]*+[{{|])", Role.ARGUMENT)
_NEXT_BRANCH = Rule(rf"\|{_CONDITION}", Role.ARGUMENT)
_END = Rule(r"\}", Role.ARGUMENT)


class UnityMarkup(GenericMarkup):
    rules = (
        Rule(r"\\[{}|:]", Role.VALUE),
        _CHOICE,
        *GenericMarkup.rules,
        Rule(r"\{[^\s{}|][^{}|\n]*+\}", Role.VALUE),
        _NEXT_BRANCH,
        _END,
    )

    def escapes_for(self, source: str) -> Mapping[str, str]:
        """The table does not say which entries are smart, and only those have escapes. Look-alikes are safe in both."""
        tokens = self.scan(source)
        reserved = "{}" + "\\" * ("{" in source) + "|" * any(token.rule is _CHOICE for token in tokens)
        harmless = prose(source, tokens)
        stand_ins = {each: chr(ord(each) + _FULL_WIDTH) for each in reserved if each not in harmless}
        return {**super().escapes_for(source), **stand_ins} if self.syntax_of(source) is ICU else stand_ins

    def syntax_of(self, text: str) -> Syntax | None:
        return super().syntax_of(text) or (UNITY_PLURALS if UNITY_PLURALS.choices(text) else None)

    def scan(self, text: str) -> list[Token]:
        """Outside a choice, a bar or a closing brace is text."""
        tokens: list[Token] = []
        depth = 0
        for token in super().scan(text):
            if depth or token.rule not in (_NEXT_BRANCH, _END):
                tokens.append(token)
                depth += (token.rule is _CHOICE) - (token.rule is _END)
        return tokens
