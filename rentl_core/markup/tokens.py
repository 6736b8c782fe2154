"""Finds the markup in a text. A dialect says what to look for, as rules."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import regex


class Role(Enum):
    """What a translation may do with a token. Unless its role says otherwise, it is kept exactly as often."""

    VALUE = auto()
    """Prints something, or acts where it stands. It may move."""
    ARGUMENT = auto()
    """A value that is filled by position, like `%s`. These keep their order."""
    OPEN = auto()
    CLOSE = auto()
    """Pairs may move, but must nest as well as the source's do."""
    TIMING = auto()
    """A pause or a page's end. These keep their order, and one that follows the last word stays there."""
    BREAK = auto()
    """A line break. It may move, go or be repeated."""
    DROPPABLE = auto()
    """Such as a reading aid. It may move or go."""
    LITERAL = auto()
    """An escaped character, which is text. Dialects state these as `escapes`, not as rules."""


@dataclass(frozen=True)
class Rule:
    pattern: str
    """For the `regex` package. Rules are joined into one pattern: name any group, and scope flags as `(?i:...)`."""
    role: Role
    optional: bool = False
    """For a pair: both halves may go together."""
    doubtful: bool = False
    """Prose can look like this, so a translation may add one where the source's prose has its first character."""


class Token(NamedTuple):
    start: int
    end: int
    text: str
    rule: Rule

    @property
    def role(self) -> Role:
        return self.rule.role

    @property
    def required(self) -> bool:
        return not self.rule.optional and self.role not in (Role.BREAK, Role.DROPPABLE, Role.LITERAL)


_USERS_OWN = Rule("", Role.VALUE)
_OPENER = Rule("", Role.OPEN)


def bracketed(depth: int = 4) -> str:
    """A pattern for `[...]` with brackets inside. Recursion would take quadratic time on many that never close."""
    inner = f"|{bracketed(depth - 1)}" if depth > 1 else ""
    return rf"\[(?:[^\[\]\n]++{inner})*+\]"


class Scanner:
    """The leftmost match wins; at one place, a user's pattern, and then the earliest rule."""

    def __init__(self, rules: Sequence[Rule], users_patterns: Sequence[str]) -> None:
        self._rules = {f"rule{index}": rule for index, rule in enumerate(rules)}
        joined = "|".join(f"(?:{rule.pattern})(?P<{name}>)" for name, rule in self._rules.items())
        self._joined = regex.compile(joined or "(?!)")
        # Kept apart, since they may hold flags and numbered groups.
        self._users = [re.compile(pattern) for pattern in users_patterns]

    def scan(self, text: str) -> list[Token]:
        if not self._users:
            first = self._joined.search(text)  # pyright: ignore[reportUnknownMemberType]
            return list(self._engines(text, first.start())) if first else []
        tokens: list[Token] = []
        upcoming = [self._next(finder, text, 0) for finder in range(len(self._users) + 1)]
        while found := [token for token in upcoming if token]:
            tokens.append(min(found, key=lambda token: token.start))
            end = tokens[-1].end
            upcoming = [
                self._next(finder, text, end) if token and token.start < end else token
                for finder, token in enumerate(upcoming)
            ]
        return tokens

    def _next(self, finder: int, text: str, start: int) -> Token | None:
        if finder == len(self._users):
            return next(self._engines(text, start), None)
        matches = self._users[finder].finditer(text, start)
        return next((Token(*match.span(), match[0], _USERS_OWN) for match in matches if match[0]), None)

    def _engines(self, text: str, start: int) -> Iterator[Token]:
        for match in self._joined.finditer(text, start):  # pyright: ignore[reportUnknownMemberType]
            start, end = match.span()
            if end > start:
                yield Token(start, end, text[start:end], self._rules[match.lastgroup or ""])


def pair_up(tokens: list[Token], pair_name: Callable[[str], str]) -> list[Token]:
    """For dialects in which any name may be a tag: a value that the same text closes is an opening token."""
    closed = {pair_name(token.text) for token in tokens if token.rule.role is Role.CLOSE}
    if not closed:
        return tokens
    return [
        Token(*token[:3], _OPENER) if token.rule.role is Role.VALUE and pair_name(token.text) in closed else token
        for token in tokens
    ]


def pieces(text: str, tokens: Iterable[Token]) -> Iterator[str | Token]:
    """The whole text in order: its tokens, and the prose between them."""
    position = 0
    for token in tokens:
        if token.start > position:
            yield text[position : token.start]
        yield token
        position = token.end
    if position < len(text):
        yield text[position:]


def prose(text: str, tokens: Iterable[Token]) -> str:
    return "".join(piece for piece in pieces(text, tokens) if isinstance(piece, str))
