"""Markup with choices. Their frame is masked and their branches are text, of which each language has its own."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import ClassVar

from rentl_core.markup.base import BrokenMarkup, Markup, Masked, Role, Rule, Token
from rentl_core.markup.choices import Branch, Choice, Picks, Syntax, examples
from rentl_core.markup.comparison import Label
from rentl_core.markup.icu import ICU, QUOTED
from rentl_core.markup.tokens import prose

_FRAME, _VALUE = Rule("frame", Role.VALUE), Rule("value", Role.VALUE)
_QUOTED = re.compile(QUOTED)
_OPENS_A_QUOTE = re.compile(rf"''|{QUOTED}|('[{{}}#])")
_FOR_MANY_NUMBERS = ("few", "many", "other")
_MOST_CHARACTERS_COMPARED = 500_000


class BranchingMarkup(Markup):
    framed: ClassVar[Syntax] = ICU
    """The choices whose frames this class masks. A dialect may mask others by its rules."""

    def syntax_of(self, text: str) -> Syntax | None:
        """None for a text without choices."""
        return self.framed if self.framed.choices(text) else None

    def escapes_for(self, source: str) -> Mapping[str, str]:
        """Not every ICU library reads quotes as escapes. Look-alikes are safe in all."""
        return {"{": "｛", "}": "｝", "#": "＃"} if ICU.choices(source) else {}

    def scan(self, text: str) -> list[Token]:
        return list(self._framed_tokens(text, 0, in_plural=False)) if self.framed.choices(text) else super().scan(text)

    def mask_for(self, source: str, language: str) -> Masked:
        if not language or (syntax := self.syntax_of(source)) is None:
            return self.mask(source)
        masked = self.mask(syntax.adapted(source, language))
        return replace(masked, remark=self._remark(syntax, masked, language))

    def restore(self, answer: str, masked: Masked) -> str:
        if ICU.choices(masked.source):
            if self._frames(answer) == self._frames(masked.source) and not self.faults(masked.source, answer):
                return answer.strip()  # The whole message was written out, and is sound.
            answer = _without_opening_quotes(answer, masked)
        target = super().restore(answer, masked)
        if self._frames(target) != self._frames(masked.source):
            raise BrokenMarkup(
                "Keep every mask in its order, with each branch's words between its masks. Add no branch."
            )
        return target

    def plain(self, text: str) -> str:
        """Of a plural, only the branches that all languages have, so that texts compare."""
        return super().plain(self.framed.flattened(text, _common_branches) if self.framed.choices(text) else text)

    def faults_in(self, language: str, source: str, target: str) -> list[str]:
        if (syntax := self.syntax_of(target)) is None:
            return []
        faults: list[str] = []
        for _, text, choice in syntax.walk(target) if target != source else ():
            forms = () if choice.kind == "select" else syntax.forms(text, choice, language)
            if lacking := [examples(form.numbers) for form in forms if form.key not in choice.keys]:
                faults.append(f"The plural of {choice.variable} needs a branch for {'; and one for '.join(lacking)}.")
        if syntax is ICU and any(_OPENS_A_QUOTE.findall(target)) and not any(_OPENS_A_QUOTE.findall(source)):
            faults.append("An apostrophe before a brace or # turns what follows into plain text. Write ’ instead.")
        return list(dict.fromkeys(faults))

    def doubt(self, source: str, target: str) -> str | None:
        branches = [branch.text for choice in ICU.choices(source) for branch in choice.branches]
        kept = {branch.text for choice in ICU.choices(target) for branch in choice.branches} if branches else ()
        if words := [text for text in branches if text in kept and text.isalpha()]:
            return f"The branch {{{words[0]}}} was hidden from the model, and may be untranslated."
        return super().doubt(source, target)

    def _differences(self, source: str, target: str, label: Label) -> list[str]:
        syntax = self.syntax_of(source) or self.syntax_of(target)
        if syntax is None:
            return super()._differences(source, target, label)
        if source == target:
            return []
        if faults := list(self._frame_faults(syntax, source, target)):
            return faults[:1]
        numbers = {choice.variable for _, _, choice in syntax.walk(target) if choice.kind != "select"}

        def label_numbers_too(token: str) -> str:
            signs = (sign for sign in ("#", "{}", "%") if token.strip("{}") in numbers and label(sign) != sign)
            return label(token) if label(token) != token else label(next(signs, token))

        for picks in [
            dict[str, str](),
            *islice(syntax.paths(target), _MOST_CHARACTERS_COMPARED // (len(source) + len(target))),
        ]:
            faults += self._reading_faults(syntax, source, target, picks, numbers, label_numbers_too)
        return list(dict.fromkeys(faults))

    def _reading_faults(
        self, syntax: Syntax, source: str, target: str, picks: Picks, numbers: set[str], label: Label
    ) -> list[str]:
        """A branch is held against the source's of the same key, or else its general one. "One" may be spelt out."""

        def reading(text: str, taken: Picks) -> str:
            text = syntax.reading(text, taken)
            for variable in numbers:
                if picks.get(variable, "other") not in _FOR_MANY_NUMBERS:
                    text = text.replace(f"{{{variable}}}", "")
            return text

        general = {variable: key for variable, key in picks.items() if variable not in numbers}
        compare, translated = super()._differences, reading(target, picks)
        faults = compare(reading(source, picks), translated, label)
        return faults if faults and compare(reading(source, general), translated, label) else []

    def _frame_faults(self, syntax: Syntax, source: str, target: str) -> Iterator[str]:
        stray = [{*prose(text, self.scan(text))} & {"{", "}"} for text in (source, target)]
        if stray[1] - stray[0]:
            yield "The plural or select is broken: keep its keywords and braces, or their masks, as in the source."
        originals = {choice.variable: choice for _, _, choice in syntax.walk(source)}
        for _, _, choice in syntax.walk(target):
            original = originals.get(choice.variable)
            if original is None:
                if f"{{{choice.variable}}}" not in source:
                    yield f"The source has no value named {choice.variable}."
            elif "other" in original.keys and "other" not in choice.keys:
                yield f"The choice by {choice.variable} needs its branch `other`."
            elif choice.kind == "select" and not (
                {*choice.keys} <= {*original.keys} or {*choice.keys} >= {*original.keys}
            ):
                yield f"Keep the keys of {choice.variable} as they are: {', '.join(original.keys)}."
            elif len({bool(b.text.strip()) for b in choice.branches}) > 1 and all(
                self.has_words(b.text) for b in original.branches
            ):
                yield f"A branch of {choice.variable} is empty. Give each its own words."

    def _frames(self, text: str) -> list[tuple[str, list[str]]]:
        syntax = self.syntax_of(text)
        return sorted((choice.variable, sorted(choice.keys)) for _, _, choice in syntax.walk(text)) if syntax else []

    def _framed_tokens(self, text: str, offset: int, *, in_plural: bool) -> Iterator[Token]:
        position = 0
        for choice in self.framed.choices(text):
            yield from self._tokens_between(text[position : choice.start], offset + position, in_plural=in_plural)
            position = choice.start
            for branch in choice.branches:
                yield Token(offset + position, offset + branch.start, text[position : branch.start], _FRAME)
                counts = in_plural or choice.kind != "select"
                yield from self._framed_tokens(branch.text, offset + branch.start, in_plural=counts)
                position = branch.end
            yield Token(offset + position, offset + choice.end, text[position : choice.end], _FRAME)
            position = choice.end
        yield from self._tokens_between(text[position:], offset + position, in_plural=in_plural)

    def _tokens_between(self, text: str, offset: int, *, in_plural: bool) -> Iterator[Token]:
        tokens = super().scan(_QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), text) if "'" in text else text)
        signs = re.compile(f"{QUOTED}|{self.framed.number.pattern}" if in_plural else QUOTED)
        position = 0
        for token in [*tokens, None]:
            for sign in signs.finditer(text, position, token.start if token else len(text)):
                yield Token(offset + sign.start(), offset + sign.end(), sign[0], _VALUE)
            if token:
                yield Token(offset + token.start, offset + token.end, text[token.start : token.end], token.rule)
                position = token.end

    def _remark(self, syntax: Syntax, masked: Masked, language: str) -> str | None:
        legend = iter(masked.legend.items())
        tokens = (token for token in self.scan(masked.source) if token.role is not Role.LITERAL)
        mask_before = {token.end: next((m for m, text in legend if text == token.text), "") for token in tokens}
        uses: dict[int, str] = {}
        for offset, text, choice in syntax.walk(masked.source):
            forms = () if choice.kind == "select" else syntax.forms(text, choice, language)
            values = {form.key: examples(form.numbers) for form in forms}
            for branch in choice.branches if forms or choice.kind == "select" else ():
                place = offset + branch.start
                uses[place] = (
                    f"after {mask_before.get(place, '')}, {choice.variable} = {values.get(branch.key, branch.key)}"
                )
        listed = "; ".join(uses[place] for place in sorted(uses))
        return f"The game shows one branch. Write each in the right form for its case: {listed}." if uses else None


def _common_branches(choice: Choice) -> list[Branch]:
    if choice.kind == "select":
        return [*choice.branches]
    general = choice.branch("other")
    spelt_out = [branch for branch in choice.branches if branch.key[0] == "=" and branch is not general]
    return [*spelt_out, general] if any(map(str.isalpha, general.text)) else [*choice.branches]


def _without_opening_quotes(answer: str, masked: Masked) -> str:
    """To ICU, the apostrophe of `l'{name}` starts a quotation."""
    for mask, markup in masked.legend.items():
        if markup[0] in "{}#" and f"'{mask}" not in masked.text:
            answer = re.sub(f"(?<!')'(?={mask})", "’", answer)
    return answer
