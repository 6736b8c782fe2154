"""Where the two engines' parsers differ: what starts a command, and how text is kept from being read as one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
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
_COULD_BE_MARKUP = re.compile(r"\\[^\[\\]?|\[")
NO_BREAK_SPACE = "\u00a0"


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

        def as_text(found: re.Match[str]) -> str:
            return found[0] if found[0] in known else self.literal(found[0][0]) + found[0][1:]

        parts: list[str] = []
        for piece in pieces(translation, markup.scan(translation)):
            if isinstance(piece, str):
                parts.append(_COULD_BE_MARKUP.sub(as_text, piece))
            elif piece.role is Role.DROPPABLE:
                parts.append(piece.text if keeps_ruby else "")
            elif piece.text in known or piece.role is Role.BREAK:
                parts.append(piece.text)
            elif piece.role is Role.LITERAL:
                parts.append(self.literal(markup.plain(piece.text)))
            else:
                parts.append(_COULD_BE_MARKUP.sub(as_text, piece.text))
        # A full-width bracket gets a partner of its own kind.
        paired = re.sub(r"(［[^\[\]［］]*)(?<!\\)\]", r"\1］", "".join(parts)) if "［" not in source else "".join(parts)
        return re.sub(r"\r\n?|\n", "[r]", paired)

    def literal(self, character: str) -> str:
        """How to write a character that could be read as markup."""
        return markup_for(self.name).escapes.get(character, character)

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

    def __init__(self, *, has_escapes: bool) -> None:
        self._has_escapes = has_escapes

    def literal(self, character: str) -> str:
        """An older parser shows the backslash of an escape. Full-width characters are safe in every version."""
        return "\\" + character if self._has_escapes else full_width(character, "[]\\;*@#_/")

    def in_row(self, prose: str, *, starts_row: bool) -> str:
        if starts_row and prose[:1].isspace():
            return "_" + prose
        is_command = starts_row and prose.startswith((";", "*", "@", "#", "_", "/*"))
        return self.literal(prose[0]) + prose[1:] if is_command else prose

    def unquote(self, spelling: str) -> str:
        return (spelling[1:-1] if _quote_of(spelling, "\"'`") else spelling).replace("&nbsp;", " ")

    def quote(self, value: str, spelling: str) -> str:
        value = not_evaluated(as_html(one_row(value), spelling, "<\\[]"))
        own = _quote_of(spelling, "\"'`") or '"'
        quote = next((quote for quote in (own, '"', "'") if quote not in value), own)
        # Up to version 5.14 the parser takes every space out of a value. A source that has some shows a later one.
        if " " not in spelling:
            value = value.replace(" ", "&nbsp;" if "&nbsp;" in spelling else NO_BREAK_SPACE)
        return quote + full_width(value, quote) + quote


def as_html(text: str, source: str, unsafe: str) -> str:
    """Tyrano puts names and attributes into the page as HTML. Only what the source has may stay as it is."""
    parts = re.split(r"(<[^<>]*>|<(?![A-Za-z/!?])|\\.|\[[^\[\]]*\])", text)
    if re.sub(r"[^\[\]]", "", text) == re.sub(r"[^\[\]]", "", source):
        unsafe = unsafe.replace("[]", "")
    return "".join(
        part if index % 2 and part in source else full_width(part, unsafe) for index, part in enumerate(parts)
    )


def _quote_of(spelling: str, quotes: str) -> str | None:
    return spelling[0] if len(spelling) > 1 and spelling[0] == spelling[-1] and spelling[0] in quotes else None
