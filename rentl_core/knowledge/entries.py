"""A glossary or a cast as entries with named fields, whichever tool wrote the file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import PurePath

import langcodes

from rentl_core.errors import some_of
from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.files.tables import Matcher, Table, by_synonyms, find_table, fold, open_grids
from rentl_core.knowledge.other_tools import Item, read_dictionary, read_json, read_toml, read_xml
from rentl_schemas.lines import Problem

SOURCE_HEADERS = (
    *("source", "src", "source term", "source text", "original", "org", "searchStr", "原文"),
    *("source name", "SRC_Name", "JP_Name", "original_name", "原名"),
)
TARGET_HEADERS = (
    *("target", "dst", "target term", "target text", "translated", "rep", "replaceStr", "訳語", "訳", "译文"),
    *("target name", "DST_Name", "CN_Name", "translated_name", "译名"),
)
NOTE_HEADERS = ("notes", "info", "comment", "comments", "description", "explanation", "definition", "備考", "备注")

_SEPARATOR = re.compile(r"(?<!\\)[|｜]")
YES = frozenset(
    {"yes", "y", "true", "1", "1.0", "x", "✓", "✔", "○", "はい", "是", "wahr", "vrai", "verdadero", "истина"}
)
NO = frozenset({"", "no", "n", "false", "0", "0.0", "-", "いいえ", "否", "falsch", "faux", "falso", "ложь"})


class BadEntry(Exception):
    """Its text gives the cause and the next step."""


@dataclass(frozen=True)
class Entry:
    file: str
    row: int | None
    cells: Mapping[str, str]
    """By field, such as `note`, or `note:de` for the column of one language."""

    def text(self, field: str, language: str = "") -> str:
        return self.cells.get(f"{field}:{language}", "").strip() or self.cells.get(field, "").strip()

    def values(self, field: str, language: str = "") -> tuple[str, ...]:
        parts = (part.strip().replace("\\|", "|") for part in _SEPARATOR.split(self.text(field, language)))
        return tuple(dict.fromkeys(filter(None, parts)))

    def flag(self, field: str) -> bool:
        word = self.text(field).casefold()
        if word not in YES | NO:
            raise BadEntry(f"{field} is {self.text(field)!r}. Write yes or no.")
        return word in YES

    def translations(self, language: str, languages: Sequence[str]) -> tuple[str, ...]:
        """`languages` are those that the file serves."""
        if len(languages) > 1 and self.text("translation"):
            raise BadFile(
                self.file,
                f"The translations could be for any of {', '.join(languages)}.",
                "Name the column for its language, or put {language} in the file's path.",
                self.row,
            )
        return self.values("translation", language)

    def problem(self, message: str) -> Problem:
        return Problem(file=self.file, row=self.row, message=message)

    def place_for(self, other: "Entry") -> str:
        """Where this entry is, as told in a message about `other`."""
        line = f"line {self.row}" if self.row else "an earlier entry"
        return line if self.file == other.file else f"{self.file}, {line},"


@dataclass(frozen=True)
class Layout:
    """The fields of one kind of file, with their synonyms. The first field is the entry's source text."""

    fields: Mapping[str, Sequence[str]]
    source_language: str
    languages: Sequence[str]
    per_language: Sequence[str] = ()
    """Fields that may also have a column for each language, such as `note de`."""

    @property
    def key(self) -> str:
        return next(iter(self.fields))

    @cached_property
    def columns(self) -> dict[str, Sequence[str]]:
        columns = dict(self.fields)
        columns[self.key] = [*columns[self.key], *_labelled(("", "term", "name", "source"), self.source_language)]
        for language in self.languages:
            columns[f"translation:{language}"] = _labelled(("", "translation", "name", "target", "term"), language)
            columns |= {f"{field}:{language}": _labelled((field,), language) for field in self.per_language}
        return columns

    @cached_property
    def match(self) -> Matcher:
        return by_synonyms(self.columns, {})


@dataclass(frozen=True)
class Entries:
    entries: list[Entry]
    problems: list[Problem]
    unread: list[str]
    """The columns that hold something and have no meaning to rentl."""


