"""Hides an engine's markup from a model, puts it back, and proves that it is whole."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import ClassVar, NamedTuple

from rentl_core.markup.comparison import Label, Scanned, differences
from rentl_core.markup.escaping import Prose, respelt
from rentl_core.markup.near_misses import MASK_LIKE, claim, mask_named_by
from rentl_core.markup.tokens import Role, Rule, Scanner, Token, pieces
from rentl_core.registry import Registry

__all__ = ["COUNT_OPTIONAL", "MARKUPS", "BrokenMarkup", "Markup", "Masked", "Role", "Rule", "Token", "markup_for"]

COUNT_OPTIONAL = "count_optional"
"""The trait of a plural form that serves a single number, which a translation may spell out."""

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
    remark: str | None = None
    """What a translator must know about the masks, such as the numbers that each branch of a plural serves."""

    def label(self, markup: str) -> str:
        masks = [mask for mask, meaning in self.legend.items() if meaning == markup]
        return f"{' and '.join(masks)} ({markup})" if masks else markup


class _Tag(NamedTuple):
    """A piece of a translation that is written as it stands. The other pieces are prose."""

    text: str
    mask: str = ""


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
    traits: frozenset[str] = frozenset()
    """What a format knows of one line, given after the dialect's name, as in `gettext_printf+unnumbered`."""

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

    def keeps_order(self, token: Token) -> bool:
        """Override where a tag can hold an argument, as `[color=%s]` does."""
        return token.role is Role.ARGUMENT

    def numbered(self, text: str) -> str:
        """Override where the engine can read `%s %d` as `%1$s %2$d`: such arguments may then change places."""
        return text

    def may_number(self, source: str) -> bool:
        """Override where people know whether the engine takes numbers, and the file does not say."""
        return True

    def without_count(self, text: str) -> str:
        """Without the value that prints a plural's number, if the engine lets a form do without it."""
        return text

    def mask_for(self, source: str, language: str) -> Masked:
        """As `mask`, with the plural branches that `language` needs in place of the source's."""
        return self.mask(source)

    def mask(self, source: str) -> Masked:
        legend: dict[str, str] = {}

        def number(markup: str) -> str:
            legend[mask := f"<{len(legend) + 1}>"] = markup
            return mask

        return Masked(self._hide(source, number), legend, source)

    def mask_like(self, target: str, masked: Masked) -> str:
        """Markup that the source lacks stays as it is."""
        free: defaultdict[str, deque[str]] = defaultdict(deque)
        for mask, markup in dict.fromkeys([*masked.legend.items(), *self._numbered_legend(masked).items()]):
            free[markup].append(mask)

        def number(markup: str) -> str:
            masks = free[markup]
            return masks.popleft() if len(masks) > 1 else masks[0] if masks else markup

        return self._hide(target, number)

    def restore(self, answer: str, masked: Masked) -> str:
        """The translation as the game needs it, with no `faults`. Raises `BrokenMarkup`.

        What the source has and the answer returns is spelt as in the source. Only what the answer adds is escaped.
        """
        source = masked.source
        answer = answer.strip(_EDGES)
        if answer == masked.text:
            return source
        if not masked.legend and self._is_only_prose(answer, source):
            target = _with_edges_of(source, answer)
            if not self.faults(source, target):
                return target
        parts = _unmask(answer, masked.legend)
        parts, disorder = self._in_argument_order(parts, masked)
        core = self._assemble(parts, source, shown=masked.text)
        target = _with_edges_of(source, self._punctuation_before_page_end(core, source))
        if faults := self.faults(source, target):  # A dialect may add its own, which name no masks.
            faults = self._faults(source, target, masked.label) or faults
        # Text that only looks like a mask is no token, so nothing else would miss it.
        used = {part.mask for part in parts if isinstance(part, _Tag)}
        unused = dict.fromkeys(text for mask, text in masked.legend.items() if mask not in used)
        faults += [f"{masked.label(text)} is missing." for text in unused if not self._is_markup(text, source)]
        if faults or disorder:
            raise BrokenMarkup(" ".join(faults) or disorder)
        return target

    def faults(self, source: str, target: str) -> list[str]:
        return self._faults(source, target, str)

    def faults_in(self, language: str, source: str, target: str) -> list[str]:
        """What else is wrong, given the language: a plural that lacks one of its forms."""
        return []

    def doubt(self, source: str, target: str) -> str | None:
        """What `restore` verifies, and the translation's text alone cannot show."""
        if source.count("%") < 2 and source.count("{") < 2:
            return None
        held = Counter(token.text for token in self.scan(target) if self.keeps_order(token))
        twins = [text for text, times in held.items() if times > 1 and (text[0] == "%" or text == "{}")]
        return f"The game fills each {twins[0]} in by position. Check that none changed places." if twins else None

    def repair(self, source: str, target: str) -> str:
        """Respells tags such as `{ w }` and escapes stray characters. It never guesses where a lost tag goes."""
        faults = self.faults(source, target)
        if not faults:
            return target
        masked = self.mask(source)
        with suppress(BrokenMarkup):
            # Where tags were escaped as if they were text, it is enough to read the text as an answer again.
            if self._literal.search(target) and {*self.mask(target).legend.values()} <= {*masked.legend.values()}:
                return self.restore(self.mask_like(target, masked), masked)
        wanted = Counter(token.text for token in self.scan(source) if token.role is not Role.LITERAL)
        tokens = self.scan(target)
        lost = wanted - Counter(token.text for token in tokens)
        parts: list[str | _Tag] = []
        for piece in pieces(target, tokens):
            if isinstance(piece, str):
                parts += (_Tag(text) if is_tag else text for text, is_tag in claim(piece, lost))
            elif piece.text in wanted or piece.role is Role.LITERAL:
                parts.append(_Tag(piece.text))
            else:
                # Whoever added a tag meant it as one: it is respelt or left, and never turned into text.
                parts += (_Tag(text) for text, _ in claim(piece.text, lost))
        mended = self._assemble(parts, source, shown="")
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
        if _NEWLINE.search(answer) or MASK_LIKE.search(answer) or self.scan(answer) or self._literal.search(source):
            return False
        return not any(character in answer for character in self.escapes_for(source))

    def _is_markup(self, text: str, source: str) -> bool:
        return any(token.text == text for token in self.scan(source))

    def _hide(self, text: str, number: Callable[[str], str]) -> str:
        tokens = self.scan(text)
        if not tokens and "\r" not in text and not MASK_LIKE.search(text):
            return text.strip(_EDGES)
        hidden = (part.shown if isinstance(part, Prose) else number(part) for part in self._split(text, tokens))
        return _NEWLINE.sub("\n", "".join(hidden)).strip(_EDGES)

    def _split(self, text: str, tokens: Iterable[Token]) -> Iterator[Prose | str]:
        """The prose that a model sees, and between it what is masked."""
        shown, spelt = "", list[str]()
        for piece in pieces(text, tokens):
            if isinstance(piece, str):
                shown += piece
                spelt += piece
            elif piece.role is Role.LITERAL:
                shown += (literal := self._shown(piece))
                spelt += [piece.text] if len(literal) == 1 else literal
            else:
                yield from _around_look_alikes(Prose(shown, spelt))
                yield piece.text
                shown, spelt = "", list[str]()
        yield from _around_look_alikes(Prose(shown, spelt))

    def _numbered_legend(self, masked: Masked) -> Mapping[str, str]:
        """Empty where the arguments cannot be numbered."""
        numbered = self.numbered(masked.source)
        again = self.mask(numbered) if numbered != masked.source else None
        return again.legend if again and again.text == masked.text else {}

    def _in_argument_order(self, parts: list[str | _Tag], masked: Masked) -> tuple[list[str | _Tag], str]:
        """Numbers arguments that changed places, or else complains. Once two `%s` are back, nothing could tell."""
        arguments = {token.text for token in self.scan(masked.source) if self.keeps_order(token)}
        wanted = [mask for mask, text in masked.legend.items() if text in arguments]
        found = [part.mask for part in parts if isinstance(part, _Tag) and part.text in arguments]
        if found == [mask for mask in wanted if mask in found]:
            return parts, ""
        if self.may_number(masked.source) and (legend := self._numbered_legend(masked)):
            return [_Tag(legend[part.mask], part.mask) if isinstance(part, _Tag) else part for part in parts], ""
        order = ", ".join(f"{mask} ({masked.legend[mask]})" for mask in wanted)
        return parts, f"Keep this order: {order}. The game fills them in by position, so reword the sentence to fit."

    def _assemble(self, parts: Iterable[str | _Tag], source: str, *, shown: str) -> str:
        split: list[str | _Tag] = []
        for part in parts:
            if isinstance(part, _Tag):
                split.append(part)
                continue
            # What arrives escaped is not escaped again, unless the player is meant to see it doubled.
            runs = enumerate(self._literal.split(part))
            split += (_Tag(run) if index % 2 and run not in shown else run for index, run in runs)
        original = [part for part in self._split(source, self.scan(source)) if isinstance(part, Prose)]
        spelt = iter(respelt([part for part in split if isinstance(part, str)], original, self.escapes_for(source)))
        return "".join(
            part.text if isinstance(part, _Tag) else _NEWLINE.sub(lambda _: self._break_in(source), next(spelt))
            for part in split
        )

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
        faults = self._differences(source, target, label)
        if faults and COUNT_OPTIONAL in self.traits:
            pairs = (self.without_count(source), target), (source, self.without_count(target))
            faults = faults if all(self._differences(*pair, label) for pair in pairs) else []
        # One side may number its arguments where the other does not.
        if faults and (self.numbered(source) == source) != (self.numbered(target) == target):
            return faults if self._differences(self.numbered(source), self.numbered(target), label) else []
        return faults

    def _differences(self, source: str, target: str, label: Label) -> list[str]:
        original, translated = (Scanned(text, self.scan(text), self.keeps_order) for text in (source, target))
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


