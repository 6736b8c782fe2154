"""The translation of one of XUnity.AutoTranslator's patterns, which is a replacement text of .NET's."""

from collections.abc import Mapping

from rentl_core.markup.base import Role, Rule
from rentl_core.markup.generic import GenericMarkup


class PatternMarkup(GenericMarkup):
    escapes = {"$": "$$"}
    rules = (Rule(r"\$[0-9]++", Role.VALUE), *GenericMarkup.rules)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        return {**super().escapes_for(source), **self.escapes}
