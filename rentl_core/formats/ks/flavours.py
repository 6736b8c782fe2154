"""Where the two engines' parsers differ: what starts a command, and how text is kept from being read as one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar, Literal

from rentl_core.formats.walking import one_row
from rentl_core.markup import kag, tyrano
from rentl_core.markup.base import Role, markup_for
from rentl_core.markup.tokens import pieces

_TYRANO_SIGNS = re.compile(
    r"^[ \t]*#|^/\*\s*$|[\[@](?:chara_(?:new|show|mod|hide|config|ptext)|glink|mtext|_?tb_\w+|showmenubutton)\b",
    re.MULTILINE,
)
_KAG_SIGNS = re.compile(r"^(?:\*[^|\r\n]*\||[@\[]?【)|\]\\\r?$", re.MULTILINE)
_SCRIPT = re.compile(r"[\[@]iscript.*?(?:endscript|\Z)", re.DOTALL)
_NO_BREAK_SPACE = "\u00a0"


def recognise(texts: Iterable[str]) -> Literal["kag", "tyrano"]:
    """One answer for the whole game, since a short file may show no sign of either."""
    lead = 0
    for text in texts:
        scenario = _SCRIPT.sub("", text)
        lead += len(_TYRANO_SIGNS.findall(scenario)) * 4 - len(_KAG_SIGNS.findall(scenario))
    return "tyrano" if lead > 0 else "kag"


def full_width(text: str, characters: str) -> str:
    """Look-alikes, for places where the engine has no escape."""
    return text.translate({ord(character): ord(character) + 0xFEE0 for character in characters})


def not_evaluated(value: str) -> str:
    """A value that starts with & is an expression, and one that starts with % is a macro's argument."""
    value = value.strip(" \t")
    return full_width(value[:1], "&%") + value[1:]


class Flavour(ABC):
    name: ClassVar[str]
    """Also the name of its markup dialect."""
    tag_or_text: ClassVar[re.Pattern[str]]
    attribute: ClassVar[re.Pattern[str]]
    trimmed: ClassVar[str | None]
    """What the engine strips from the start of a row. None is all white space."""

    def prose(self, translation: str, source: str, *, keeps_ruby: bool) -> str:
        """For one row. Tags are the source's; any other bracket becomes text."""
        markup = markup_for(self.name)
        known = {token.text for token in markup.scan(source)}
        # A source with a backslash that escapes nothing in particular may keep it.
        known.update(re.findall(r"\\[^\[\\]", source))
        parts: list[str] = []
        for piece in pieces(translation, markup.scan(translation)):
            if not isinstance(piece, str) and piece.role is Role.DROPPABLE:
                parts.append(piece.text if keeps_ruby else "")
            elif not isinstance(piece, str) and (piece.text in known or piece.role in (Role.LITERAL, Role.BREAK)):
                parts.append(piece.text)
            else:
                text = piece if isinstance(piece, str) else piece.text
                parts.append(
                    re.sub(
                        r"\\[^\[\\]?|\[",
                        lambda found: found[0] if found[0] in known else _escaped(found[0], markup.escapes),
                        text,
                    )
                )
        return re.sub(r"\r\n?|\n", "[r]", "".join(parts))

    @abstractmethod
    def in_row(self, prose: str, *, starts_row: bool) -> str:
        """Guards the two ends of a row, where some characters are commands."""

    @abstractmethod
    def unquote(self, spelling: str) -> str: ...

    @abstractmethod
    def quote(self, value: str, spelling: str) -> str:
        """An attribute's new value, in the manner of its old spelling."""


class Kag(Flavour):
    name = "kag"
    tag_or_text = re.compile(rf"(?P<tag>{kag.TAG})|(?:\[\[|[^\[])++")
    attribute = re.compile(r"""([^\s=]++)(?:\s*+=\s*+("(?:`.|[^"`])*+"|'(?:`.|[^'`])*+'|\S++))?""")
    trimmed = "\t"

    def in_row(self, prose: str, *, starts_row: bool) -> str:
        # KAG has no escape for these, but it looks only at a row's very first and last character.
        lead = " " if starts_row and prose.lstrip("\t").startswith((";", "*", "@")) else ""
        return lead + prose + (" " if prose.endswith("\\") else "")

    def unquote(self, spelling: str) -> str:
        return re.sub(r"`(.)", r"\1", spelling[1:-1] if _quote_of(spelling, "\"'") else spelling)

    def quote(self, value: str, spelling: str) -> str:
        quote = _quote_of(spelling, "\"'") or '"'
        return quote + re.sub(f"[`{quote}]", r"`\g<0>", not_evaluated(one_row(value))) + quote


class Tyrano(Flavour):
    name = "tyrano"
    tag_or_text = re.compile(rf"(?P<tag>{tyrano.TAG})|(?:\\.?|[^\[\\])++")
    attribute = re.compile(r"""([^\s=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|`[^`]*+`|\S++))?""")
    trimmed = None

    def in_row(self, prose: str, *, starts_row: bool) -> str:
        if starts_row and prose[:1].isspace():
            return "_" + prose
        return "\\" + prose if starts_row and prose.startswith((";", "*", "@", "#", "_", "/*")) else prose

    def unquote(self, spelling: str) -> str:
        return (spelling[1:-1] if _quote_of(spelling, "\"'`") else spelling).replace("&nbsp;", " ")

    def quote(self, value: str, spelling: str) -> str:
        value = not_evaluated(self.as_html(one_row(value), spelling, "<\\[]"))
        own = _quote_of(spelling, "\"'`") or '"'
        quote = next((quote for quote in (own, '"', "'") if quote not in value), own)
        # Up to version 5.14 the parser takes every space out of a value. A source that has some shows a later one.
        if " " not in spelling:
            value = value.replace(" ", "&nbsp;" if "&nbsp;" in spelling else _NO_BREAK_SPACE)
        return quote + full_width(value, quote) + quote

    def as_html(self, text: str, source: str, unsafe: str) -> str:
        """Names and attributes are put into the page as HTML. Only the source's own tags may act as such."""
        return "".join(
            part if index % 2 and part in source else full_width(part, unsafe)
            for index, part in enumerate(re.split(r"(<[^<>]*>|\\.|\[[^\[\]]*\])", text))
        )


def _escaped(text: str, escapes: Mapping[str, str]) -> str:
    return escapes.get(text[0], text[0]) + text[1:]


def _quote_of(spelling: str, quotes: str) -> str | None:
    return spelling[0] if len(spelling) > 1 and spelling[0] == spelling[-1] and spelling[0] in quotes else None
