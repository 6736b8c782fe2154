"""As much of Ren'Py's grammar as it takes to find text: statements, strings, and say statements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rentl_core.files.errors import BadFile

_STRING = "|".join(rf"{q}{q}{q}(?:[^\\]|\\.)*?{q}{q}{q}|{q}(?:[^{q}\\]++|\\.)*+{q}" for q in "\"'`")
_PART = re.compile(rf"(?P<string>{_STRING})|#[^\r\n]*|\\\r?\n|[][(){{}}\n\"'`]|\Z", re.DOTALL)
_NOT_SAY = re.compile(
    r"\$|(?:voice|play|queue|stop|nvl|show|scene|hide|if|elif|else|while|window|with|pause|call|jump|return|python)\b"
)
_SPEAKER = re.compile(r"(?P<who>[^\W\d][\w.]*+(?:\(.*\)|\[.*\][\w.]*+)?)?[\w\s@-]*+", re.DOTALL)
_TAIL = re.compile(r"\s*(?:$|\(|(?:with|id|nointeract)\b)")
_SAY_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{1,4})|(.))", re.DOTALL)
_SAY_ESCAPES = {"{": "{{", "[": "[[", "%": "%%", "n": "\n"}
_PYTHON_ESCAPE = re.compile(r"\\(?:(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(\r?\n|.))")
_PYTHON_ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\"", strict=True)) | {"\n": "", "\r\n": ""}
# Some engines collapse any whitespace in dialogue, a no-break space included, unless it is spelt as a number.
_UNSAFE = re.compile(r'[\\"\x00-\x1f\x7f\ud800-\udfff\ufeff]|[^\S ]')
_SPELLINGS = {"\\": "\\\\", '"': '\\"', "\n": "\\n"}


class Quoted(NamedTuple):
    start: int
    end: int
    body: str
    """Between the quotes, with its escapes."""
    depth: int
    """How many brackets are open around it."""
    raw: bool

    @property
    def as_dialogue(self) -> str:
        if self.raw:
            return self.body
        return _SAY_ESCAPE.sub(
            lambda match: chr(int(match[1], 16)) if match[1] else _SAY_ESCAPES.get(match[2], match[2]),
            re.sub(r"[ \r\n]{2,}|\n", " ", self.body),
        )

    @property
    def as_python(self) -> str:
        if self.raw:
            return self.body
        return _PYTHON_ESCAPE.sub(
            lambda match: chr(int(match[1][1:], 16)) if match[1] else _PYTHON_ESCAPES.get(match[2], match[0]), self.body
        )


class Statement(NamedTuple):
    """A logical line. It is a comment if `code` starts with `#`."""

    row: int
    indent: int
    start: int
    code: str
    strings: list[Quoted]

    @property
    def end(self) -> int:
        return self.start + len(self.code)

    @property
    def is_comment(self) -> bool:
        return self.code.startswith("#")


class Say(NamedTuple):
    who: str | None
    """An expression, such as `e`."""
    name: str | None
    """The speaker, where a string gives it."""
    what: Quoted
    tail: str


def statements(text: str, file: str) -> Iterator[Statement]:
    start, row, depth = 0, 1, 0
    comment: int | None = None
    strings: list[Quoted] = []
    for match in _PART.finditer(text):
        part = match[0]
        if match["string"]:
            strings.append(_quoted(text, match, depth))
        elif part in ('"', "'", "`") or (depth and not part):
            what = "string" if part else "bracket"
            raise BadFile(file, f"A {what} is never closed.", "Mend that statement; Ren'Py refuses it too.", row)
        elif part in ("(", "[", "{"):
            depth += 1
        elif part in (")", "]", "}"):
            depth = max(0, depth - 1)
        elif part.startswith("#") and not depth:
            comment = match.start()
        elif part in ("\n", "") and not depth:
            whole = text[start : match.start()]
            indent = len(whole) - len(whole.lstrip())
            if code := (text[start:comment].strip() if comment is not None else "") or whole.strip():
                yield Statement(row, indent, start + indent, code, strings)
            start, row, comment, strings = match.end(), row + whole.count("\n") + 1, None, []


def _quoted(text: str, match: re.Match[str], depth: int) -> Quoted:
    start, part = match.start(), match[0]
    quotes = 3 if len(part) >= 6 and part[:3] == part[0] * 3 else 1
    before = text[max(0, start - 2) : start].rjust(2)
    prefix = before[1] if before[1] in "ru" and not (before[0].isalnum() or before[0] == "_") else ""
    return Quoted(start - len(prefix), match.end(), part[quotes:-quotes], depth, prefix == "r")


def say_in(statement: Statement) -> Say | None:
    outer = [string for string in statement.strings if not string.depth]
    if not outer or _NOT_SAY.match(statement.code):
        return None
    named = len(outer) > 1 and outer[0].start == statement.start
    what = outer[named]
    head = statement.code[outer[0].end - statement.start if named else 0 : what.start - statement.start]
    tail = statement.code[what.end - statement.start :]
    speaker = _SPEAKER.fullmatch(head)
    if not speaker or not _TAIL.match(tail):
        return None
    return Say(None, outer[0].as_python, what, tail) if named else Say(speaker["who"], None, what, tail)


def quote(text: str, *, dialogue: bool) -> str:
    body = _UNSAFE.sub(lambda match: _SPELLINGS.get(match[0]) or f"\\u{ord(match[0]):04x}", text)
    return '"' + (re.sub("(?<= ) ", r"\\ ", body) if dialogue else body) + '"'