def _around_look_alikes(run: Prose) -> Iterator[Prose | str]:
    position = 0
    for match in MASK_LIKE.finditer(run.shown):
        yield run.cut(position, match.start())
        yield "".join(run.cut(*match.span()).spelt)
        position = match.end()
    yield run.cut(position)


def _unmask(answer: str, legend: Mapping[str, str]) -> list[str | _Tag]:
    """A tag that the answer spells out counts as the first of its masks that the answer lacks."""
    parts: list[str | _Tag] = []
    position = 0
    for match in MASK_LIKE.finditer(answer):
        mask = mask_named_by(match)
        if mask in legend:
            parts += answer[position : match.start()], _Tag(legend[mask], mask)
            position = match.end()
        elif mask == match[0]:
            raise BrokenMarkup(f"{mask} is not in the source: remove it.")
    parts.append(answer[position:])
    used = [part for part in parts if isinstance(part, _Tag)]
    lost = Counter(legend.values()) - Counter(tag.text for tag in used)
    if not lost:
        return parts
    free: defaultdict[str, deque[_Tag]] = defaultdict(deque)
    for tag in (_Tag(text, mask) for mask, text in legend.items()):
        if tag not in used:
            free[tag.text].append(tag)
    claimed: list[str | _Tag] = []
    for part in parts:
        if isinstance(part, _Tag):
            claimed.append(part)
        else:
            claimed += (free[text].popleft() if is_tag else text for text, is_tag in claim(part, lost))
    return claimed


MARKUPS = Registry("rentl.markup", Markup, "markup dialect")


@cache
def markup_for(name: str, patterns: tuple[str, ...] = ()) -> Markup:
    """`patterns` are the user's regular expressions for the game's own tags."""
    dialect, *traits = name.split("+")
    markup = MARKUPS.load(dialect)(patterns)
    markup.traits = frozenset(traits)
    return markup
