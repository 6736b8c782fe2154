"""The outline of an `.rpyc` file, of Ren'Py 7 or 8."""

import re
import struct
from collections.abc import Iterator
from typing import Any, cast

from rentl_core.files.errors import BadFile
from rentl_core.formats.renpy.outline import (
    BranchEnd,
    Choice,
    Jump,
    Label,
    Part,
    Said,
    Translated,
    code_in,
    say_head,
    say_tail,
    style_font,
)
from rentl_core.formats.renpy.pickles import Inert, Unreadable, inflate, unpickle
from rentl_core.formats.renpy.units import string_id

_MAGIC = b"RENPY RPC2"
_SLOT = struct.Struct("<3I")
_SLOT_WITH_IDENTIFIERS = 2
_SHOWS_TEXT = {"Text": "text", "_textbutton": "textbutton", "_label": "label"}


def statements_of(data: bytes) -> bytes:
    """The pickle. Raises `Unreadable`."""
    if not data.startswith(_MAGIC):
        raise Unreadable("it is not a compiled script of Ren'Py 7 or 8; its maker may have scrambled it")
    table = data[len(_MAGIC) : len(_MAGIC) + 3 * _SLOT.size].ljust(3 * _SLOT.size, b"\0")
    for slot, start, length in _SLOT.iter_unpack(table):
        if slot == _SLOT_WITH_IDENTIFIERS:
            return inflate(data[start : start + length])
    raise Unreadable("it lacks the part that names its lines")


def outline_of(pickled: bytes) -> list[Part]:
    """Raises `Unreadable`."""
    script = unpickle(pickled)
    try:
        return list(_Walk().block(script[1]))
    except RecursionError:
        raise Unreadable("its blocks are nested too deeply") from None
    except (AttributeError, BadFile, IndexError, KeyError, TypeError, ValueError):
        raise Unreadable("its statements are not as Ren'Py 7 or 8 writes them") from None


class _Walk:
    def __init__(self) -> None:
        self._seen: dict[int, object] = {}
        self._language: str | None = None

    def block(self, nodes: Any) -> Iterator[Part]:
        for node in self._new(nodes):
            row = int(node.get("linenumber", 0))
            if node.kind in ("Translate", "TranslateSay"):
                yield from _dialogue(node, row)
            elif node.kind == "TranslateString":
                yield Translated(str(node.get("language")), string_id(_text(node.get("old"))), _text(node.get("new")))
            elif node.kind in ("TranslateBlock", "TranslateEarlyBlock", "TranslatePython"):
                self._language = node.get("language") and _text(node.get("language"))
                yield from self._other(node, row)
                self._language = None
            elif node.kind == "Menu":
                yield from self._menu(node, row)
            elif node.kind == "UserStatement":
                yield from self._custom(node, row)
            elif node.kind == "Screen":
                yield from self._screen([node.get("screen")], row)
            elif not node.kind.startswith("Test"):
                yield from self._other(node, row)

    def _new(self, nodes: Any) -> Iterator[Inert]:
        return (node for node in cast("list[Any]", nodes or []) if isinstance(node, Inert) and self._is_new(node))

    def _is_new(self, value: object) -> bool:
        """A pickle can hold a thing inside itself."""
        is_new = id(value) not in self._seen
        self._seen[id(value)] = value
        return is_new

    def _menu(self, node: Inert, row: int) -> Iterator[Part]:
        for text, _, block in node.get("items", ()):
            if block:
                row = max(row, int(block[0].get("linenumber", 0)) - 1)
            yield Choice(row, _text(text), is_caption=block is None)
            if block is not None:
                yield from self.block(block)
                yield BranchEnd()

    def _custom(self, node: Inert, row: int) -> Iterator[Part]:
        yield from code_in(_text(node.get("line", "")), row)
        parsed = [node.get("code_block"), *(each.get("block") for each in self._new(node.get("subparses")))]
        for block in parsed:
            yield from self.block(block)
        if not any(parsed):
            yield from self._rows(node.get("block"))

    def _rows(self, rows: Any) -> Iterator[Part]:
        """A block that its statement parses itself: file, row, (from 8.4) indent, text, and the block under it."""
        for entry in cast("list[Any]", rows or []):
            if self._is_new(entry):
                fields = entry.arguments if isinstance(entry, Inert) else entry
                yield from code_in(_text(fields[-2]), int(fields[1]))
                yield from self._rows(fields[-1])

    def _other(self, node: Inert, row: int) -> Iterator[Part]:
        code = _text(node.get("code") or "")
        if node.kind == "Label" and not node.get("hide"):
            yield Label(_text(node.get("name") or node.get("_name")))
        elif node.kind in ("Jump", "Call"):
            yield Jump(_text(node.get("target") or node.get("label") or ""))
            code = ", ".join(_arguments(node.get("arguments")) or ())
        elif node.kind in ("Define", "Default"):
            name = f"{_text(node.get('store', 'store'))}.{_text(node.get('varname'))}".removeprefix("store.")
            code = f"define {name} = {code}"
        elif node.kind == "Show":
            code = " ".join(["show", *map(_text, node.get("imspec")[0])])
        for name, value in node.get("properties", {}).items():
            yield from code_in(f"{_text(name)} {_text(value)}", row, self._language)
            if name == "font":
                yield from style_font(_text(node.get("style_name")), _text(value), row, self._language)
        for each in (code, *self._expressions([node.get("atl"), node.get("imspec", ())[1:]])):
            yield from code_in(each, row, self._language)
        yield from self.block(node.get("block"))
        for _, block in node.get("entries", ()):
            yield from self.block(block)

    def _expressions(self, value: object) -> Iterator[str]:
        """Those with a string in them, anywhere within a picture's description."""
        if not self._is_new(value):
            return
        if isinstance(value, Inert) and value.kind == "PyExpr":
            yield from (text for text in [_text(value)] if '"' in text or "'" in text)
        elif isinstance(value, Inert):
            yield from self._expressions(value.state)
        elif isinstance(value, list | tuple | dict):
            held = cast("Any", value)
            for each in held.values() if isinstance(value, dict) else held:
                yield from self._expressions(each)

    def _screen(self, nodes: Any, row: int) -> Iterator[Part]:
        for node in self._new(nodes):
            row = int(node.get("location", ("", row))[1])
            code = node.get("code") if node.kind == "SLPython" else node.get("expression")
            words = [_SHOWS_TEXT.get(getattr(node.get("displayable"), "__name__", ""), "")]
            words += map(_text, node.get("positional", ()))
            if node.kind == "SLUse":
                words = [f"use {_text(node.get('target'))}({', '.join(_arguments(node.get('args')) or ())})"]
            words += [f"{_text(name)} {_text(value)}" for name, value in node.get("keyword", ()) if value]
            yield from code_in(_text(code) if code else " ".join(words), row)
            blocks = [block for _, block in node.get("entries", ())]
            yield from self._screen([*node.get("children", ()), node.get("block"), *blocks], row)


