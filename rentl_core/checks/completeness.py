"""Whether a line was translated at all, and all the way."""

import re
from collections.abc import Iterator

from rentl_core.checks.answers import RULES_OUT
from rentl_core.checks.base import Check, Subject
from rentl_core.errors import some_of
from rentl_core.knowledge.scripts import letters_of, scripts_of
from rentl_core.markup.base import Role
from rentl_schemas.findings import Category, Finding, Severity

_LATIN = frozenset({"Latn"})
_ADDRESS = re.compile(r"(?<!\S)\S*?\w(?:://|[._/@\\])\w\S*")
_KEY_NAME = re.compile(r"\b(?:Alt|Cmd|Ctrl|Del|Enter|Esc|Shift|Tab)\b")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_PHRASE = re.compile(r"(?<![A-Za-z'’])[A-Za-z][A-Za-z'’]*+(?:,? [A-Za-z][A-Za-z'’]*+){2,}")
_FACE = re.compile(r"[(（][^()（）]{1,12}[)）]")


class EmptyTranslation(Check):
    """The translation is blank, or has nothing left but markup, while the source has text."""

    id = "empty_translation"
    category = Category.FORMATTING
    severity = Severity.CRITICAL

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if subject.plain_target.strip() or not subject.plain_source.strip():
            return
        # A value with a counter or an honorific, such as "[name]さん", may well become the bare value.
        has_value = any(token.role is Role.VALUE for token in subject.markup.scan(subject.target))
        if not has_value or sum(map(str.isalpha, subject.plain_source)) > 6:
            yield self.finding("The translation is empty.", "Translate the line.")


class UntranslatedLine(Check):
    """The translation equals the source.

    Text that may rightly stay is passed over: terms that the glossary keeps, addresses, keys, abbreviations, text
    that is not in the source's script, and a name or a few words where both languages share a script.
    """

    id = "untranslated_line"
    category = Category.OTHER
    severity = Severity.MAJOR
    version = 2

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        if _is_copy(subject) and _needs_translating(subject):
            metadata = None if _may_be_shared(subject) else RULES_OUT
            yield self.finding("The translation is the same as the source.", "Translate the line.", metadata=metadata)


class LeftoverSource(Check):
    """Part of the translation is still in the source's script, such as さん in English.

    The glossary's own renderings and faces such as (ツ) are passed over. Latin letters are at home in any language, so
    they count only where three words in a row were copied into a language with another script.
    """

    id = "leftover_source"
    category = Category.OTHER
    severity = Severity.MAJOR

    def inspect(self, subject: Subject) -> Iterator[Finding]:
        foreign = scripts_of(subject.source_language) - scripts_of(subject.target_language)
        if not foreign or _is_copy(subject):
            return
        if foreign == _LATIN:
            phrases = _PHRASE.findall(_without_kept_terms(subject.plain_target, subject))
            left = [phrase for phrase in phrases if phrase in subject.plain_source and _lower_words(phrase) >= 3]
        elif subject.plain_target.isascii() or not letters_of(foreign).search(subject.plain_target):
            return
        else:
            text = _without_kept_terms(subject.plain_target, subject)
            text = _FACE.sub(lambda face: "" if _is_face(face[0]) else face[0], text)
            left = letters_of(foreign).findall(text)
        if left:
            yield self.finding(
                f"Still in the source language: {some_of(list(dict.fromkeys(left)), 5)}.", "Translate it."
            )


def _is_copy(subject: Subject) -> bool:
    return subject.plain_target.strip() == subject.plain_source.strip()


def _needs_translating(subject: Subject) -> bool:
    text = _without_kept_terms(subject.plain_source, subject)
    source, target = scripts_of(subject.source_language), scripts_of(subject.target_language)
    if source != _LATIN:
        text = _FACE.sub(lambda face: "" if _is_face(face[0]) else face[0], text)
        return bool(letters_of(source - target).search(text)) or sum(map(len, letters_of(source).findall(text))) > 12
    text = _KEY_NAME.sub("", _ADDRESS.sub("", text))
    if target == _LATIN:
        return _lower_words(text) >= 2
    # Abbreviations, and names such as "OpenGL", keep their Latin letters.
    return any(len(word) > 2 and word[1:].islower() for word in _WORD.findall(text))


def _may_be_shared(subject: Subject) -> bool:
    """A laugh, a title or a motto may stay as it is in Latin letters, or in a script that both languages use."""
    source, text = scripts_of(subject.source_language), subject.plain_source
    if source != _LATIN:
        return not letters_of(source - scripts_of(subject.target_language)).search(text) and len(set(text)) < 12
    return len({word for word in _WORD.findall(text) if word.islower() and len(set(word)) > 2}) < 2


def _lower_words(text: str) -> int:
    return sum(word.islower() for word in _WORD.findall(text))


def _is_face(bracketed: str) -> bool:
    """Faces are drawn with single letters, where words in brackets have several in a row."""
    return all(len(word) == 1 for word in _WORD.findall(bracketed))


def _without_kept_terms(text: str, subject: Subject) -> str:
    for term in subject.terms:
        for rendering in filter(None, (term.translation, *term.alternatives)):
            text = re.sub(re.escape(rendering), "\0", text, flags=re.IGNORECASE)
    return text
