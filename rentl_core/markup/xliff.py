"""XLIFF's inline elements. They stand in a line as they do in the file; the text around them is not escaped."""

import re

from rentl_core.files.splicing import splice
from rentl_core.markup.base import Role, Rule
from rentl_core.markup.generic import GenericMarkup

_PREFIX = r"(?:[\w.-]++:)?"
_ATTRIBUTE = r"""\s++[\w.:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+')"""
_ATTRIBUTES = rf"(?:{_ATTRIBUTE})*+\s*+"
_LOCKED = rf"""(?=(?:{_ATTRIBUTE})*?\s++(?:mtype\s*=\s*["']protected|translate\s*=\s*["']no))"""
_NAME = re.compile(r"</?(?:[\w.-]+:)?(\w+)")
_APPLES_ARGUMENT = re.compile(r"%(?:@|ll[du])")
_PAIRS = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}


def _empty(names: str) -> str:
    return f"<{_PREFIX}(?:{names}){_ATTRIBUTES}/>"


def _whole(name: str, condition: str = "") -> str:
    start, end = f"<{_PREFIX}{name}", rf"</{_PREFIX}{name}\s*>"
    inner = rf"(?P<in_{name}>(?:{start}{_ATTRIBUTES}>(?&in_{name}){end}|(?!{end})(?s:.))*+)"
    return f"{start}{condition}{_ATTRIBUTES}>{inner}{end}"


class XliffMarkup(GenericMarkup):
    rules = (
        Rule("|".join((_whole("ph"), _whole("it"), _whole("mrk", _LOCKED))), Role.VALUE),
        Rule("|".join((_whole("bpt"), _empty("bpt|bx|sc|sm"), f"<{_PREFIX}(?:g|pc|mrk){_ATTRIBUTES}>")), Role.OPEN),
        Rule("|".join((_whole("ept"), _empty("ept|ex|ec|em"), rf"</{_PREFIX}(?:g|pc|mrk)\s*>")), Role.CLOSE),
        Rule(_empty(r"x|ph|it|cp|g|pc|mrk"), Role.VALUE),
        *GenericMarkup.rules,
    )

    def numbered(self, text: str) -> str:
        """An inline element is written as the source has it, so an argument inside one cannot get a number."""
        tokens = [token for token in self.scan(text) if self.keeps_order(token)]
        if not tokens or any(token.text[0] != "%" for token in tokens):
            return text
        return splice(text, ((*token[:2], f"%{n}${token.text[1:]}") for n, token in enumerate(tokens, 1)))

    def may_number(self, source: str) -> bool:
        """XLIFF does not name the engine. Apple's is known by its arguments, and takes numbers."""
        return _APPLES_ARGUMENT.search(source) is not None and "$" not in source

    def pair_name(self, token: str) -> str:
        if name := _NAME.match(token):
            return _PAIRS.get(name[1], name[1].lower())
        return super().pair_name(token)
