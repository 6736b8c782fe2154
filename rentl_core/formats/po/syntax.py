"""The entries of a PO file, each with the places of its parts, so that a writer can leave all else alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from rentl_core.files.errors import BadFile
from rentl_core.files.splicing import splice

Span = tuple[int, int]
Key = tuple[str | None, str] | tuple[str | None, str, str]

DEFAULT_DOMAIN = "messages"

_ROW = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")
# gettext joins such rows anywhere. A comment that ends in a Windows folder is not meant to swallow the next row.
_CONTINUATION = re.compile(r"""^[ \t]*#.*\\\r?\n(?=[#"\r\n]|msg)|(\\\r?\n)""", re.MULTILINE)
_STRING = r'"((?:[^"\\]++|\\.)*+)"'
_PART = re.compile(rf"\s*(?:(domain|msgctxt|msgid_plural|msgid|msgstr)(?:\s*\[\s*([0-9]{{1,3}})\s*\])?|{_STRING}|#.*)")
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9A-Fa-f]{1,2})+)|\\(.)")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\\": "\\", '"': '"'}
_QUOTING = str.maketrans({character: f"\\{letter}" for letter, character in _LETTERS.items()})
_FOLLOWS = {"msgctxt": ("",), "msgid": ("", "msgctxt"), "msgid_plural": ("msgid",)}
_MEND = "Mend the entry; `msgfmt --check` shows such faults too."


@dataclass(frozen=True, slots=True)
class Comment:
    mark: str
    """What follows the `#`: one of `.:,|~`, or nothing for a translator's comment."""
    text: str
    span: Span
    """With its line end."""


@dataclass(slots=True)
class Entry:
    comments: list[Comment]
    row: int
    start: int
    """Of its first keyword."""
    domain: str = DEFAULT_DOMAIN
    context: str | None = None
    msgid: str = ""
    plural: str | None = None
    msgstrs: list[str] = field(default_factory=list[str])
    msgstr_start: int = 0
    end: int = 0

    @property
    def key(self) -> Key:
        return (self.context, self.msgid) if self.domain == DEFAULT_DOMAIN else (self.context, self.msgid, self.domain)

    @property
    def flags(self) -> list[str]:
        return [flag for text in self.commented(",") for flag in text.replace(",", " ").split()]

    def commented(self, mark: str) -> list[str]:
        return [comment.text for comment in self.comments if comment.mark == mark]


def quote(keyword: str, text: str, newline: str) -> str:
    rows = [f'"{row.translate(_QUOTING)}"' for row in re.findall(r"[^\n]*\n|[^\n]+", text)]
    return f"{keyword} " + newline.join(rows if len(rows) == 1 else ['""', *rows])


