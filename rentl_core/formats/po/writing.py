"""Puts translations into a PO file, so that msgfmt accepts it and all else stays as it was."""

import codecs
import re
from collections.abc import Iterator, Mapping

from rentl_core.files.decoding import can_encode
from rentl_core.files.splicing import splice
from rentl_core.formats.po.easyrpg import is_easyrpg, laid_out
from rentl_core.formats.po.messages import Edition, Form, Message
from rentl_core.formats.po.syntax import Entry, quote
from rentl_core.markup.base import markup_for
from rentl_core.markup.gettext import dialect_for, placeholder_fault
from rentl_schemas.lines import Problem

Change = tuple[int, int, str]

_NEWLINE = re.compile(r"\r\n?|\n")
# gettext ends a string at the first, and separates a context with the second.
_RESERVED = re.compile("[\0\4]")


class Writer:
    def __init__(self, edition: Edition, locale: str, output_encoding: str | None, problems: list[Problem]) -> None:
        self._edition, self._locale, self._problems = edition, locale, problems
        self._file = edition.file
        # Another language's code page is of no use to this one.
        self._new_encoding = output_encoding or (None if edition.is_own else "utf-8")
        self._encoding = self._new_encoding or self._file.decoded.encoding
        first_break = _NEWLINE.search(self._file.decoded.text)
        self._newline = first_break[0] if first_break else "\n"
        self._wrote_plurals = False
        self._domain = self._file.last_domain

    def write(self, translations: Mapping[str, str]) -> bytes:
        text = self._file.decoded.text
        changes: list[Change] = []
        additions: list[str] = []
        for message in self._edition.messages():
            msgstrs = self._msgstrs(message, translations)
            if message.file is self._file:
                changes += self._changes(message, msgstrs)
            elif msgstrs:
                additions += self._addition(message, msgstrs)
        if additions:
            changes.append((len(text), len(text), self._newline * (text[-1:] not in "\r\n") + "".join(additions)))
        if self._edition.is_foreign:
            changes += [(start, end, "") for start, end in self._file.obsolete]
        if changes or self._new_encoding:
            changes = [*self._header_changes(), *changes]
        return self._file.decoded.encode(splice(text, changes), self._new_encoding)

    def _msgstrs(self, message: Message, translations: Mapping[str, str]) -> list[str] | None:
        """None if there is nothing new to write."""
        new = [self._checked(message, form, translations.get(form.line_id)) for form in message.forms]
        if not any(new):
            return None
        self._wrote_plurals |= message.entry.plural is not None
        # An empty form beside filled ones would show as nothing at all.
        return [text or form.existing or form.text for text, form in zip(new, message.forms, strict=True)]

    def _checked(self, message: Message, form: Form, text: str | None) -> str | None:
        if not text or text == form.existing:
            return None
        if is_easyrpg(message.file):
            text = laid_out(text, message.entry, message.file)
        text = _with_edges_of(message.entry.msgid, text)
        if _RESERVED.search(text):
            fault = "It holds a control character that gettext reserves."
        elif not can_encode(text, self._encoding):
            fault = f'It cannot be written in {self._encoding}; set project.formats.output_encoding to "utf-8".'
        elif not (fault := self._placeholder_fault(message, form, text)):
            return text
        complaint = f"The translation of {form.text[:40]!r} was left out. {fault}"
        self._problems.append(Problem(file=message.file.name, row=message.entry.row, message=complaint))
        return None

    def _placeholder_fault(self, message: Message, form: Form, text: str) -> str | None:
        flags, sources = message.entry.flags, [form.text]
        if self._edition.may_spell_out(message, form):
            plural = message.forms[-1].text
            sources += plural, markup_for(dialect_for(flags)).without_count(plural)
        faults = [placeholder_fault(source, text, flags) for source in sources]
        return faults[0] if all(faults) else None

    def _changes(self, message: Message, msgstrs: list[str] | None) -> Iterator[Change]:
        entry = message.entry
        if msgstrs is None and self._edition.is_own:
            return
        if self._edition.is_foreign:
            yield from ((*comment.span, "") for comment in entry.comments if not comment.mark)
        yield from self._settled(entry)
        yield entry.msgstr_start, entry.end, self._quoted(entry, msgstrs or [""] * len(message.forms))

    def _settled(self, entry: Entry) -> Iterator[Change]:
        """msgfmt leaves fuzzy entries out, so the flag goes, and with it the earlier source text."""
        for comment in entry.comments if "fuzzy" in entry.flags else ():
            if comment.mark == "|":
                yield *comment.span, ""
            elif comment.mark == ",":
                flags = [flag.strip() for flag in comment.text.split(",") if flag.strip() not in ("", "fuzzy")]
                yield *comment.span, f"#, {', '.join(flags)}{self._newline}" if flags else ""

    def _quoted(self, entry: Entry, msgstrs: list[str]) -> str:
        if entry.plural is None:
            return quote("msgstr", msgstrs[0], self._newline)
        return self._newline.join(quote(f"msgstr[{form}]", text, self._newline) for form, text in enumerate(msgstrs))

    def _addition(self, message: Message, msgstrs: list[str]) -> Iterator[str]:
        entry = message.entry
        start = entry.comments[0].span[0] if entry.comments else entry.start
        changes = [(begin - start, end - start, new) for begin, end, new in self._settled(entry)]
        head = _NEWLINE.sub(self._newline, splice(message.file.decoded.text[start : entry.msgstr_start], changes))
        if can_encode(head, self._encoding):
            if entry.domain != self._domain:
                self._domain = entry.domain
                yield self._newline + quote("domain", entry.domain, self._newline) + self._newline
            yield self._newline + head + self._quoted(entry, msgstrs) + self._newline
        else:
            complaint = (
                f'The entry cannot be written in {self._encoding}; set project.formats.output_encoding to "utf-8".'
            )
            self._problems.append(Problem(file=message.file.name, row=entry.row, message=complaint))

    def _header_changes(self) -> Iterator[Change]:
        wanted = self._wanted_fields()
        for header in (self._file.headers or [None]) if wanted else ():
            rows = [row for row in header.msgstrs[0].split("\n") if row] if header else []
            by_name = {row.partition(":")[0].strip().lower(): row for row in rows}
            by_name |= {name.lower(): f"{name}: {value}" for name, value in wanted.items()}
            msgstr = quote("msgstr", "".join(f"{row}\n" for row in by_name.values()), self._newline)
            if header is None:
                yield 0, 0, self._newline.join(['msgid ""', msgstr, "", ""])
            else:
                yield from self._settled(header)
                yield header.msgstr_start, header.end, msgstr

    def _wanted_fields(self) -> dict[str, str]:
        fields, is_new = self._file.fields, not self._edition.is_own
        wanted: dict[str, str] = {}
        if is_new:
            wanted = {"Last-Translator": "", "Language-Team": "", "Language": self._locale, "MIME-Version": "1.0"}
        charset = fields.get("content-type", "").partition("charset=")[2].upper()
        if self._new_encoding or charset in ("", "CHARSET", "ASCII", "US-ASCII"):
            wanted["Content-Type"] = f"text/plain; charset={_charset_name(self._encoding)}"
            wanted["Content-Transfer-Encoding"] = "8bit"
        if is_new or (self._wrote_plurals and self._file.plural_rule is None):
            wanted["Plural-Forms"] = self._edition.rule.header
        return {name: value for name, value in wanted.items() if fields.get(name.lower()) != value}


def _with_edges_of(msgid: str, text: str) -> str:
    """msgfmt wants a newline at an edge of both or of neither."""
    if not msgid.startswith("\n"):
        text = text.lstrip("\n")
    if not msgid.endswith("\n"):
        text = text.rstrip("\n")
    if text and msgid.startswith("\n") and not text.startswith("\n"):
        text = f"\n{text}"
    return f"{text}\n" if text and msgid.endswith("\n") and not text.endswith("\n") else text


def _charset_name(encoding: str) -> str:
    return (
        codecs.lookup(encoding).name.removesuffix("-sig").replace("iso8859", "iso-8859").replace("euc_", "euc-").upper()
    )
