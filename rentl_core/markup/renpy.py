"""Ren'Py's text tags and interpolation. Dialogue and strings differ only in what `%` means."""

import re
from collections.abc import Mapping

from rentl_core.markup.base import Markup, Role, Rule, Token
from rentl_core.markup.tokens import bracketed, pair_up, prose

_PAIRED = "b|i|u|s|plain|a|alpha|color|cps|font|k|outlinecolor|size|alt|noalt|art|rt|shader|"
_CONVERSION = r"[-+0#]?[0-9]*(?:\.[0-9]+)?"
_TAGS = (
    Rule(r"\{(?P<reading>a?rt)\}[^{}\[]*+\{/(?P=reading)\}|\{#[^{}]*+\}", Role.DROPPABLE),
    Rule(r"\{rb\}|【(?=[^【】｜|]++[｜|][^【】｜|{\[]*+】)", Role.OPEN, optional=True),
    Rule(r"\{/rb\}|[｜|](?<=(?<!【)【[^【】｜|]+.)[^【】｜|{\[]*+】", Role.CLOSE, optional=True),
    Rule(r"\{(?:w|p|nw|fast|done|clear)(?:=[^{}]*+)?\}", Role.TIMING),
    Rule(r"\{/[^{}]*+\}", Role.CLOSE),
    Rule(rf"\{{(?!\}})(?:{_PAIRED})(?:=[^{{}}]*+)?\}}", Role.OPEN),
    Rule(r"\{[^{}]++\}", Role.VALUE),
    Rule(rf"(?!\[\]){bracketed()}", Role.VALUE),
    Rule(rf"%\(\w+\){_CONVERSION}[A-Za-z]", Role.VALUE),
)
_FORMATTED = re.compile(rf"%%|%\(\w+\)|(?<![0-9])%{_CONVERSION}[A-Za-z]")


class RenpyMarkup(Markup):
    """Dialogue, which the engine passes through Python's `%`."""

    rules = _TAGS
    escapes = {"[": "[[", "{": "{{", "%": "%%", "【": "【【"}

    def escapes_for(self, source: str) -> Mapping[str, str]:
        escapes = {"[": "[[", "{": "{{"}
        if self._doubles_percent(source):
            escapes["%"] = "%%"
        if "【【" in source:  # Older engines would show both.
            escapes["【"] = "【【"
        return escapes

    def _doubles_percent(self, source: str) -> bool:
        # A source with a bare one runs only where the game has turned that formatting off.
        return "%" not in source or "%" not in prose(source, self.scan(source))

    def scan(self, text: str) -> list[Token]:
        """A game's own tag is half of a pair where the text also closes it."""
        tokens = super().scan(text)
        return tokens and pair_up(tokens, self._pair_names)

    def pair_name(self, token: str) -> str:
        if token.startswith("{"):
            return "{" + token.strip("{/}").partition("=")[0]
        return "ruby" if token[0] in "【｜|" else token


class RenpyStringMarkup(RenpyMarkup):
    """Interface strings, names and choices, where `%` is special only if the source uses it so."""

    rules = (
        Rule(r"\{\}", Role.ARGUMENT),
        *_TAGS,
        Rule(rf"%(?<![0-9]%){_CONVERSION}[sdrif]", Role.ARGUMENT, doubtful=True),
        Rule(r"%(?<![0-9]%)[-#]?[A-Za-z]", Role.VALUE, doubtful=True),
    )

    def faults(self, source: str, target: str) -> list[str]:
        """A string with `{}`, such as the save screen's, goes through `str.format`, which any other brace upsets."""
        faults = super().faults(source, target)
        if not faults and "{}" in source and any(target.count(brace) > source.count(brace) for brace in "{}"):
            return ["Use no braces besides those of the source."]
        return faults

    def _doubles_percent(self, source: str) -> bool:
        return _FORMATTED.search(source) is not None
