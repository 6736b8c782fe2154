"""Markup of an unknown engine: what looks like a tag in any common one, and does not look like prose."""

import re
from collections.abc import Mapping

from rentl_core.markup.base import Markup, Role, Rule, Token
from rentl_core.markup.tokens import bracketed, pair_up

# "100%sure" is prose, but "%1%2" is two values.
_PERCENT = r"%(?<!(?<!%)[0-9]%)"
_CONVERSION = r"[-+0#]?[0-9]*(?:\.[0-9]+)?(?:ll?|z)?[sdifuxXgr@]"
_QUOTED = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_NAME = r"[A-Za-z_][A-Za-z0-9_.:-]*+"
_ANGLE_VALUE = rf"(?:{_QUOTED}|[^\s<>]++)"
_SQUARE_VALUE = rf"(?:{_QUOTED}|[^\s\[\]]++)"
_FIELD = r"(?:[A-Za-z0-9_][\w.]*+(?:\[[^\[\]{}\n]*+\][\w.]*+)*+)"
_HELD_ARGUMENT = re.compile(rf"%{_CONVERSION}|\{{\}}")


class GenericMarkup(Markup):
    """Nothing is escaped unless the source shows how, so markup that a model invents is refused."""

    other_literals = {"%%": "%"}
    rules = (
        Rule(r"\{rt\}[^{}]*+\{/rt\}|<rt>[^<>]*+</rt>|<rp>[^<>]*+</rp>|\[ruby [^\[\]\n]*+\]", Role.DROPPABLE),
        Rule(r"《(?<=\p{Han}《)[\p{Hiragana}ー]++》", Role.DROPPABLE),
        Rule(r"\{rb\}|<(?:ruby|rb)>|<r(?:uby)?=[^<>\n]*+>", Role.OPEN, optional=True),
        Rule(r"\{/rb\}|</(?:ruby|rb|r)>", Role.CLOSE, optional=True),
        Rule(r"\{(?:w|p|nw)(?:=[0-9.]+)?\}|\[[lp]\]|\\[.|!^]", Role.TIMING),
        Rule(r"<(?i:br) ?/?>|\[r\]|(?:\\r)?\\n(?!\[[0-9\\])", Role.BREAK),
        Rule(r"\\[Cc]\[0\]", Role.CLOSE),
        Rule(r"\\[Cc]\[[0-9]+\]", Role.OPEN),
        Rule(rf"\\[A-Za-z]+{bracketed()}|\\[\\{{}}<>$Gt]", Role.VALUE),
        Rule(rf"\{{/{_NAME}\}}|</{_NAME}>|\[/{_NAME}\]", Role.CLOSE),
        Rule(r"\$\{[^{}\n]++\}|\{\{ ?[\w.]++ ?\}\}|\{[$#][^{}\n]++\}", Role.VALUE),
        Rule(r"\{(?::[^{}\s]*+)?\}", Role.ARGUMENT),
        Rule(rf"\{{{_FIELD}(?:[=:!][^{{}}\n]*+|,-?[0-9]+(?::[^{{}}\n]*+)?)?\}}", Role.VALUE),
        Rule(rf"<{_NAME}(?:={_ANGLE_VALUE})?(?: +{_NAME} ?= ?{_ANGLE_VALUE})*+ ?/?>|<#[0-9A-Fa-f]{{3,8}}>", Role.VALUE),
        Rule(
            rf"\[{_NAME}(?:={_SQUARE_VALUE}|(?= +{_NAME} ?=))(?: +{_NAME}(?: ?= ?{_SQUARE_VALUE})?)*+ ?\]", Role.VALUE
        ),
        Rule(
            rf"\[[A-Za-z_](?:[A-Za-z0-9_]|\.(?=\w)|{bracketed()})*+(?:[!:][\w.!<>^,]++)?\]", Role.VALUE, doubtful=True
        ),
        Rule(rf"%\(\w+\){_CONVERSION}|%[0-9]+\${_CONVERSION}|%\{{\w+\}}", Role.VALUE),
        Rule(rf"{_PERCENT}{_CONVERSION}", Role.ARGUMENT, doubtful=True),
        Rule(rf"{_PERCENT}[1-9](?![0-9])", Role.VALUE, doubtful=True),
        Rule(r"&(?:[a-z]{2,8}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});", Role.DROPPABLE),
    )

    def escapes_for(self, source: str) -> Mapping[str, str]:
        return {"%": "%%"} if "%%" in source else {}

    def scan(self, text: str) -> list[Token]:
        """`{b}` and `{name}` look alike, so a tag counts as opening only where the text also closes it."""
        tokens = super().scan(text)
        return tokens and pair_up(tokens, self._pair_names)

    def keeps_order(self, token: Token) -> bool:
        is_tag = token.required and token.text[0] in "[<{"
        return token.role is Role.ARGUMENT or (is_tag and _HELD_ARGUMENT.search(token.text) is not None)

    def pair_name(self, token: str) -> str:
        return token[0] + ("color" if token.startswith("<#") else super().pair_name(token))