def read_entries(data: bytes, name: str, layout: Layout) -> Entries:
    """Bad rows are handed back. `BadFile` is raised where the file as a whole cannot be understood."""
    found = _read(data, name, layout)
    fields = {field.partition(":")[0] for entry in found.entries for field in entry.cells}
    if found.unread and fields.isdisjoint(("translation", "do_not_translate")):
        raise BadFile(
            name,
            f"No column holds translations, and these were not understood: {some_of(found.unread)}.",
            f"Name one {' or '.join(layout.languages)}; it may be empty. Characters belong in knowledge.characters.",
        )
    return found


def _read(data: bytes, name: str, layout: Layout) -> Entries:
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xml", ".tbx"):
        return _from_items(read_xml(data, name, layout.source_language, layout.languages), name, layout)
    readers = {".json": read_json, ".toml": read_toml, ".txt": read_dictionary}
    if suffix in readers:
        text = decode(data, name, language=(layout.source_language, *layout.languages)).text
        if suffix != ".txt" or not _starts_with_header(text, layout):
            return _from_items(readers[suffix](text, name), name, layout)
    grids = open_grids(
        data, name, encoding=None, language=(layout.source_language, *layout.languages), delimiter=None, sheet=None
    )
    return from_table(find_table(grids, name, layout.match, [layout.key]), name, layout)


def from_table(table: Table, name: str, layout: Layout) -> Entries:
    comments = {row.number for row in table.grid.rows() if row.cells and is_comment(row.cells[0])}
    rows = [row for row in table.rows if row.number not in comments]
    entries = [Entry(name, row.number, {field: row.cells[at] for field, at in table.fields.items()}) for row in rows]
    unread = list(dict.fromkeys(header for row in rows for header, cell in row.extra.items() if cell.strip()))
    problems = [problem for problem in table.problems if problem.row not in comments]
    return Entries(entries, problems + _misspelt(unread, table.fields, name, table.header_number, layout), unread)


def is_blank(data: bytes) -> bool:
    """Nothing but spacing and a byte order mark."""
    return not data.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")


def is_comment(cell: str) -> bool:
    """Also the fence around a table that was pasted from a chat."""
    return cell.lstrip().startswith(("# ", "//", "```")) or cell.strip() == "#"


def _from_items(items: Iterable[Item | Problem], name: str, layout: Layout) -> Entries:
    entries: list[Entry] = []
    problems: list[Problem] = []
    unread: dict[str, None] = {}
    match = cache(layout.match)
    for item in items:
        if isinstance(item, Problem):
            problems.append(item)
            continue
        keys, cells = tuple(item.cells), list(item.cells.values())
        fields = match(keys)
        entries.append(Entry(name, item.row, {field: cells[at] for field, at in fields.items()}))
        unread |= {key: None for at, key in enumerate(keys) if cells[at] and at not in fields.values()}
    return Entries(entries, problems + _misspelt(list(unread), (), name, None, layout), list(unread))


def _misspelt(unread: list[str], present: Iterable[str], name: str, row: int | None, layout: Layout) -> list[Problem]:
    """Other columns are the user's own, but one that nearly has a meaning would be dropped without a word."""
    absent = {fold(field): field for field in layout.fields.keys() - set(present)}
    return [
        Problem(file=name, row=row, message=f"The column {header!r} is not known. Did you mean {absent[near]!r}?")
        for header in unread
        for near in get_close_matches(fold(header), absent, n=1, cutoff=0.87)
        if near not in fold(header)
    ]


def _starts_with_header(text: str, layout: Layout) -> bool:
    first = next((line for line in text.splitlines() if line.strip() and not is_comment(line)), "")
    fields = layout.match(re.split("[\t,;]", first))
    return layout.key in fields and len(fields) > 1


def _labelled(labels: Sequence[str], code: str) -> list[str]:
    language = langcodes.Language.get(code)
    base = langcodes.Language.make(language=language.language)
    names = [code, language.display_name(), language.autonym(), f"{base}-{language.maximize().territory}"]
    names += [str(base), base.display_name(), f"{base.display_name()} {code}", *(["jp"] if code == "ja" else [])]
    return [spelt for name in names for label in labels for spelt in (f"{label} {name}".strip(), f"{name} {label}")]
