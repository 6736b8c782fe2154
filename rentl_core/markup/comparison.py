"""How a translation's markup differs from its source's. The source is the standard, even where it is unbalanced."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rentl_core.markup.tokens import Role, Token, prose

Label = Callable[[str], str]
"""How a token is named to whoever must mend the fault."""


@dataclass(frozen=True)
class Scanned:
    text: str
    tokens: Sequence[Token]
    keeps_order: Callable[[Token], bool]

    @cached_property
    def prose(self) -> str:
        return prose(self.text, self.tokens)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(token.text for token in self.tokens)

    def having(self, role: Role) -> list[str]:
        return [token.text for token in self.tokens if token.role is role]

    def ordered(self) -> tuple[list[str], list[str]]:
        """The arguments, and the timing tokens. Each kind keeps its order."""
        return [token.text for token in self.tokens if self.keeps_order(token)], self.having(Role.TIMING)

    def final_timing(self) -> Counter[str]:
        """The timing tokens after the last letter or digit."""
        found: Counter[str] = Counter()
        end = len(self.text)
        for token in reversed(self.tokens):
            if any(map(str.isalnum, self.text[token.end : end])):
                break
            if token.role is Role.TIMING:
                found[token.text] += 1
            end = token.start
        return found


def differences(source: Scanned, target: Scanned, pair_name: Callable[[str], str], label: Label) -> list[str]:
    """Order and nesting are judged only once the tokens are all there, so that one slip is one fault."""
    if [token.text for token in source.tokens] == [token.text for token in target.tokens]:
        return list(_out_of_order(source, target, label)) if source.having(Role.TIMING) else []
    if miscounted := [*_missing(source, target, label), *_extra(source, target, label)]:
        return miscounted
    tangles = _tangles(target, pair_name, label) - _tangles(source, pair_name, label)
    return [*tangles, *_out_of_order(source, target, label)]


def _missing(source: Scanned, target: Scanned, label: Label) -> Iterator[str]:
    required = Counter(token.text for token in source.tokens if token.required)
    for text in required - target.counts:
        yield _miscount(label(text), required[text], target.counts[text])


def _extra(source: Scanned, target: Scanned, label: Label) -> Iterator[str]:
    rules = {token.text: token.rule for token in target.tokens}
    for text in target.counts - source.counts:
        rule = rules[text]
        if rule.role is Role.LITERAL or (rule.doubtful and text[0] in source.prose):
            continue
        if rule.role is not Role.BREAK or text not in source.counts:
            yield _miscount(label(text), source.counts[text], target.counts[text])


def _miscount(name: str, wanted: int, found: int) -> str:
    if not found:
        return f"{name} is missing."
    if not wanted:
        return f"{name} is not in the source, and would be read as markup."
    return f"{name} must appear {'once' if wanted == 1 else f'{wanted} times'}, not {found}."


def _tangles(text: Scanned, pair_name: Callable[[str], str], label: Label) -> Counter[str]:
    found: Counter[str] = Counter()
    stack: list[tuple[str, str]] = []
    for token in text.tokens:
        if token.role is Role.OPEN:
            stack.append((pair_name(token.text), token.text))
        elif token.role is Role.CLOSE:
            name = pair_name(token.text)
            depth = next((index for index in reversed(range(len(stack))) if stack[index][0] == name), None)
            if depth is None:
                found[f"{label(token.text)} must come after the tag that it closes."] += 1
                continue
            if depth < len(stack) - 1:
                found[f"{label(token.text)} crosses another pair: close the inner one first."] += 1
            del stack[depth]
    found.update(f"{label(opener)} is left open." for _, opener in stack)
    return found


def _out_of_order(source: Scanned, target: Scanned, label: Label) -> Iterator[str]:
    for wanted, found in zip(source.ordered(), target.ordered(), strict=True):
        if wanted != [text for text in found if text in source.counts]:
            yield f"Keep this order: {', '.join(map(label, wanted))}."
    if any(map(str.isalnum, source.prose)):
        for text in source.final_timing() - target.final_timing():
            yield f"{label(text)} must stay at the end."
