"""XLIFF's inline elements. They stand in a line as they do in the file; the text around them is not escaped."""

import re

from rentl_core.markup.base import Role, Rule
from rentl_core.markup.generic import GenericMarkup
from rentl_core.markup.gettext import RenumberingMarkup

_PREFIX = r"(?:[\w.-]++:)?"
_ATTRIBUTE = r"""\s++[\w.:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+')"""
_ATTRIBUTES = rf"(?:{_ATTRIBUTE})*+\s*+"
_LOCKED = rf"""(?=(?:{_ATTRIBUTE})*?\s++(?:mtype\s*=\s*["']protected|translate\s*=\s*["']no))"""
_NAME = re.compile(r"</?(?:[\w.-]+:)?(\w+)")
_PAIRS = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}


def _empty(names: str) -> str:
    return f"<{_PREFIX}(?:{names}){_ATTRIBUTES}/>"


def _whole(name: str, condition: str = "") -> str:
    start, end = f"<{_PREFIX}{name}", rf"</{_PREFIX}{name}\s*>"
    inner = rf"(?P<in_{name}>(?:{start}{_ATTRIBUTES}>(?&in_{name}){end}|(?!{end})(?s:.))*+)"
    return f"{start}{condition}{_ATTRIBUTES}>{inner}{end}"


class XliffMarkup(RenumberingMarkup):
    rules = (
        Rule("|".join((_whole("ph"), _whole("it"), _whole("mrk", _LOCKED))), Role.VALUE),
        Rule("|".join((_whole("bpt"), _empty("bpt|bx|sc|sm"), f"<{_PREFIX}(?:g|pc|mrk){_ATTRIBUTES}>")), Role.OPEN),
        Rule("|".join((_whole("ept"), _empty("ept|ex|ec|em"), rf"</{_PREFIX}(?:g|pc|mrk)\s*>")), Role.CLOSE),
        Rule(_empty(r"x|ph|it|cp|g|pc|mrk"), Role.VALUE),
        *GenericMarkup.rules,
    )

    def pair_name(self, token: str) -> str:
        if name := _NAME.match(token):
            return _PAIRS.get(name[1], name[1].lower())
        return super().pair_name(token)
