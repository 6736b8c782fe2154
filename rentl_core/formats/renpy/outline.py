"""What a script holds for a translator, in order. Its source and its compiled file give the same outline."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rentl_core.formats.renpy.syntax import Statement, statements


class Label(NamedTuple):
    name: str


class Said(NamedTuple):
    """A line of dialogue, spelt as the engine spells it in a translation file."""

    row: int
    who: str | None
    head: str
    """All before the text: the speaker and the attributes, and a space."""
    text: str
    tail: str
    lead: tuple[str, ...] = ()
    """The statements before it that are translated with it, such as `voice`."""
    identifier: str | None = None
    """Where the script states it, as a compiled one always does."""
    remark: str | None = None
    text_in_8_0: str | None = None
    """Where it differs, since that engine takes a no-break or full-width space for a plain one."""


class Choice(NamedTuple):
    row: int
    text: str
    remark: str | None = None
    is_caption: bool = False


class BranchEnd(NamedTuple):
    """Of the last choice that is still open."""


class Jump(NamedTuple):
    label: str


class Code(NamedTuple):
    """Python, a screen's statement, or any other that may hold strings."""

    statement: Statement
    language: str | None = None
    """Set within `translate LANGUAGE python` or `style`."""


class Translated(NamedTuple):
    language: str
    line_id: str
    text: str | None
    """None where the translator has taken the line out."""


Part = Label | Said | Choice | BranchEnd | Jump | Code | Translated


def code_in(text: str, row: int, language: str | None = None) -> Iterator[Code]:
    for statement in statements(text, ""):
        if not statement.is_comment:
            yield Code(statement._replace(row=row + statement.row - 1), language)


def style_font(style: str, font: str, row: int, language: str | None) -> Iterator[Code]:
    """A style statement's font, as the Python that would set it."""
    return code_in(f"style.{style}.font = {font}", row, language)


def say_head(who: str | None, attributes: Iterable[str], temporary: Iterable[str]) -> str:
    words = [*filter(None, [who]), *attributes]
    if passing := list(temporary):
        words += ["@", *passing]
    return "".join(f"{word} " for word in words)


def say_tail(*, interact: bool, identifier: str | None, arguments: list[str] | None, transition: str | None) -> str:
    clauses = [
        None if interact else "nointeract",
        identifier and f"id {identifier}",
        None if arguments is None else f"({', '.join(arguments)})",
        transition and f"with {transition}",
    ]
    return "".join(f" {clause}" for clause in clauses if clause)