def _dialogue(node: Inert, row: int) -> Iterator[Part]:
    block: list[Inert] = [node] if node.kind == "TranslateSay" else node.get("block", [])
    says = [each for each in block if each.kind in ("Say", "TranslateSay")]
    identifier = _text(node.get("identifier"))
    if re.search(r"\s", identifier):
        raise ValueError
    if language := node.get("language"):
        texts = [_text(say.get("what", "")) for say in says]
        yield Translated(_text(language), identifier, "\n".join(texts) if texts else None)
    elif says:
        say = says[-1]
        who = say.get("who") and _text(say.get("who"))
        is_stated = say.get("explicit_identifier") if say is node else say.get("identifier")
        yield Said(
            row=int(say.get("linenumber", row)),
            who=who or None,
            head=say_head(who, *(map(_text, say.get(name) or ()) for name in ("attributes", "temporary_attributes"))),
            text=_text(say.get("what", "")),
            tail=say_tail(
                interact=say.get("interact", True),
                identifier=identifier if is_stated else None,
                arguments=_arguments(say.get("arguments")),
                transition=say.get("with_") and _text(say.get("with_")),
            ),
            lead=tuple(_text(each.get("line")) for each in block if each.kind == "UserStatement"),
            identifier=identifier,
        )


def _arguments(info: Inert | None) -> list[str] | None:
    if info is None:
        return None
    stars = dict.fromkeys(_members(info.get("starred_indexes")), "*")
    stars |= dict.fromkeys(_members(info.get("doublestarred_indexes")), "**")
    listed = [
        stars.get(index, f"{_text(name)}=" if name else "") + _text(value)
        for index, (name, value) in enumerate(info.get("arguments", ()))
    ]
    older = (("*", info.get("extrapos")), ("**", info.get("extrakw")))  # Before 7.5 and 8.0.
    return listed + [star + _text(value) for star, value in older if value]


def _members(numbers: Any) -> Any:
    return (numbers.arguments or [()])[0] if isinstance(numbers, Inert) else numbers or ()


def _text(value: Any) -> str:
    """Of a string, an expression or a block of Python."""
    if isinstance(value, Inert) and value.kind == "PyCode":
        value = value.state[1]
    if isinstance(value, Inert):
        value = value.arguments[0]
    if not isinstance(value, str):
        raise TypeError
    return value
