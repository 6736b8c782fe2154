"""Markup of an unknown engine: what looks like a tag in any common one, and does not look like prose."""

import re
from collections.abc import Mapping

from rentl_core.markup.base import Role, Rule, Token
from rentl_core.markup.branching import BranchingMarkup
from rentl_core.markup.tokens import bracketed, pair_up

BRACKETED_TEXT = "bracketed_text"
"""The trait of a line in which one word in brackets, such as `[laughs]`, is text."""

# "100%sure" is prose, but "%1%2" is two values.
_PERCENT = r"%(?<!(?<!%)[0-9]%)"
_CONVERSION = r"[-+0#]?[0-9]*(?:\.[0-9]+)?(?:ll?|z)?[sdifuxXgr@]"
_QUOTED = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_NAME = r"[A-Za-z_][A-Za-z0-9_.:-]*+"
_ANGLE_VALUE = rf"(?:{_QUOTED}|[^\s<>]++)"
_SQUARE_VALUE = rf"(?:{_QUOTED}|[^\s\[\]]++)"
_FIELD = r"(?:[A-Za-z0-9_][\w.]*+(?:\[[^\[\]{}\n]*+\][\w.]*+)*+)"
_CODE = rf"(?:{_QUOTED}|[^\[\]\n]|{bracketed()})*+\]"
# Godot's Dialogue Manager, whose lines also travel in PO files. "[do it now]" and "[if only]" are prose.
_DIALOGUE_MANAGER = (
    Rule(rf"\[(?:el)?if (?={_CODE}(?s:.){{0,2000}}?\[/if\]){_CODE}", Role.ARGUMENT),
    Rule(r"\[(?:else|/if)\](?<=\[if (?s:.){1,2000})", Role.ARGUMENT),
    Rule(
        rf"\[(?:(?:do!?|set|if) (?=[^\[\]\n]{{0,200}}?(?:\w[(\[]|\w[._]\w|[=<>]))|\$>>? |wait=|#(?=[A-Za-z])){_CODE}",
        Role.VALUE,
    ),
    Rule(r"\{\{(?=[^{}\n]{0,200}?(?:\w[(\[]|\w[._]\w| [-+*/%] |\w, ))(?:[^{}\n]|\{[^{}\n]*+\})++\}\}", Role.VALUE),
    Rule(r"\[\[(?=[^\[\]\n|]*+\|[^\[\]\n]*+\]\])", Role.OPEN),
    Rule(r"\]\](?<=\[\[[^\[\]\n|]*\|[^\[\]\n]*\]\])", Role.CLOSE),
)
_NUMBERED = re.compile(r"%[0-9]\$")
_COUNT = re.compile(r"%.*[diu]|%L?n|\W+(?i:n|num|number|count|amount)\b.*")
_BRACKETED_WORD = re.compile(r"\[[A-Za-z]{2,}\]")
_HELD_ARGUMENT = re.compile(rf"%{_CONVERSION}|\{{\}}")


class GenericMarkup(BranchingMarkup):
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
        *_DIALOGUE_MANAGER,
        Rule(r"\{ *+\w++ *+, *+(?:number|date|time|spellout|ordinal|duration) *+(?:,[^{}\n]*+)?\}", Role.VALUE),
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
        return {**super().escapes_for(source), **({"%": "%%"} if "%%" in source else {})}

    def scan(self, text: str) -> list[Token]:
        """`{b}` and `{name}` look alike, so a tag counts as opening only where the text also closes it."""
        tokens = super().scan(text)
        tokens = tokens and pair_up(tokens, self._pair_names)
        if BRACKETED_TEXT in self.traits:
            return [token for token in tokens if not (token.rule.doubtful and _BRACKETED_WORD.fullmatch(token.text))]
        return tokens

    def keeps_order(self, token: Token) -> bool:
        is_tag = token.required and token.text[0] in "[<{"
        return token.role is Role.ARGUMENT or (is_tag and _HELD_ARGUMENT.search(token.text) is not None)

    def without_count(self, text: str) -> str:
        """Arguments that go by position can only be left out from the end."""
        tokens = self.scan(text)
        arguments = [token for token in tokens if self.keeps_order(token)]
        numbered = sorted((token for token in tokens if _NUMBERED.match(token.text)), key=lambda token: token.text)
        values = [token for token in tokens if token.role is Role.VALUE and token.text[0] in "%{"]
        candidates = arguments[-1:] or numbered[-1:] or values
        is_alone = len(values) + len(arguments) == 1
        count = next((token for token in candidates if is_alone or _COUNT.fullmatch(token.text)), None)
        return text[: count.start] + text[count.end :] if count else text

    def pair_name(self, token: str) -> str:
        if token in ("[[", "]]"):
            return "variants"
        return token[0] + ("color" if token.startswith("<#") else super().pair_name(token))
