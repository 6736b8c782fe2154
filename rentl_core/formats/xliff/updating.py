"""Brings a language's file up to date with the game's: units that it lacks, and source texts that have changed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rentl_core.files.errors import BadFile
from rentl_core.files.splicing import splice
from rentl_core.formats.xliff.document import Segment, XliffFile
from rentl_core.formats.xliff.tree import Element, attributes_of, with_attributes
from rentl_core.formats.xliff.writing import Change, foreign_parts, indent_start, within

_APPROVAL = re.compile(r"""\s(?:approved|state|subState)\s*=\s*(?:"[^"]*"|'[^']*')(?=[^<>]*>)""")


class Updated(NamedTuple):
    file: XliffFile
    old_sources: dict[str, str]
    """By segment key, the text that a target was made for, where the game's is another."""
    left_out: int
    """How many segments could not be added."""


def updated(own: XliffFile, game: XliffFile, *, rewords: bool) -> Updated:
    """`rewords` says that `game` is the source's own file or a template, and not just a fuller translation."""
    # Some tools name a lone <file> after its language.
    is_lone = len(own.parts) == len(game.parts) == 1
    scenes = {scene: next(iter(own.parts)) if is_lone else scene for scene in game.parts}
    twins = [
        (segment, own.segments.get((scenes[segment.scene] or "") + key.removeprefix(segment.scene or "")))
        for key, segment in game.segments.items()
        if segment.text and not segment.is_locked
    ]
    present = {segment.unit for segment, twin in twins if twin}
    missing = [segment for segment, twin in twins if twin is None and segment.unit not in present]
    reworded = [(new, old) for new, old in twins if rewords and old and _is_reworded(new, old)]
    if (missing or reworded) and own.is_version_2 == game.is_version_2:
        copier = _Copier(own, game)
        changes = [(old.source.start, old.source.end, copier.copy(new.source)) for new, old in reworded]
        with suppress(BadFile):
            file = own.with_text(splice(own.decoded.text, [*changes, *copier.additions(missing, scenes)]))
            if file.size >= own.size + len(missing):
                return Updated(file, {old.key: old.text for _, old in reworded}, 0)
    return Updated(own, {}, len(missing) + len(reworded))


def _is_reworded(new: Segment, old: Segment) -> bool:
    is_cut_alike = len(list(new.unit.children("segment"))) == len(list(old.unit.children("segment")))
    return is_cut_alike and new.source.name == old.source.name == "source" and new.text.split() != old.text.split()


class _Copier:
    def __init__(self, own: XliffFile, game: XliffFile) -> None:
        self._own, self._game = own, game
        self._newline = "\r\n" if "\r\n" in own.decoded.text else "\n"
        here, there = (
            attributes_of(file.decoded.text[file.root.start : file.root.inner_start]) for file in (own, game)
        )
        self._declarations = {
            name: spelt.partition("=")[2].strip()[1:-1]
            for name, spelt in there.items()
            if name.startswith("xmlns") and here.get(name) != spelt
        }

    def additions(self, missing: list[Segment], scenes: dict[str | None, str | None]) -> Iterator[Change]:
        by_scene: defaultdict[str | None, dict[Element, None]] = defaultdict(dict)
        for segment in missing:
            by_scene[segment.scene][segment.unit] = None
        for scene, units in by_scene.items():
            part = self._own.parts.get(scenes[scene])
            if part is None:
                language = {} if self._own.is_version_2 else {"target-language": self._own.language}
                yield self._appended(self._own.root, [self._game.parts[scene]], language)
            else:
                yield self._appended(part.child("body") or part, [*units], {})

    def copy(self, element: Element, attributes: dict[str, str | None] | None = None) -> str:
        """Without another language's translations and their states."""
        text = self._game.decoded.text
        tag = with_attributes(text[element.start : element.inner_start], {**self._declarations, **(attributes or {})})
        cuts = [(indent_start(text, old), old.end, "") for old in foreign_parts(element)]
        inner = splice(
            text[element.inner_start : element.end],
            [(a - element.inner_start, b - element.inner_start, "") for a, b, _ in cuts],
        )
        copied = tag + inner if element.name == "source" else _APPROVAL.sub("", tag + inner)
        return within(self._own.decoded.narrow_encoding(None), re.sub(r"\r?\n", self._newline, copied))

    def _appended(self, parent: Element, elements: list[Element], attributes: dict[str, str | None]) -> Change:
        text, theirs = self._own.decoded.text, self._game.decoded.text
        added = "".join(
            re.sub(r"\s*\n", self._newline, theirs[indent_start(theirs, each) : each.start])
            + self.copy(each, attributes)
            for each in elements
        )
        if parent.end == parent.inner_start:
            return parent.end - len("/>"), parent.end, f">{added}</{parent.prefix}{parent.name}>"
        end = len(text[: parent.inner_end].rstrip())
        return end, end, added
