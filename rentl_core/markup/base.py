"""Hides an engine's markup from a model, puts it back, and proves that it is whole."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import ClassVar

from rentl_core.markup.comparison import Label, Scanned, differences
from rentl_core.markup.near_misses import MASK_LIKE, claim, mask_named_by
from rentl_core.markup.tokens import Role, Rule, Scanner, Token, pieces
from rentl_core.registry import Registry

__all__ = ["MARKUPS", "BrokenMarkup", "Markup", "Masked", "Role", "Rule", "Token", "markup_for"]

_NAMES_REMEMBERED = 4_096
_EDGES = " \t\r\n"
_NEWLINE = re.compile(r"\r\n?|\n")
_FINAL_PUNCTUATION = re.compile(r"[ .!?…。！？\"”»」]{1,8}\Z")
_NAME = re.compile(r"[A-Za-z_][\w-]*")


class BrokenMarkup(Exception):
    """Its text names what is missing or extra, in words that a model can act on."""


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    legend: dict[str, str]
    """From each mask, such as `<1>`, to the markup that it stands for."""
    source: str

    def label(self, markup: str) -> str:
        masks = [mask for mask, meaning in self.legend.items() if meaning == markup]
        return f"{' and '.join(masks)} ({markup})" if masks else markup


class Markup:
    """A dialect sets the class variables, and seldom overrides more than `escapes_for` or `pair_name`."""

    rules: ClassVar[Sequence[Rule]] = ()
    """Where two match at one place, the earlier wins."""
    escapes: ClassVar[Mapping[str, str]] = {}
    """How to write each character that would start markup, such as `{"[": "[["}`. Models see the plain character."""
    other_literals: ClassVar[Mapping[str, str]] = {}
    """Further spellings that are text, with what they show, such as `{"&#38;": "&"}`."""
    line_break: ClassVar[str] = "\n"
    """What a model's newline becomes where the source has no break to follow."""

    def __init__(self, patterns: Sequence[str] = ()) -> None:
        # A stand-in of one character, such as a full-width bracket, is ordinary text when it is read.
        self._literals = {spelt: shown for shown, spelt in self.escapes.items() if len(spelt) > 1}
        self._literals.update(self.other_literals)
        spellings = "|".join(map(re.escape, sorted(self._literals, key=len, reverse=True)))
        self._literal = re.compile(f"({spellings or '(?!)'})")
        literal_rules = [Rule(spellings, Role.LITERAL)] if spellings else []
        self._scanner = Scanner([*literal_rules, *self.rules], patterns)
        self._pair_names = lru_cache(_NAMES_REMEMBERED)(self.pair_name)

    def escapes_for(self, source: str) -> Mapping[str, str]:
        """Override where it depends on the line, as `%` does in a string that may never be formatted."""
        return self.escapes

    def pair_name(self, token: str) -> str:
        """What an opening and a closing token have in common. By default, their first word."""
        return name[0].lower() if (name := _NAME.search(token)) else ""

    def scan(self, text: str) -> list[Token]:
        return self._scanner.scan(text)

    def mask(self, source: str) -> Masked:
        legend: dict[str, str] = {}

        def number(markup: str) -> str:
            legend[mask := f"<{len(legend) + 1}>"] = markup
            return mask

        return Masked(self._hide(source, source, number), legend, source)

    def mask_like(self, target: str, masked: Masked) -> str:
        """Markup that the source lacks stays as it is."""
        free: defaultdict[str, deque[str]] = defaultdict(deque)
        for mask, markup in masked.legend.items():
            free[markup].append(mask)

        def number(markup: str) -> str:
            masks = free[markup]
            return masks.popleft() if len(masks) > 1 else masks[0] if masks else markup

        return self._hide(target, masked.source, number)

    def restore(self, answer: str, masked: Masked) -> str:
        """The translation as the game needs it, with no `faults`. Raises `BrokenMarkup`."""
        source = masked.source
        answer = answer.strip(_EDGES)
        if answer == masked.text:
            return source
        if not masked.legend and self._is_only_prose(answer, source):
            return _with_edges_of(source, answer)
        parts = list(_unmask(answer, masked.legend))
        unused = Counter(masked.legend.values()) - Counter(text for text, is_markup in parts if is_markup)
        core = self._assemble(parts, unused, source, shown=masked.text)
        target = _with_edges_of(source, self._punctuation_before_page_end(core, source))
        if faults := self.faults(source, target):  # A dialect may add its own, which name no masks.
            faults = self._faults(source, target, masked.label) or faults
        # Text that only looks like a mask is no token, so nothing else would miss it.
        faults += [f"{masked.label(text)} is missing." for text in +unused if not self._is_markup(text, source)]
        if faults:
            raise BrokenMarkup(" ".join(faults))
        return target

    def faults(self, source: str, target: str) -> list[str]:
        return self._faults(source, target, str)

    def repair(self, source: str, target: str) -> str:
        """Respells tags such as `{ w }` and escapes stray characters. It never guesses where a lost tag goes."""
        faults = self.faults(source, target)
        if not faults:
            return target
        wanted = Counter(token.text for token in self.scan(source) if token.role is not Role.LITERAL)
        tokens = self.scan(target)
        lost = wanted - Counter(token.text for token in tokens)
        parts: list[tuple[str, bool]] = []
        for piece in pieces(target, tokens):
            if isinstance(piece, str):
                parts.append((piece, False))
            elif piece.text in wanted or piece.role is Role.LITERAL:
                parts.append((piece.text, True))
            else:
                # Whoever added a tag meant it as one: it is respelt or left, and never turned into text.
                parts.extend((text, True) for text, _ in claim(piece.text, lost))
        mended = self._assemble(parts, lost, source, shown="")
        return mended if len(self.faults(source, mended)) < len(faults) else target

    def plain(self, text: str) -> str:
        """What a player sees, without the values that the game fills in."""
        if tokens := self.scan(text):
            shown, position = "", 0
            for token in tokens:
                shown += text[position : token.start] + self._shown(token)
                position = token.end
            text = shown + text[position:]
        return _NEWLINE.sub("\n", text) if "\r" in text else text

    def has_words(self, text: str) -> bool:
        return any(map(str.isalpha, self.plain(text)))

    def _shown(self, token: Token) -> str:
        if (role := token.rule.role) is Role.LITERAL:
            return self._literals.get(token.text, token.text)
        return "\n" if role is Role.BREAK else ""

    def _is_only_prose(self, answer: str, source: str) -> bool:
        if _NEWLINE.search(answer) or MASK_LIKE.search(answer) or self.scan(answer):
            return False
        return not any(character in answer for character in self.escapes_for(source))

    def _is_markup(self, text: str, source: str) -> bool:
        return any(token.text == text for token in self.scan(source))

    def _hide(self, text: str, source: str, number: Callable[[str], str]) -> str:
        tokens = self.scan(text)
        if not tokens and "\r" not in text and not MASK_LIKE.search(text):
            return text.strip(_EDGES)

        def hide_look_alikes(shown: str) -> str:
            return MASK_LIKE.sub(lambda match: number(_escape(match[0], self.escapes_for(source))), shown)

        hidden: list[str] = []
        run = ""
        for piece in pieces(text, tokens):
            if isinstance(piece, str):
                run += piece
            elif piece.role is Role.LITERAL:
                run += self._shown(piece)
            else:
                hidden += hide_look_alikes(run), number(piece.text)
                run = ""
        return _NEWLINE.sub("\n", "".join(hidden) + hide_look_alikes(run)).strip(_EDGES)

    def _assemble(self, parts: Iterable[tuple[str, bool]], lost: Counter[str], source: str, *, shown: str) -> str:
        """Joins markup and prose. Tokens of `lost` that the prose spells out are taken from it; the rest is escaped."""
        escapes = self.escapes_for(source)
        joined: list[str] = []
        for part in parts:
            for text, is_markup in [part] if part[1] else claim(part[0], lost):
                if is_markup:
                    joined.append(text)
                    continue
                # What arrives escaped is not escaped again, unless the player is meant to see it doubled.
                runs = enumerate(self._literal.split(text))
                text = "".join(run if index % 2 and run not in shown else _escape(run, escapes) for index, run in runs)
                joined.append(_NEWLINE.sub(lambda _: self._break_in(source), text))
        return "".join(joined)

    def _punctuation_before_page_end(self, core: str, source: str) -> str:
        """A full stop after the token that ends the source would stand alone on the next page."""
        stop = _FINAL_PUNCTUATION.search(core)
        last = self.scan(source)[-1:] if stop else []
        if not (stop and last) or last[0].role is not Role.TIMING or source[last[0].end :].strip(_EDGES):
            return core
        tokens = self.scan(core)
        start = end = max(stop.start(), tokens[-1].end if tokens else 0)
        for token in reversed(tokens):
            if token.end != start or token.role not in (Role.TIMING, Role.BREAK):
                break
            start = token.start
        return core[:start] + core[end:] + core[start:end]

    def _break_in(self, source: str) -> str:
        if newline := _NEWLINE.search(source.strip(_EDGES)):
            return newline[0]
        if breaks := [token.text for token in self.scan(source) if token.role is Role.BREAK]:
            return breaks[0]
        return "\r\n" if self.line_break == "\n" and "\r\n" in source else self.line_break

    def _faults(self, source: str, target: str, label: Label) -> list[str]:
        original, translated = Scanned(source, self.scan(source)), Scanned(target, self.scan(target))
        faults = (
            differences(original, translated, self.pair_name, label) if original.tokens or translated.tokens else []
        )
        return faults + [
            f"Write {character} as {escaped}, or it is read as markup."
            for character, escaped in self.escapes_for(source).items()
            if character in target and character in translated.prose and character not in original.prose
        ]


def _with_edges_of(source: str, core: str) -> str:
    start = len(source) - len(source.lstrip(_EDGES))
    return source[:start] + core + source[max(start, len(source.rstrip(_EDGES))) :]


def _escape(text: str, escapes: Mapping[str, str]) -> str:
    if not any(character in text for character in escapes):
        return text
    return "".join(escapes.get(character, character) for character in text)


def _unmask(answer: str, legend: Mapping[str, str]) -> Iterator[tuple[str, bool]]:
    """Splits an answer into (piece, is markup)."""
    position = 0
    for match in MASK_LIKE.finditer(answer):
        mask = mask_named_by(match)
        if mask in legend:
            yield answer[position : match.start()], False
            yield legend[mask], True
            position = match.end()
        elif mask == match[0]:
            raise BrokenMarkup(f"{mask} is not in the source: remove it.")
    yield answer[position:], False


MARKUPS = Registry("rentl.markup", Markup, "markup dialect")


@cache
def markup_for(name: str, patterns: tuple[str, ...] = ()) -> Markup:
    """`patterns` are the user's regular expressions for the game's own tags."""
    return MARKUPS.load(name)(patterns)
