"""The tags of KiriKiri's KAG."""

import re

from rentl_core.markup.base import Markup, Masked, Role, Rule

# A quote counts only where a value starts, and a backtick escapes the next character.
TAG = r"""\[(?!\[)(?:=\s*+"(?:`.|[^"`\r\n])*+"|=\s*+'(?:`.|[^'`\r\n])*+'|[^\]\r\n])++\]"""
_RUBY = re.compile(r"\[ruby\s[^\[\]\r\n]*+\]", re.IGNORECASE)


def tag_rules(tag: str) -> tuple[Rule, ...]:
    def named(names: str, role: Role) -> Rule:
        return Rule(rf"(?=\[ *(?i:{names})[\s\]]){tag}", role)

    return (
        named("ruby", Role.DROPPABLE),
        named("r", Role.BREAK),
        named("l|p|lr|cm|er|ct|wait", Role.TIMING),
        named("font|nowait|indent", Role.OPEN),
        named("resetfont|endnowait|endindent", Role.CLOSE),
        Rule(tag, Role.VALUE),
    )


class KagMarkup(Markup):
    """A newline that a model adds stays one here, and the format writes it as `[r]`."""

    escapes = {"[": "[["}
    # KAG itself has no \n, but some games' message layers add it.
    rules = (*tag_rules(TAG), Rule(r"\\n", Role.BREAK))

    def pair_name(self, token: str) -> str:
        return super().pair_name(token).removeprefix("reset").removeprefix("end")

    def mask(self, source: str) -> Masked:
        """A reading belongs to one source character, and its mask would cut a word in two, so models never see it."""
        return super().mask(_RUBY.sub("", source))
