"""Writes one language's folder: its own files with text put in, or the template's with its language taken out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from rentl_core.files.splicing import splice
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.catalogue import Catalogue
from rentl_core.formats.renpy.game import TranslationFile
from rentl_core.formats.renpy.reading import DIALOGUE_MARKUP, STRING_MARKUP
from rentl_core.formats.renpy.units import Block, Unit
from rentl_core.markup.base import markup_for

_Edit = tuple[int, int, str]


class Writing:
    def __init__(self, catalogue: Catalogue, code: str, translations: Mapping[str, str]) -> None:
        self._catalogue, self._translations = catalogue, translations
        self._language = catalogue.identifiers[code]
        self._folder = catalogue.own.get(code, catalogue.template)

    def files(self) -> Iterator[SourceFile]:
        additions = self._additions()
        for file in self._folder.files:
            text = file.decoded.text
            newline = "\r\n" if "\r\n" in text else "\n"
            is_own = self._folder.language == self._language
            text = splice(text, self._fill(file, newline) if is_own else self._convert(file, newline))
            if added := additions.pop(file.inner_name, None):
                text += newline.join(["", *added] if text.endswith("\n") else ["", "", *added])
            yield SourceFile(self._folder.name_for(file.inner_name, self._language), file.decoded.encode(text))
        for inner_name, added in additions.items():
            yield SourceFile(self._folder.name_for(inner_name, self._language), "\n".join(added).encode("utf-8-sig"))

    def _fill(self, file: TranslationFile, newline: str) -> Iterator[_Edit]:
        for block in file.blocks:
            for unit in block.units if block.language == self._language else ():
                # An empty string would show as nothing, so beside translated lines it gets its source.
                fallback = unit.source if unit.current == "" and self._translations else unit.current
                if self._translations.get(unit.line_id, fallback) == unit.current:
                    continue
                if unit.text_span:
                    yield *unit.text_span, unit.quoted(self._text(unit))
                else:
                    yield self._rebuilt(unit, block, newline)

    def _convert(self, file: TranslationFile, newline: str) -> Iterator[_Edit]:
        """Nothing of the template's language stays: not its text, nor its fonts, styles and code."""
        defined = self._catalogue.game.defined_in_scripts
        for block in file.blocks:
            units = [unit for unit in block.units if (self._language, unit.line_id) not in defined]
            if not block.header or block.language != self._folder.language or not units:
                yield block.head.start, block.end, ""
                continue
            start, end = block.header.span("language")
            yield block.head.start + start, block.head.start + end, self._language
            for unit in block.units:
                if (self._language, unit.line_id) in defined:
                    yield unit.start, unit.body_span[1], ""
                else:
                    yield self._rebuilt(unit, block, newline)

    def _rebuilt(self, unit: Unit, block: Block, newline: str) -> _Edit:
        indent = " " * next(statement.indent for statement in block.body if not statement.is_comment)
        return *unit.body_span, (newline + indent).join(unit.statements_for(self._text(unit)))

    def _additions(self) -> dict[str, list[str]]:
        """Rows for translated lines that the folder lacks, as when it is older than the template."""
        held = {unit.line_id for _, unit in self._folder.units()}
        rows: defaultdict[str, list[str]] = defaultdict(list)
        for line_id, (unit, _, inner_name) in self._catalogue.entries.items():
            if line_id in held or line_id not in self._translations:
                continue
            place = [f"# game/{unit.place.file}:{unit.place.row}"] if unit.place else []
            source = [f"# {code}" for code in unit.code] if unit.say else [*place, f"old {unit.quoted(unit.source)}"]
            rows[inner_name] += [
                *(place if unit.say else []),
                f"translate {self._language} {line_id if unit.say else 'strings'}:",
                "",
                *(f"    {row}" for row in (*source, *unit.statements_for(self._text(unit)))),
                "",
            ]
        return rows

    def _text(self, unit: Unit) -> str:
        """People's translations come here unmasked, and one bare `%` stops the game."""
        text = self._translations.get(unit.line_id, unit.source)
        return markup_for(DIALOGUE_MARKUP if unit.say else STRING_MARKUP).repair(unit.source, text)
