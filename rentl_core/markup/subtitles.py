"""The tags of subtitles. In all three kinds, words in brackets are text."""

from rentl_core.markup.base import Markup, Role, Rule, Token
from rentl_core.markup.tokens import pair_up

_OVERRIDE = r"\{[^{}\n]*+\}"


class SrtMarkup(Markup):
    """SRT has no escapes, so an answer that adds a tag is refused."""

    rules = (
        Rule(r"</[A-Za-z]++ *+>", Role.CLOSE),
        Rule(r"<[A-Za-z][^<>\n]*+>", Role.VALUE),
        Rule(rf"(?=\{{(?:\\|[A-Za-z]:|/?[biu]\}})){_OVERRIDE}", Role.VALUE),
    )

    def scan(self, text: str) -> list[Token]:
        tokens = super().scan(text)
        return tokens and pair_up(tokens, self._pair_names)


class VttMarkup(SrtMarkup):
    escapes = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
    other_literals = {"&nbsp;": "\xa0"}
    rules = (
        Rule(r"<rt>[^<>]*+</rt>|&(?:[a-z]{2,8}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});", Role.DROPPABLE),
        Rule(r"<ruby>", Role.OPEN, optional=True),
        Rule(r"</ruby>", Role.CLOSE, optional=True),
        Rule(r"<[0-9:]++\.[0-9]{3}>", Role.TIMING),
        *SrtMarkup.rules[:2],
    )


class AssMarkup(Markup):
    """Players disagree on escapes, so a brace or backslash that is added becomes a full-width one."""

    escapes = {"{": "｛", "}": "｝", "\\": "＼"}
    line_break = "\\N"
    rules = (
        Rule(r"\\[Nn]", Role.BREAK),
        Rule(r"\\h", Role.DROPPABLE),
        # A drawing is no text. Other overrides hold until the next one, so their order matters.
        Rule(rf"(?=\{{[^{{}}\n]*?\\p[1-9]){_OVERRIDE}[^{{}}]*+", Role.ARGUMENT),
        Rule(_OVERRIDE, Role.ARGUMENT),
    )
