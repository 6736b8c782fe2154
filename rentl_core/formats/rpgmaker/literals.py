"""Quoted strings in JavaScript and in Ruby: where they are, what they say, and how to write one."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar

from rentl_core.formats.json_spans import literal

_STRING = r"""(?P<quote>["'`])(?P<body>(?:\\[\s\S]|(?!(?P=quote))[^\\])*+)(?P<end>(?P=quote))?"""
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}
_ESCAPE = re.compile(r"\\(?:u\{([0-9A-Fa-f]{1,5})\}|u([0-9A-Fa-f]{4})|x([0-9A-Fa-f]{2})|(.))", re.DOTALL)


class ScriptLanguage(ABC):
    comment_or_string: ClassVar[re.Pattern[str]]

    def strings(self, script: str) -> list[re.Match[str]]:
        """Each has the groups `quote`, `body` and, unless the script ends inside it, `end`."""
        return [match for match in self.comment_or_string.finditer(script) if match["quote"]]

    @abstractmethod
    def shows(self, row: str, string: str) -> bool:
        """Whether players see this string, which in Latin letters may be too short to read as prose."""

    @abstractmethod
    def text_of(self, string: re.Match[str]) -> str: ...

    @abstractmethod
    def holds_code(self, string: re.Match[str]) -> bool: ...

    @abstractmethod
    def body_for(self, text: str, quote: str) -> str: ...


class _JavaScript(ScriptLanguage):
    comment_or_string = re.compile(rf"//.*|/\*.*?(?:\*/|$)|{_STRING}")

    def shows(self, row: str, string: str) -> bool:
        return "$gameMessage.add" in row

    def text_of(self, string: re.Match[str]) -> str:
        return _unescaped(string["body"], _CONTROLS)

    def holds_code(self, string: re.Match[str]) -> bool:
        return string["quote"] == "`" and "${" in string["body"]

    def body_for(self, text: str, quote: str) -> str:
        body = literal(text)[1:-1].replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        if quote == '"':
            return body
        body = body.replace('\\"', '"').replace(quote, "\\" + quote)
        return body.replace("${", "\\${") if quote == "`" else body


class _Ruby(ScriptLanguage):
    # `$'` is a variable, and a pattern may hold a lone quote.
    comment_or_string = re.compile(rf"""#.*|\$["'`]|(?:[(,~!]|when) ?/(?:\\.|[^/\\\n])++/|{_STRING}""")

    def shows(self, row: str, string: str) -> bool:
        """XP's menus are strings in its scripts, such as "New Game"."""
        is_label = re.fullmatch(r"[A-Z][a-z]+(?: [A-Za-z]+)*[.!?:]?", string) is not None
        return "$game_message.add" in row or (is_label and not re.search(r"Cache\.|RPG::|Win32API|Font\.|font\.", row))

    def text_of(self, string: re.Match[str]) -> str:
        if string["quote"] == "'":
            return re.sub(r"\\([\\'])", r"\1", string["body"])
        return _unescaped(string["body"], _CONTROLS | {"e": "\x1b", "s": " ", "a": "\a"})

    def holds_code(self, string: re.Match[str]) -> bool:
        """Bytes given by their number count too: they need not be text."""
        is_evaluated = string["quote"] == '"' and re.search(r"(?<!\\)(?:\\\\)*(?:#[{$@]|\\[0-7x])", string["body"])
        return string["quote"] == "`" or bool(is_evaluated)

    def body_for(self, text: str, quote: str) -> str:
        if quote == "'":
            return re.sub(r"[\\']", r"\\\g<0>", text)
        body = re.sub(r'[\\"]|#(?=[{$@])', r"\\\g<0>", text)
        return body.translate({ord(character): f"\\{letter}" for letter, character in _CONTROLS.items()})


JAVASCRIPT, RUBY = _JavaScript(), _Ruby()


def _unescaped(body: str, controls: dict[str, str]) -> str:
    def character(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3]
        return chr(int(digits, 16)) if digits else controls.get(escape[4], escape[4])

    # Two escapes in a row may be the halves of one character.
    return _ESCAPE.sub(character, body).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
