"""Finds the terms and characters that a line mentions, in time that does not grow with the glossary."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar, cast

import ahocorasick  # pyright: ignore[reportMissingTypeStubs]

from rentl_core.knowledge.scripts import comparable, is_spaced_letter, key_of, lowered
from rentl_schemas.knowledge import Character, Knowledge, Term

Entry = TypeVar("Entry")

_KATAKANA = re.compile("[ァ-ヺー]")
_PLURAL = re.compile("e?s")


class _Spelling(NamedTuple):
    text: str
    case_sensitive: bool
    is_name: bool


class _Hit(NamedTuple, Generic[Entry]):
    start: int
    end: int
    entries: list[Entry]


class _Finder(Generic[Entry]):
    def __init__(self, entries: Iterable[tuple[_Spelling, Entry]]) -> None:
        by_key: defaultdict[str, list[tuple[_Spelling, Entry]]] = defaultdict(list)
        for spelling, entry in entries:
            by_key[lowered(spelling.text)].append((spelling, entry))
        for key, spelt in list(by_key.items()):
            if re.search("[b-df-hj-np-tv-z]y$", key) and (plural := f"{key[:-1]}ies") not in by_key:
                by_key[plural] = [(own._replace(text=f"{own.text[:-1]}ies"), e) for own, e in spelt if not own.is_name]
        by_key.pop("", None)
        self._automaton: Any = None
        if by_key:
            self._automaton = cast("Any", ahocorasick).Automaton()
            for key, spelt in by_key.items():
                self._automaton.add_word(key, (len(key), spelt))
            self._automaton.make_automaton()

    def hits(self, text: str) -> Iterator[_Hit[Entry]]:
        if self._automaton is None:
            return
        text = comparable(text)
        for last, (length, spelt) in self._automaton.iter(lowered(text)):
            start, end = last + 1 - length, last + 1
            if entries := [entry for spelling, entry in spelt if _stands_at(spelling, text, start, end)]:
                yield _Hit(start, end, entries)


def _stands_at(spelling: _Spelling, text: str, start: int, end: int) -> bool:
    found = text[start:end]
    if spelling.case_sensitive and found != spelling.text:
        return False
    if spelling.is_name:
        # Will is not "will", and リン is no part of リンゴ.
        if spelling.text[0].isupper() and not found[0].isupper():
            return False
        if _KATAKANA.match(found) and start and _KATAKANA.match(text, start - 1):
            return False
        if _KATAKANA.match(found[-1]) and _KATAKANA.match(text, end):
            return False
    if start and is_spaced_letter(found[0]) and is_spaced_letter(text[start - 1]):
        return False
    return _ends_word(text, end, may_be_plural=not spelling.is_name)


def _ends_word(text: str, end: int, *, may_be_plural: bool) -> bool:
    last = text[end - 1]
    # Korean joins particles to the word, also to one in Latin letters.
    if not is_spaced_letter(last) or "가" <= text[end : end + 1] <= "힣":
        return True
    if may_be_plural and len(text) > end and (plural := _PLURAL.match(text[end : end + 2].lower())):
        end += plural.end()
    if text[end : end + 2].lower() == "'t":
        return False
    # A count may follow a word, as in "HP100".
    return end == len(text) or not is_spaced_letter(text[end]) or (text[end].isdigit() and not last.isdigit())


def _longest(hits: list[_Hit[Entry]]) -> list[_Hit[Entry]]:
    """Drops each hit that overlaps a longer one."""
    if len(hits) < 2:
        return hits
    taken: set[int] = set()
    kept: list[_Hit[Entry]] = []
    for hit in sorted(hits, key=lambda hit: (hit.start - hit.end, hit.start)):
        if taken.isdisjoint(span := range(hit.start, hit.end)):
            taken.update(span)
            kept.append(hit)
    return sorted(kept, key=lambda hit: hit.start)


class TermIndex:
    def __init__(self, knowledge: Knowledge, language: str) -> None:
        terms = [term for term in knowledge.terms if term.language == language]
        self.is_empty = not terms
        self._finder = _Finder(
            (_Spelling(comparable(term.term), term.case_sensitive, term.is_name), term)
            for term in terms
            if term.translation or term.note or term.forbidden
        )
        self._same_speaker: defaultdict[str, set[str]] = defaultdict(set)
        for character in knowledge.characters:
            own = key_of(character.name)
            for alias in () if character.proposed else map(key_of, character.aliases):
                self._same_speaker[own].add(alias)
                self._same_speaker[alias].add(own)

    def matches(self, text: str, speaker: str | None) -> list[Term]:
        """Each term once, in the order of the text. Give text without markup, or tags are searched too.

        The longest match wins, but a proposal never hides an approved term: the approved terms of a line are the same
        whatever has been proposed.
        """
        if self.is_empty:
            return []
        hits = [
            _Hit(hit.start, hit.end, [term])
            for hit in self._finder.hits(text)
            if (term := self._entry_for(hit.entries, speaker))
        ]
        if len(hits) > 1:
            approved = _longest([hit for hit in hits if not hit.entries[0].proposed])
            proposed = [hit for hit in _longest(hits) if hit.entries[0].proposed]
            hits = sorted(approved + proposed, key=lambda hit: hit.start)
        return list({id(hit.entries[0]): hit.entries[0] for hit in hits}.values())

    def _entry_for(self, terms: list[Term], speaker: str | None) -> Term | None:
        if len(terms) == 1 and not terms[0].speakers:
            return terms[0]
        key = key_of(speaker or "")
        names = {key, *self._same_speaker.get(key, ())}
        in_scope = (term for term in terms if not term.speakers or not names.isdisjoint(map(key_of, term.speakers)))
        return min(in_scope, key=lambda term: (term.proposed, not term.speakers, not term.case_sensitive), default=None)


def may_hold_any(spellings: Iterable[str]) -> Callable[[str], bool]:
    """A test for texts that misses no match of these spellings, by whatever rule. It may find more."""
    # The plural of "berry" lacks its y.
    stems = {spelling.removesuffix("y") or spelling for spelling in spellings if spelling}
    automaton = cast("Any", ahocorasick).Automaton()
    for stem in stems:
        automaton.add_word(stem, True)
    automaton.make_automaton()
    return lambda text: bool(stems) and any(automaton.iter(lowered(comparable(text))))


class CastIndex:
    def __init__(self, knowledge: Knowledge) -> None:
        spellings = [(name, member) for member in knowledge.characters for name in (member.name, *member.aliases)]
        self._finder = _Finder((_Spelling(comparable(name), False, True), member) for name, member in spellings)
        # Siblings may share an alias, which then stands for both, unless it is somebody's own name.
        self._by_alias: defaultdict[str, list[Character]] = defaultdict(list)
        for name, member in spellings:
            self._by_alias[key_of(name)].append(member)
        self._by_alias.update({key_of(member.name): [member] for member in knowledge.characters})

    def present(self, text: str, speaker: str | None) -> list[Character]:
        """The speaker, then those whom the text names."""
        if not self._by_alias:
            return []
        speaking = self._by_alias.get(key_of(speaker or ""))
        # A label may hold several speakers, or a remark: "葵・蓮", "Aoi (phone)".
        found = list(speaking) if speaking else self._named_in(speaker or "")
        return list({member.name: member for member in found + self._named_in(text)}.values())

    def _named_in(self, text: str) -> list[Character]:
        return [member for hit in _longest(list(self._finder.hits(text))) for member in hit.entries]
