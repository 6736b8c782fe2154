"""The placeholders of i18next, vue-i18n and browser extensions, beside ICU's."""

import re

from rentl_core.markup.base import Masked, Role, Rule
from rentl_core.markup.generic import GenericMarkup


class I18nextMarkup(GenericMarkup):
    rules = (
        Rule(r"\{\{(?:[^{}\n]|\{[^{}\n]*+\})++\}\}", Role.VALUE),
        Rule(r"\$t\((?:[^()\n]|\([^()\n]*+\))++\)|\$\w++\$|@(?:\.\w+)?:(?:\w+(?:\.\w+)*+|\([\w.]+\))", Role.VALUE),
        Rule(r"<[0-9]{1,2} ?/>", Role.VALUE),
        Rule(r"<[0-9]{1,2}>", Role.OPEN),
        Rule(r"</[0-9]{1,2}>", Role.CLOSE),
        *GenericMarkup.rules,
    )

    def pair_name(self, token: str) -> str:
        return number if (number := token.strip("</>")).isdigit() else super().pair_name(token)

    def restore(self, answer: str, masked: Masked) -> str:
        """`{name}` may be read by ICU, to which the apostrophe of `l'{name}` starts a quotation."""
        for mask, markup in masked.legend.items():
            if re.match(r"\{\w", markup) and f"'{mask}" not in masked.text:
                answer = answer.replace(f"'{mask}", f"’{mask}")
        return super().restore(answer, masked)