class Parser:
    def __init__(self, text: str, name: str, encoding: str) -> None:
        self._name, self._encoding = name, encoding
        has_any = "\\\n" in text or "\\\r" in text
        cuts = [found.span(1) for found in _CONTINUATION.finditer(text) if found[1]] if has_any else []
        self._text = splice(text, ((*cut, "") for cut in cuts))
        self._cut_before = [0, *accumulate(end - start for start, end in cuts)]
        self._cuts = [start - removed for (start, _), removed in zip(cuts, self._cut_before, strict=False)]
        self._row = 0
        self.obsolete: list[Span] = []
        self.domain = DEFAULT_DOMAIN
        """The one that is open at the place being read."""

    def entries(self) -> Iterator[Entry]:
        entry: Entry | None = None
        last = ""
        for keyword, index, strings, comments, span, row in self._fields():
            start, end = self._in_file(span)
            if entry is None or (entry.msgstrs and keyword != "msgstr"):
                if entry:
                    yield entry
                entry, last = Entry(comments, row, start, self.domain), ""
                if keyword == "domain" and strings:
                    entry, self.domain = None, "".join(strings)
                    continue
            self._check_order(entry, last, keyword, index, row)
            if not strings:
                raise self._fault(f"{keyword} is not followed by a string in double quotes.", row)
            text = "".join(strings)
            if keyword == "msgstr":
                entry.msgstr_start = entry.msgstr_start or start
                entry.msgstrs.append(text)
            else:
                setattr(entry, {"msgctxt": "context", "msgid": "msgid", "msgid_plural": "plural"}[keyword], text)
            entry.end, last = end, keyword
        if entry:
            if not entry.msgstrs:
                raise self._fault("The last entry has no msgstr: the file may be cut off.", entry.row)
            yield entry

    def _in_file(self, span: Span) -> Span:
        """From places in the text with its rows joined."""
        if not self._cuts:
            return span
        start, end = (place + self._cut_before[bisect_left(self._cuts, place)] for place in span)
        return start, end

    def _check_order(self, entry: Entry, last: str, keyword: str, index: str | None, row: int) -> None:
        if keyword != "msgstr":
            fits = index is None and last in _FOLLOWS.get(keyword, ())
        elif entry.plural is None:
            fits = index is None and last == "msgid"
        else:
            fits = index is not None and int(index) == len(entry.msgstrs)
        if not fits:
            place = f"after {last}" if last else "first in an entry"
            raise self._fault(f"{keyword}{f'[{index}]' if index else ''} cannot come {place} here.", row)

    def _fields(self) -> Iterator[tuple[str, str | None, list[str], list[Comment], Span, int]]:
        """Each keyword with its index, its strings, the comments before it, its span and its row."""
        keyword, index, start, end, first_row = "", None, 0, 0, 0
        strings: list[str] = []
        before: list[Comment] = []
        upcoming: list[Comment] = []
        for part in self._parts(upcoming):
            if part[1]:
                if keyword:
                    yield keyword, index, strings, before, (start, end), first_row
                keyword, index, start, first_row = part[1], part[2], part.start(1), self._row
                strings, before = [], upcoming.copy()
                upcoming.clear()
            elif not keyword:
                raise self._fault("A string comes before any msgid.", self._row)
            else:
                strings.append(_ESCAPE.sub(self._unescape, part[3]))
                end = part.end()
                upcoming.clear()
        if keyword:
            yield keyword, index, strings, before, (start, end), first_row

    def _parts(self, comments: list[Comment]) -> Iterator[re.Match[str]]:
        """Keywords and strings. Comments go into `comments`, unless they belong to an obsolete entry."""
        for number, row in enumerate(_ROW.finditer(self._text), 1):
            self._row = number + bisect_left(self._cuts, row.start())
            span = self._in_file(row.span())
            content = row[1].strip()
            if content.startswith("#~"):
                self.obsolete.append((comments[0].span[0] if comments else span[0], span[1]))
                comments.clear()
            elif content.startswith("#"):
                mark = content[1:2] if content[1:2] in ".:,|" else ""
                comments.append(Comment(mark, content[1 + len(mark) :].strip(), span))
            elif content:
                position, end = row.start(), row.start() + len(row[1].rstrip())
                while position < end:
                    part = _PART.match(self._text, position, end)
                    if part is None:
                        cause = 'A quote may be missing, or one inside the text may not be written as \\".'
                        raise self._fault(f"{content[:40]!r} is not PO syntax. {cause}", self._row)
                    if part[1] or part[3] is not None:
                        yield part
                    position = part.end()

    def _unescape(self, escape: re.Match[str]) -> str:
        if escape[2]:
            return _LETTERS.get(escape[2], escape[2] if escape[2] in "'?" else escape[0])
        try:
            codes = [int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in escape[1].split("\\")[1:]]
            return bytes(codes).decode("utf-8" if self._encoding.startswith("utf") else self._encoding)
        except ValueError as error:
            raise self._fault(f"{escape[0][:40]} is not valid {self._encoding}.", self._row) from error

    def _fault(self, message: str, row: int) -> BadFile:
        return BadFile(self._name, message, _MEND, row)
