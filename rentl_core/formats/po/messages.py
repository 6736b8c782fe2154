"""What one language needs of a catalogue: its entries, and a line for each of their forms."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from rentl_core.formats.catalogues import Catalogue
from rentl_core.formats.po.document import PoFile
from rentl_core.formats.po.plurals import usual_rule
from rentl_core.formats.po.syntax import Entry
from rentl_core.markup.gettext import may_leave_out_count, placeholder_fault


@dataclass(frozen=True, slots=True)
class Form:
    line_id: str
    text: str
    note: str | None
    existing: str | None
    fuzzy: str | None = None


@dataclass(frozen=True, slots=True)
class Message:
    entry: Entry
    file: PoFile
    forms: list[Form]


class Edition:
    """A catalogue in one language: its own file if it has one, and else one made from the base."""

    def __init__(self, catalogue: Catalogue[PoFile], language: str, source_language: str) -> None:
        own, original = catalogue.own(language), catalogue.own(source_language)
        self.is_own = own is not None
        self.file = (own or catalogue.template or original or catalogue.base).document
        self.is_foreign = not own and not catalogue.template
        self.rule = (own and own.document.plural_rule) or usual_rule(language)
        self._name, self._language = catalogue.name, language
        self._sources = [version.document for version in catalogue.sources(source_language)]
        self._originals = original.document.entries if original else {}

    def messages(self) -> Iterator[Message]:
        """The file's entries, then those that the game has gained since."""
        yield from (
            Message(entry, self.file, self._forms(entry, self.is_own))
            for entry in self.file.entries.values()
            if entry.msgid
        )
        seen = set(self.file.entries)
        for file in self._sources:
            for key, entry in file.entries.items():
                # Beside a template, the source's file counts only for the text that it gives to keys.
                is_needed = file is self._sources[0] or self._source_texts(entry)[0] != entry.msgid
                if entry.msgid and key not in seen and is_needed:
                    seen.add(key)
                    yield Message(entry, file, self._forms(entry, is_own=False))

    def left_behind(self) -> Iterator[Form]:
        """People's translations of entries that the game no longer has."""
        for key, entry in self.file.entries.items() if self.is_own else ():
            if entry.plural is None and not any(key in file.entries for file in self._sources):
                yield from (form for form in self._forms(entry, is_own=True) if form.existing)

    def may_spell_out(self, message: Message, form: Form) -> bool:
        """Whether the form serves one number, and the game would take it without that number's placeholder."""
        if message.entry.plural is None or len(self.rule.numbers[message.forms.index(form)]) != 1:
            return False
        return may_leave_out_count(message.forms[-1].text, message.entry.flags)

    def _forms(self, entry: Entry, is_own: bool) -> list[Form]:
        line_id = f"{self._name}:{hashlib.sha256(repr(entry.key).encode()).hexdigest()[:12]}"
        held = dict(enumerate(entry.msgstrs)) if is_own else {}
        existing, fuzzy = ({}, held) if "fuzzy" in entry.flags else (held, {})
        notes = [f"Context: {entry.context}"] if entry.context else []
        notes += filter(None, entry.commented("."))
        singular, plural = self._source_texts(entry)
        if entry.plural is None:
            return [Form(line_id, singular, "\n".join(notes) or None, existing.get(0) or None, fuzzy.get(0) or None)]
        return [
            Form(
                f"{line_id}:{self._language}[{form}]",
                singular if _singular_serves(numbers, singular, plural, entry.flags) else plural,
                "\n".join([*notes, self.rule.note(form)]),
                existing.get(form) or None,
                fuzzy.get(form) or None,
            )
            for form, numbers in enumerate(self.rule.numbers)
        ]

    def _source_texts(self, entry: Entry) -> tuple[str, str]:
        """Where msgids are keys, the text is in the source language's file."""
        original = self._originals.get(entry.key)
        if original and all(original.msgstrs) and "fuzzy" not in original.flags:
            return original.msgstrs[0], original.msgstrs[-1]
        return entry.msgid, entry.plural or entry.msgid


def _singular_serves(numbers: tuple[int, ...], singular: str, plural: str, flags: list[str]) -> bool:
    """A singular that spells out "one" cannot stand for 0 or 21; and msgfmt compares all forms with the plural."""
    if numbers == (1,):
        return placeholder_fault(plural, singular, flags, may_omit=True) is None
    says_the_number = any(mark in singular for mark in "%{$") or not any(mark in plural for mark in "%{$")
    return numbers == (0, 1) and says_the_number and placeholder_fault(plural, singular, flags) is None
