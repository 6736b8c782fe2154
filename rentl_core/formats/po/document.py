"""One PO or POT file."""

import codecs
import re
from dataclasses import dataclass

from rentl_core.files.decoding import Decoded, decode
from rentl_core.files.errors import BadFile
from rentl_core.formats.base import SourceFile
from rentl_core.formats.po.plurals import PluralRule, stated_rule
from rentl_core.formats.po.syntax import Entry, Key, Parser, Span

_CHARSET = re.compile(rb'^[^#\n]{0,2000}?Content-Type:[^\n]{0,40}?charset=(?:"\s*")?([\w.:-]+)', re.MULTILINE)
_HEADER_BYTES = 65_536


@dataclass(frozen=True)
class PoFile:
    name: str
    decoded: Decoded
    headers: list[Entry]
    """Each domain may have one. The first speaks for the file."""
    fields: dict[str, str]
    """The header's fields, by their names in lower case."""
    plural_rule: PluralRule | None
    entries: dict[Key, Entry]
    obsolete: list[Span]
    last_domain: str

    @property
    def language(self) -> str | None:
        return self.fields.get("language")

    @property
    def size(self) -> int:
        return len(self.entries)

    @property
    def has_translations(self) -> bool:
        return any(text not in ("", e.msgid, e.plural) for e in self.entries.values() for text in e.msgstrs)


def read_po(file: SourceFile, encoding: str | None, language: str) -> PoFile:
    decoded = decode(file.data, file.name, encoding=encoding or _declared_charset(file.data), language=language)
    parser = Parser(decoded.text, file.name, decoded.encoding)
    entries: dict[Key, Entry] = {}
    for entry in parser.entries():
        first = entries.setdefault(entry.key, entry)
        if first is not entry:
            message = f"The entry {entry.msgid[:40]!r} repeats the one at line {first.row}."
            raise BadFile(file.name, message, "Give one a msgctxt, or merge all repeats with `msguniq`.", entry.row)
    headers = [entries.pop(key) for key in [*entries] if key[:2] == (None, "")]
    header = headers[0] if headers else None
    rows = [row.partition(":") for row in header.msgstrs[0].split("\n")] if header else []
    fields = {name.strip().lower(): value.strip() for name, _, value in rows}
    try:
        rule = stated_rule(fields.get("plural-forms", ""))
    except ValueError as error:
        mend = "Correct it, or remove it to get the language's usual rule."
        raise BadFile(file.name, f"Plural-Forms is unsound: {error}.", mend, header.row if header else None) from error
    return PoFile(file.name, decoded, headers, fields, rule, entries, parser.obsolete, parser.domain)


def _declared_charset(data: bytes) -> str | None:
    """None for a template's placeholder, and for ASCII, which UTF-8 extends."""
    found = _CHARSET.search(data, 0, _HEADER_BYTES)
    try:
        name = codecs.lookup(found[1].decode()).name if found else "ascii"
        is_ascii_based = "msgid".encode(name) == b"msgid"
    except (LookupError, UnicodeError):
        return None
    return name if is_ascii_based and name != "ascii" else None
