"""A glossary's entries as terms, with repeats merged and conflicts reported."""

from collections.abc import Iterable, Sequence

from rentl_core.knowledge.entries import NOTE_HEADERS, SOURCE_HEADERS, TARGET_HEADERS, BadEntry, Entries, Entry, Layout
from rentl_core.knowledge.scripts import comparable, key_of
from rentl_schemas.knowledge import Term
from rentl_schemas.lines import Problem

_FIELDS = {
    "term": (*SOURCE_HEADERS, "terms", "name", "word", "用語", "术语"),
    "translation": TARGET_HEADERS,
    "note": (*NOTE_HEADERS, "developer_comments", "translator_comments", "context"),
    "case_sensitive": ("match case", "case"),
    "do_not_translate": ("dnt", "keep", "untranslatable", "read only", "don't translate"),
    "forbidden": ("forbidden renderings", "forbidden translations", "avoid", "do not use"),
    "speakers": ("speaker", "scope", "said by"),
    "flags": (),
    "regex": ("isReg",),
}


def glossary_layout(source_language: str, languages: Sequence[str]) -> Layout:
    return Layout(_FIELDS, source_language, languages, per_language=("note", "forbidden"))


class Glossary:
    """Gathers the terms of several files, and all that is wrong with them."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._terms: dict[tuple[str, str, bool, frozenset[str]], Term] = {}
        self._renderings: dict[tuple[str, str, bool, str], tuple[str, Entry]] = {}

    @property
    def terms(self) -> list[Term]:
        """A term with nothing beside it is left out, and so stays open to a proposal."""
        return [term for term in self._terms.values() if term.translation or term.note or term.forbidden]

    def add_file(self, found: Entries, languages: Sequence[str]) -> None:
        self.problems += found.problems
        for entry in found.entries:
            try:
                if any(map(str.strip, entry.cells.values())):
                    for language in languages:
                        self.add(_term(entry, language, languages), entry)
            except BadEntry as fault:
                self.problems.append(entry.problem(str(fault)))

    def add(self, term: Term, entry: Entry) -> None:
        """Raises `BadEntry` if an earlier entry disagrees."""
        spelling = comparable(term.term) if term.case_sensitive else key_of(term.term)
        identity = (term.language, spelling, term.case_sensitive)
        speakers = frozenset(map(key_of, term.speakers))
        for speaker in (speakers or [""]) if term.translation else ():
            translation, first = self._renderings.setdefault((*identity, speaker), (term.translation, entry))
            if key_of(translation) != key_of(term.translation):
                raise BadEntry(
                    f"{term.term} is {term.translation!r} here, but {first.place_for(entry)} has {translation!r}. "
                    "Keep one, allow both as one|other, or give each its speakers."
                )
        if earlier := self._terms.get((*identity, speakers)):
            term = _merged(earlier, term)
        fold = comparable if term.case_sensitive else key_of
        if both := set(map(fold, term.forbidden)) & set(map(fold, (term.translation, *term.alternatives))):
            raise BadEntry(f"{min(both)!r} is both the translation of {term.term} and forbidden. Remove one.")
        self._terms[*identity, speakers] = term


def _term(entry: Entry, language: str, languages: Sequence[str]) -> Term:
    _refuse_patterns(entry)
    if not (source := entry.text("term")):
        raise BadEntry("The term is missing. Write it, or remove the row.")
    flags = {flag.strip() for flag in entry.text("flags").split(",")}
    translations, forbidden = entry.translations(language, languages), entry.values("forbidden", language)
    keep = entry.flag("do_not_translate") or "read-only" in flags
    if "forbidden" in flags:
        translations, forbidden = (), (*forbidden, *translations)
    elif keep:
        if translations and source not in translations:
            raise BadEntry(f"{source} is marked do-not-translate, but has a translation. Remove one of the two.")
        translations = (source,)
    return Term(
        term=source,
        language=language,
        translation=translations[0] if translations else "",
        alternatives=translations[1:],
        note=entry.text("note", language) or None,
        case_sensitive=entry.flag("case_sensitive") or "case-sensitive" in flags,
        do_not_translate=keep,
        forbidden=forbidden,
        speakers=entry.values("speakers"),
    )


def _refuse_patterns(entry: Entry) -> None:
    """LinguaGacha's `regex` is yes or no. AiNiee's holds the pattern."""
    try:
        if not entry.flag("regex"):
            return
    except BadEntry:
        pass
    raise BadEntry(
        "This is a regular expression, which a glossary cannot hold. "
        "List its terms one by one, or protect game codes with project.formats.markup_patterns."
    )


def _merged(earlier: Term, later: Term) -> Term:
    def distinct(values: Iterable[str | None]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, values)))

    return earlier.model_copy(
        update={
            "translation": earlier.translation or later.translation,
            "alternatives": distinct((*earlier.alternatives, *later.alternatives)),
            "note": " ".join(distinct((earlier.note, later.note))) or None,
            "forbidden": distinct((*earlier.forbidden, *later.forbidden)),
            "do_not_translate": earlier.do_not_translate or later.do_not_translate,
            "is_name": earlier.is_name or later.is_name,
        }
    )
