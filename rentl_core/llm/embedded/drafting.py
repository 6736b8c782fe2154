"""Gets sound drafts from a model that takes no instructions: every mask and term comes back, whatever it answers.

A sentence is tried whole, with stand-ins for what must not change. If no candidate is sound, it is tried again in
smaller parts. A part that still fails stays in English, where the checks will find it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from rentl_core.llm.embedded.sentences import MASK, peel, split_clauses, split_sentences

_STAND_IN = r"X\d+"
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
# T5 takes a trailing ellipsis as a request to go on writing.
_TRAILING_OFF = re.compile(r"(?<![.…])(?:\.{2,}|…+)[.!?]{0,3}$")


class Engine(Protocol):
    def can_spell(self, text: str) -> bool: ...

    def candidates(self, sentences: Sequence[str]) -> list[list[str]]:
        """For each sentence, its translations, best first. There may be none."""
        ...


@dataclass(frozen=True)
class _Kept:
    """Part of a sentence that the model may not change."""

    start: int
    end: int
    text: str
    is_term: bool


class _Sentence:
    """One way to put a sentence to the model, and to read its answer."""

    def __init__(self, body: str, kept: Sequence[_Kept], *, spell_terms: bool) -> None:
        self._body = body
        # Such a tag may be the pause that ends a page.
        self._ends_in_tag = re.search(rf"\w{MASK}(?:{MASK}|\W)*+$", body) is not None
        self._spelt = [part.text for part in kept if spell_terms and part.is_term]
        self._hidden: dict[str, _Kept] = {}
        prompt, position = "", 0
        for part in kept:
            prompt += body[position : part.start]
            position = part.end
            if spell_terms and part.is_term:
                prompt += part.text
                continue
            stand_in = f"X{len(self._hidden) + 1}"
            self._hidden[stand_in] = part
            prompt += f"{' ' * prompt[-1:].isalnum()}{stand_in}{' ' * body[position : position + 1].isalnum()}"
        prompt += body[position:]
        trailing_off = _TRAILING_OFF.search(prompt)
        self._ending = trailing_off[0] if trailing_off else ""
        self.prompt = (prompt.removesuffix(self._ending) + "." * bool(self._ending)).translate(_PLAIN_QUOTES)

    def read(self, candidates: Iterable[str]) -> str | None:
        sound = filter(self._is_sound, candidates)
        # A word or two may be the same in both languages; more than that is the model copying.
        if len(_words(self.prompt)) > 2:
            sound = (candidate for candidate in sound if _words(candidate) != _words(self.prompt))
        return next(map(self._restore, sound), None)

    def _is_sound(self, answer: str) -> bool:
        returned: list[str] = re.findall(_STAND_IN, answer)
        fixed = [stand_in for stand_in, part in self._hidden.items() if not part.is_term]
        return (
            sorted(returned) == sorted(self._hidden)
            and [stand_in for stand_in in returned if stand_in in fixed] == fixed
            and all(_occurrences(term, answer) >= count for term, count in Counter(self._spelt).items())
            and not any(_words(answer.partition(stand_in)[2]) for stand_in in fixed[-1:] if self._ends_in_tag)
            and not re.search(MASK, answer)
            and _has_words(re.sub(_STAND_IN, "", answer))
            and 0.6 * len(self.prompt) - 8 <= len(answer) <= 1.7 * len(self.prompt) + 14
            and _most_repeats(answer) <= _most_repeats(self.prompt) + 1
        )

    def _restore(self, answer: str) -> str:
        if self._ending:
            answer = answer.rstrip(" .!?…") + self._ending
        elif self.prompt[-1].isalnum():
            answer = answer.rstrip(" .")
        return re.sub(rf"( ?)({_STAND_IN})( ?)", self._put_back, answer)

    def _put_back(self, match: re.Match[str]) -> str:
        before, stand_in, after = match.groups()
        part = self._hidden[stand_in]
        # A tag that touched a word in the source touches one again.
        touches_left = self._body[part.start - 1 : part.start].isalnum()
        touches_right = self._body[part.end : part.end + 1].isalnum()
        return before * (not touches_left) + part.text + after * (not touches_right)


class _Drafter:
    def __init__(self, terms: Mapping[str, str], engine: Engine) -> None:
        self._engine = engine
        sources = sorted((source for source in terms if source.strip()), key=len, reverse=True)
        self._renderings = [terms[source] for source in sources]
        # The name Will is not the verb, but a term in lower case may start a sentence.
        spellings = [f"((?i:{re.escape(term)}))" if term.islower() else f"({re.escape(term)})" for term in sources]
        any_term = "|".join(spellings) or "(?!)"
        self._parts = re.compile(rf"(?:{MASK})+|(?<!\w)(?:{any_term})(?!\w)|{_STAND_IN}|\w+|\S")

    def translate(self, sentences: Iterable[str]) -> dict[str, str]:
        tried = self._whole(sentences)
        clauses = {sentence: split_clauses(sentence) for sentence, text in tried.items() if text is None}
        tried |= self._whole(clause for parts in clauses.values() if len(parts) > 1 for clause in parts)
        done = {source: text for source, text in tried.items() if text is not None}
        done |= self._between_kept_parts({part for parts in clauses.values() for part in parts} - done.keys())
        return done | {sentence: "".join(map(done.__getitem__, parts)) for sentence, parts in clauses.items()}

    def _whole(self, sentences: Iterable[str]) -> dict[str, str | None]:
        peeled = {sentence: peel(sentence) for sentence in sentences}
        kept = {body: self._kept_parts(body) for _, body, _ in peeled.values()}
        done: dict[str, str | None] = {}
        for body, parts in kept.items():
            pieces = _interleaved(body, parts)
            if not any(map(_has_words, pieces[::2])):
                done[body] = "".join(pieces)
        # A term that is spelt out gives better grammar than a stand-in, but the model may change it.
        with_terms = [body for body, parts in kept.items() if self._can_spell_terms(parts)]
        for bodies, spell_terms in ((with_terms, True), (list(kept), False)):
            asked = {b: _Sentence(b, kept[b], spell_terms=spell_terms) for b in bodies if done.get(b) is None}
            answers = self._engine.candidates([sentence.prompt for sentence in asked.values()]) if asked else []
            done |= {body: asked[body].read(found) for body, found in zip(asked, answers, strict=True)}
        return {
            sentence: None if (text := done[body]) is None else before + text + after
            for sentence, (before, body, after) in peeled.items()
        }

    def _between_kept_parts(self, clauses: Iterable[str]) -> dict[str, str]:
        cut = {clause: _interleaved(clause, self._kept_parts(clause)) for clause in sorted(clauses)}
        done = self._whole(piece for pieces in cut.values() if len(pieces) > 1 for piece in pieces[::2])
        return {
            clause: "".join(piece if index % 2 else done.get(piece) or piece for index, piece in enumerate(pieces))
            for clause, pieces in cut.items()
        }

    def _can_spell_terms(self, kept: Sequence[_Kept]) -> bool:
        terms = [part.text for part in kept if part.is_term]
        return bool(terms) and all(map(self._engine.can_spell, terms))

    def _kept_parts(self, text: str) -> list[_Kept]:
        kept: list[_Kept] = []
        for match in self._parts.finditer(text):
            start, found = match.start(), match[0]
            if match.lastindex:
                kept.append(_Kept(start, match.end(), self._renderings[match.lastindex - 1], is_term=True))
            elif re.match(f"{MASK}|{_STAND_IN}", found) or not self._engine.can_spell(found.translate(_PLAIN_QUOTES)):
                if kept and kept[-1].end == start and not kept[-1].is_term:
                    start = kept.pop().start
                kept.append(_Kept(start, match.end(), text[start : match.end()], is_term=False))
        return kept


def draft(texts: Sequence[str], terms: Mapping[str, str], engine: Engine) -> list[str]:
    split = [list(split_sentences(text)) for text in texts]
    translated = _Drafter(terms, engine).translate(sentence for sentences in split for sentence in sentences)
    return ["".join(translated[sentence] for sentence in sentences) for sentences in split]


def _interleaved(text: str, kept: Sequence[_Kept]) -> list[str]:
    """Free text at the even places, and what the kept parts become at the odd ones."""
    pieces: list[str] = []
    position = 0
    for part in kept:
        pieces += [text[position : part.start], part.text]
        position = part.end
    return [*pieces, text[position:]]


def _has_words(text: str) -> bool:
    return any(character.isalpha() for character in text)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _occurrences(term: str, text: str) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(term)}(?!\w)", text))


def _most_repeats(text: str) -> int:
    """How often the commonest pair of neighbouring words comes."""
    return max(Counter(pairwise(_words(text))).values(), default=1)
