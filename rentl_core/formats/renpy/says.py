"""A say statement in a script's source, as the lines of dialogue that the engine makes of it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import regex

from rentl_core.formats.renpy.outline import Said, say_head, say_tail
from rentl_core.formats.renpy.syntax import Quoted, Say, Statement, say_in, statements

_GROUP = r"(?<group>[(\[{](?:[^()\[\]{}]++|(?&group))*+[)\]}])"
_CLAUSE = regex.compile(
    rf"nointeract\b|id\s+(?<id>\w+)|with\b\s*(?<with>(?:\w+|(?&group))(?:\s*(?:\.\s*\w+|(?&group)))*)|{_GROUP}"
)
_ARGUMENT = regex.compile(rf"(?:[^,()\[\]{{}}]++|{_GROUP})++")
_KEYWORD = re.compile(r"\A(\w+)\s*=(?!=)\s*|\A(\*+)\s*")
_PRIVATE_NAME = re.compile(r"(?<!\w)__(?!\w*__)(?=\w)")
_PRIVATE_IN_TEXT = re.compile(r"(\.|(?<!\[)(?:\[\[)*\[)__(?!\w*__)(?=\w)")


def said_in(statement: Statement, file: str, *, paragraph_end: str | None, in_menu: bool) -> list[Said] | None:
    """None if it is another statement. A monologue gives several lines."""
    if "__" in statement.code:
        statement = _with_private_names(statement, file)
    say = say_in(statement)
    if say is None:
        return None
    head = statement.code[: say.what.start - statement.start]
    who = statement.code[: statement.strings[0].end - statement.start] if say.name is not None else say.who
    lasting, _, temporary = head[len(who or "") :].partition("@")
    head = say_head(who, *(re.sub(r"-\s+", "-", words).split() for words in (lasting, temporary)))
    identifier, tail = _clauses(statement, say, in_menu=in_menu)
    said: list[Said] = []
    for rows_down, string in _paragraphs(statement, say.what, paragraph_end):
        text, collapsed = string.as_dialogue, string._replace(body=re.sub(r"\s+", " ", string.body)).as_dialogue
        in_8_0 = None if string.raw or collapsed == text else collapsed
        said.append(Said(statement.row + rows_down, who, head, text, tail, identifier=identifier, text_in_8_0=in_8_0))
    return said


def _paragraphs(statement: Statement, string: Quoted, paragraph_end: str | None) -> Iterator[tuple[int, Quoted]]:
    is_monologue = statement.code[string.end - statement.start - 3 :].startswith(('"""', "'''", "```"))
    if not is_monologue or string.raw or string.end - string.start < len(string.body) + 6:
        yield 0, string
        return
    body, rows_down = re.sub(r" *\r?\n *", "\n", string.body), 0
    for paragraph in body.split(paragraph_end) if paragraph_end else [body]:
        if paragraph.strip():
            yield rows_down, string._replace(body=paragraph.strip())
        rows_down += (paragraph + (paragraph_end or "")).count("\n")


def _clauses(statement: Statement, say: Say, *, in_menu: bool) -> tuple[str | None, str]:
    """The engine respells what follows the text, and puts it in an order of its own."""
    interact, identifier, transition, arguments = not in_menu, None, None, None
    tail, bare = _tail(statement, say) if say.tail else ("", "")
    for clause in _CLAUSE.finditer(bare):  # pyright: ignore[reportUnknownMemberType]
        if clause["id"]:
            identifier = clause["id"]
        elif clause["with"]:
            transition = tail[clause.start("with") : clause.end()]
        elif clause[0] == "nointeract":
            interact = False
        else:
            found = _ARGUMENT.finditer(bare, clause.start() + 1, clause.end() - 1)  # pyright: ignore[reportUnknownMemberType]
            listed = filter(None, (tail[each.start() : each.end()].lstrip() for each in found))
            arguments = [_KEYWORD.sub(lambda start: start[2] or f"{start[1]}=", each) for each in listed]
    return identifier, say_tail(interact=interact, identifier=identifier, arguments=arguments, transition=transition)


def _tail(statement: Statement, say: Say) -> tuple[str, str]:
    """Without comments, and again with its strings blanked, so that their brackets and commas do not count."""
    tail = bare = ""
    for text, is_string in _pieces(statement, say.what.end):
        kept = (text if is_string else re.sub(r"#.*", "", text)).replace("\r", "")
        tail, bare = tail + kept, bare + ('"' * len(kept) if is_string else kept)
    return tail, bare


def _pieces(statement: Statement, start: int) -> Iterator[tuple[str, bool]]:
    """The code from `start` on, as (text, whether it is a string)."""
    for string in statement.strings:
        if string.start >= start:
            yield statement.code[start - statement.start : string.start - statement.start], False
            yield statement.code[string.start - statement.start : string.end - statement.start], True
            start = string.end
    yield statement.code[start - statement.start :], False


def _with_private_names(statement: Statement, file: str) -> Statement:
    """The engine puts the file's name into `__name`, so a translation file must spell that out."""
    stem = re.sub(r"[^a-zA-Z0-9_]", lambda other: hex(ord(other[0])), PurePosixPath(file).stem.replace(" ", "_"))
    code = ""
    for text, is_string in _pieces(statement, statement.start):
        if not is_string:
            code += _PRIVATE_NAME.sub(f"_m1_{stem}__", text)
        else:
            code += _PRIVATE_IN_TEXT.sub(rf"\g<1>_m1_{stem}__", text) if "[__" in text else text
    return next(statements(code, file))._replace(row=statement.row)
