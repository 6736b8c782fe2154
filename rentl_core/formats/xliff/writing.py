"""Puts translations into an XLIFF file by position, so that every other byte stays."""

import codecs
import re
from collections.abc import Iterator, Mapping

from rentl_core.files.splicing import splice
from rentl_core.formats.xliff.document import Segment, XliffFile
from rentl_core.formats.xliff.inline import Unwritable, as_xml
from rentl_core.formats.xliff.tree import Element, attributes_of, with_attributes
from rentl_schemas.lines import Problem

Change = tuple[int, int, str]

_DECLARATION = re.compile(r"""\s*<\?xml\s+version\s*=\s*["'][^"']*["'](\s+encoding\s*=\s*["'][^"']*["'])?""")
# Other languages' text, besides the targets themselves.
_SUGGESTIONS = frozenset(("alt-trans", "matches", "glossary", "bin-target"))


class Writer:
    """`is_own` says that the file is in `language` already. If not, none of its translations may remain."""

    def __init__(self, file: XliffFile, language: str, problems: list[Problem], *, is_own: bool) -> None:
        self._file, self._language, self._problems, self._is_own = file, language, problems, is_own
        self._text = file.decoded.text
        self._newline = "\r\n" if "\r\n" in self._text else "\n"

    def write(self, translations: Mapping[str, str], output_encoding: str | None) -> bytes:
        """`translations` go by segment key."""
        narrow = self._file.decoded.narrow_encoding(output_encoding)
        changes: list[Change] = []
        for key, segment in self._file.segments.items():
            content = self._content(segment, translations.get(key))
            if content is not None:
                changes += self._filled(segment, within(narrow, content))
            elif not self._is_own:
                changes += self._restated(segment, None)
        if not self._is_own:
            changes += ((indent_start(self._text, old), old.end, "") for old in foreign_parts(self._file.root))
        if changes:
            changes += self._language_changes()
        if output_encoding:
            changes.append(self._declaration(output_encoding))
        return self._file.decoded.encode(splice(self._text, changes), output_encoding)

    def _content(self, segment: Segment, translation: str | None) -> str | None:
        if not translation or (self._is_own and translation == segment.translation):
            return None
        try:
            content = as_xml(
                translation, segment.pieces, f"{segment.source.prefix}cp" if self._file.is_version_2 else None
            )
        except Unwritable as error:
            message = f"The translation of {segment.text[:40]!r} was left out. {error}"
            self._problems.append(Problem(file=self._file.name, row=segment.holder.row, message=message))
            return None
        return re.sub(r"\r?\n", self._newline, content)

    def _filled(self, segment: Segment, content: str) -> Iterator[Change]:
        source, old = segment.source, segment.target if self._is_own else None
        name = f"{(old or source).prefix}target"
        tag = self._start_tag(old).removesuffix(">").removesuffix("/").rstrip() if old else f"<{name}"
        # The source's inline elements may rely on what its tag declares.
        present = attributes_of(tag)
        for attribute, spelt in attributes_of(self._start_tag(source)).items():
            if attribute.startswith(("xmlns", "xml:space")) and attribute not in present:
                tag += spelt
        state = {} if self._file.is_version_2 else {"state": "translated", "state-qualifier": None}
        element = f"{with_attributes(f'{tag}>', state)}{content}</{name}>"
        yield from self._restated(segment, "translated")
        if old:
            yield old.start, old.end, element
        else:
            last = segment.holder.child("seg-source") or source
            yield last.end, last.end, self._text[indent_start(self._text, last) : last.start] + element

    def _restated(self, segment: Segment, state: str | None) -> Iterator[Change]:
        """A person's approval was for the text that is gone."""
        values = {"state": state, "subState": None} if self._file.is_version_2 else {"approved": None}
        holder = segment.holder
        if any(holder.attributes.get(name) != value for name, value in values.items()):
            yield holder.start, holder.inner_start, with_attributes(self._start_tag(holder), values)

    def _language_changes(self) -> Iterator[Change]:
        attribute = self._file.language_attribute
        for holder in self._file.language_holders:
            if not self._is_own or not holder.attributes.get(attribute):
                tag = with_attributes(self._start_tag(holder), {attribute: self._language})
                yield holder.start, holder.inner_start, tag

    def _declaration(self, encoding: str) -> Change:
        name = re.sub("-sig|-[lb]e", "", codecs.lookup(encoding).name).replace("iso8859", "iso-8859")
        name = name.replace("cp125", "windows-125").replace("cp932", "shift_jis").replace("euc_", "euc-").upper()
        if found := _DECLARATION.match(self._text):
            return found.start(1) if found[1] else found.end(), found.end(), f' encoding="{name}"'
        return 0, 0, f'<?xml version="1.0" encoding="{name}"?>{self._newline}'

    def _start_tag(self, element: Element) -> str:
        return self._text[element.start : element.inner_start]


def foreign_parts(parent: Element) -> Iterator[Element]:
    for child in parent.content:
        if isinstance(child, Element):
            if child.name in _SUGGESTIONS or (child.name == "target" and child.namespace == parent.namespace):
                yield child
            elif child.namespace == parent.namespace and child.name != "header":
                yield from foreign_parts(child)


def indent_start(text: str, element: Element) -> int:
    position = element.start
    while text[position - 1] in " \t\r\n":
        position -= 1
    return position


def within(encoding: str | None, content: str) -> str:
    """XML can spell any character by its number."""
    if encoding is None:
        return content
    return "".join(c if c.encode(encoding, "ignore").decode(encoding) == c else f"&#{ord(c)};" for c in content)
