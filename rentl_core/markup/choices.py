"""Text that the game chooses between, by a number or another value: plurals, ordinals and selects."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from rentl_core.files.splicing import splice

if TYPE_CHECKING:
    from babel.plural import PluralRule

Kind = Literal["plural", "ordinal", "select"]
Picks = Mapping[str, str]
"""For each variable, the key of the branch that is taken."""

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_EXAMPLES = 4


class Branch(NamedTuple):
    key: str
    start: int
    """Of its text."""
    end: int
    text: str


class Choice(NamedTuple):
    variable: str
    kind: Kind
    start: int
    end: int
    branches: Sequence[Branch]

    @property
    def keys(self) -> list[str]:
        return [branch.key for branch in self.branches]

    def branch(self, key: str | None) -> Branch:
        """The one that the game falls back on, if there is none with this key."""
        by_key = {branch.key: branch for branch in self.branches}
        return by_key.get(key or "other") or by_key.get("other") or self.branches[-1]


class Form(NamedTuple):
    """A branch that a language needs."""

    key: str
    numbers: Sequence[int]
    """Those that it serves, up to a thousand."""
    text: str
    """The source text to translate it from."""


class Syntax(ABC):
    """One engine's way to write choices."""

    number: re.Pattern[str]
    """What prints the number inside a plural's branch."""

    @abstractmethod
    def choices(self, text: str) -> Sequence[Choice]:
        """The outermost ones that are well formed."""

    @abstractmethod
    def forms(self, text: str, choice: Choice, language: str) -> Sequence[Form]:
        """The branches of a plural or an ordinal in `language`. Empty where they must stay as they are."""

    @abstractmethod
    def rewritten(self, text: str, choice: Choice, branches: Sequence[tuple[str, str]]) -> str:
        """The choice with these keys and texts."""

    def walk(self, text: str, offset: int = 0) -> Iterator[tuple[int, str, Choice]]:
        """Choices at any depth, each with the text that it was found in, and that text's place."""
        for choice in self.choices(text):
            yield offset, text, choice
            for branch in choice.branches:
                yield from self.walk(branch.text, offset + branch.start)

    def paths(self, text: str) -> Iterator[Picks]:
        """Enough picks for every branch to be taken once."""
        for choice in self.choices(text):
            for branch in choice.branches:
                yield {choice.variable: branch.key}
                yield from ({**inner, choice.variable: branch.key} for inner in self.paths(branch.text))

    def flattened(self, text: str, taken: Callable[[Choice], Sequence[Branch]]) -> str:
        """With the taken branches in place of each choice, and the number as `{variable}`."""

        def shown(choice: Choice) -> str:
            inner = " ".join(self.flattened(branch.text, taken) for branch in taken(choice))
            return inner if choice.kind == "select" else self.number.sub(lambda _: f"{{{choice.variable}}}", inner)

        return splice(text, ((choice.start, choice.end, shown(choice)) for choice in self.choices(text)))

    def reading(self, text: str, picks: Picks) -> str:
        return self.flattened(text, lambda choice: [choice.branch(picks.get(choice.variable))])

    def adapted(self, text: str, language: str) -> str:
        """With the branches that `language` needs. A choice that has them already stays as it is."""
        changes: list[tuple[int, int, str]] = []
        for choice in self.choices(text):
            present = [(branch.key, branch.text) for branch in choice.branches]
            forms = () if choice.kind == "select" else self.forms(text, choice, language)
            needed = [(form.key, form.text) for form in forms] or present
            needed = [(key, self.adapted(inner, language)) for key, inner in needed]
            if sorted(needed) != sorted(present):
                changes.append((choice.start, choice.end, self.rewritten(text, choice, needed)))
        return splice(text, changes)

    def model_for(self, choice: Choice, own: Branch, numbers: Sequence[int]) -> str:
        """A branch for several numbers starts from one that prints them: "one coin" cannot stand for 21."""
        other = choice.branch("other").text

        def prints_number(text: str) -> bool:
            return self.number.search(text) is not None or f"{{{choice.variable}}}" in text

        return other if len(numbers) > 1 and prints_number(other) and not prints_number(own.text) else own.text


@cache
def numbers_by_category(language: str, kind: Kind = "plural") -> Mapping[str, tuple[int, ...]]:
    """By Unicode's CLDR, in the order of `CATEGORIES`. Empty for a language that it does not know.

    `other` is always there, if only for fractions. The form that some languages have for millions is not.
    """
    if (rule := _rule(language, kind)) is None:
        return {}
    found: dict[str, list[int]] = {category: [] for category in CATEGORIES}
    for number in range(kind == "ordinal", 1001):
        found[rule(number)].append(number)
    return {category: tuple(numbers) for category, numbers in found.items() if numbers or category == "other"}


def all_categories(language: str, kind: Kind) -> frozenset[str]:
    return rule.tags | {"other"} if (rule := _rule(language, kind)) else frozenset()


@cache
def _rule(language: str, kind: Kind) -> "PluralRule | None":
    from babel import Locale, UnknownLocaleError  # Slow to import.

    try:
        locale = Locale.parse("pt_PT" if language == "pt-PT" else language.partition("-")[0])
    except (UnknownLocaleError, ValueError):
        return None
    return locale.ordinal_form if kind == "ordinal" else locale.plural_form


def examples(numbers: Sequence[int]) -> str:
    if not numbers:
        return "fractions"
    return ", ".join(map(str, numbers[:_EXAMPLES])) + (" and so on" if len(numbers) > _EXAMPLES else " only")
