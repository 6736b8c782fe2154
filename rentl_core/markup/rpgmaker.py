"""The control codes of RPG Maker, and those of its common plugins."""

import re
from collections.abc import Mapping

from rentl_core.markup.base import Markup, Masked, Role, Rule, markup_for

_INDEX = r"\[(?:[^\[\]\n]++|\[(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+\])*+\]"
_CONDITION = r"\((?:[^()\n]++|\([^()\n]*+\))*+\)"
_READS_GAME = r"[^\n]{0,300}?(?:(?<![\w\\])[sv]\[|\$(?:game|data)[A-Z])"
_CONVERSION = r"[-+0]?[0-9]*(?:\.[0-9]+)?[sdf]"
_BARE_CODE = re.compile(r"\\(?![Gg]$)[A-Za-z]+")


class RpgMakerMarkup(Markup):
    escapes = {"\\": "\\\\"}
    rules = (
        Rule(r"\\[.|!^]", Role.TIMING),
        Rule(r"<(?i:br|line break)>", Role.BREAK),
        Rule(r"\\[Cc]\[0\]|\\\}", Role.CLOSE),
        Rule(r"\\[Cc]\[[0-9]+\]|\\\{", Role.OPEN),
        # A name box's name is text, so only its brackets are codes.
        Rule(r"\\[Nn][1-5CRcr]?<|>(?<=\\[Nn][1-5CRcr]?<[^<>\n]{0,80}>)", Role.ARGUMENT),
        # The engine puts the currency in before it reads other codes, so letters may follow it.
        Rule(rf"\\[A-Za-z]++(?:{_INDEX}|<[^<>\n]*+>)|\\[Gg]|\\[A-Za-z]++|\\[$<>]", Role.VALUE),
        Rule(r"</?(?i:wordwrap|left|center|right|b|i)>|<[A-Za-z][A-Za-z ]*+:[^<>\n]*+>", Role.VALUE),
        # Plugins find a choice's condition anywhere, even at the end of a word.
        Rule(rf"(?:if|en)(?=\([^()\n]*?(?:[sv]\[|\$game|\\[Vv]\[|true|false)){_CONDITION}", Role.VALUE),
        Rule(rf"<<(?={_READS_GAME}|(?:true|false|[, ])++>>)[^\n]{{0,300}}>>", Role.VALUE),
        Rule(r"%[1-9]", Role.VALUE),
    )

    def pair_name(self, token: str) -> str:
        return "size" if token[-1] in "{}" else "colour"

    def restore(self, answer: str, masked: Masked) -> str:
        """A code's name is the whole run of letters after its backslash, so a word must not touch it."""
        for mask, code in masked.legend.items():
            if _BARE_CODE.fullmatch(code):
                answer = re.sub(f"{mask}(?=[A-Za-z])", f"{mask} ", answer)
        return super().restore(answer, masked)


class VocabMarkup(RpgMakerMarkup):
    """The messages of VX and VX Ace, which go through Ruby's `sprintf` if they have a placeholder."""

    escapes = {**RpgMakerMarkup.escapes, "%": "%%"}
    rules = (
        Rule(rf"%[1-9]\${_CONVERSION}", Role.VALUE),
        Rule(f"%{_CONVERSION}", Role.ARGUMENT),
        *RpgMakerMarkup.rules,
    )

    def escapes_for(self, source: str) -> Mapping[str, str]:
        return self.escapes if re.search(rf"%(?:[1-9]\$)?{_CONVERSION}", source) else RpgMakerMarkup.escapes

    def numbered(self, text: str) -> str:
        return markup_for("gettext_printf").numbered(text)
