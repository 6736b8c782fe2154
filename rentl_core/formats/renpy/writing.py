"""Writes one language's folder: its own files with text put in, or the template's with its language taken out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from rentl_core.files.splicing import splice
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.catalogue import Catalogue
from rentl_core.formats.renpy.folders import OVERRIDES, OWN_FOLDER, WRITTEN_BY_RENTL, Folder, TranslationFile
from rentl_core.formats.renpy.reading import DIALOGUE_MARKUP, STRING_MARKUP
from rentl_core.formats.renpy.units import Block, Unit
from rentl_core.markup.base import markup_for

_Edit = tuple[int, int, str]


class Writing:
    def __init__(self, catalogue: Catalogue, code: str, translations: Mapping[str, str]) -> None:
        self._catalogue, self._translations = catalogue, translations
        self.language = catalogue.identifiers[code]
        self._shipped = catalogue.game.shipped(self.language)
        self._held = catalogue.held(code)
        # A source file would hide the compiled file of the same name, and with it the game's own translation.
        start = Folder("", catalogue.template.parent) if self._shipped.has_files else catalogue.template
        self.folder = catalogue.own.get(code, start)

    def files(self) -> Iterator[SourceFile]:
        additions = self._additions()
        for file in self.folder.files:
            text = file.decoded.text
            newline = "\r\n" if "\r\n" in text else "\n"
            is_own = self.folder.language == self.language
            text = splice(text, self._fill(file, newline) if is_own else self._convert(file, newline))
            if added := additions.pop(file.inner_name, None):
                heading = [] if WRITTEN_BY_RENTL in text else [WRITTEN_BY_RENTL, ""]
                text += newline.join([*([""] if text.endswith("\n") else ["", ""]), *heading, *added])
            yield SourceFile(self.name_for(file.inner_name), file.decoded.encode(text))
        for inner_name, added in additions.items():
            yield SourceFile(self.name_for(inner_name), "\n".join([WRITTEN_BY_RENTL, "", *added]).encode("utf-8-sig"))

    def name_for(self, inner_name: str) -> str:
        return self.folder.name_for(inner_name, self.language)

    def _fill(self, file: TranslationFile, newline: str) -> Iterator[_Edit]:
        for block in (block for block in file.blocks if block.language == self.language):
            kept = [unit for unit in block.units if unit.say or not self._is_taken(unit)]
            yield from _removals(block, kept) if block.units else ()
            for unit in kept:
                # An empty string would show as nothing, so beside translated lines it gets its source.
                fallback = unit.source if unit.current == "" and self._translations else unit.current
                if self._translations.get(self._catalogue.line_of(self.folder, unit), fallback) == unit.current:
                    continue
                if unit.text_span:
                    yield *unit.text_span, unit.quoted(self._text_for(unit))
                else:
                    yield self._rebuilt(unit, block, newline)

    def _convert(self, file: TranslationFile, newline: str) -> Iterator[_Edit]:
        """Nothing of the template's language stays: not its text, nor its fonts, styles and code."""
        for block in file.blocks:
            kept = [unit for unit in block.units if block.language == self.folder.language and not self._is_taken(unit)]
            yield from _removals(block, kept)
            if kept and block.header:
                start, end = block.header.span("language")
                yield block.head.start + start, block.head.start + end, self.language
                yield from (self._rebuilt(unit, block, newline) for unit in kept)

    def _is_taken(self, unit: Unit) -> bool:
        """A second `old` stops the game."""
        is_elsewhere = (self.language, unit.line_id) in self._catalogue.game.defined_elsewhere
        return is_elsewhere or unit.line_id in self._shipped.texts

    def _rebuilt(self, unit: Unit, block: Block, newline: str) -> _Edit:
        indent = " " * next(statement.indent for statement in block.body if not statement.is_comment)
        return *unit.body_span, (newline + indent).join(unit.statements_for(self._text_for(unit)))

    def _additions(self) -> dict[str, list[str]]:
        """By file, the rows for lines that the folder lacks, or that a compiled translation has otherwise."""
        shipped = self._shipped.texts
        present = {
            unit.line_id
            for file, unit in self.folder.units()
            if unit.line_id not in shipped or (unit.say and file.inner_name.startswith(f"{OWN_FOLDER}/"))
        }
        blocks: defaultdict[str, list[str]] = defaultdict(list)
        strings: defaultdict[str, list[str]] = defaultdict(list)
        overrides: list[str] = []
        for line_id, (unit, _, inner_name, _, other_ids) in self._catalogue.entries.items():
            missing = [each for each in (line_id, *other_ids) if each not in present]
            text = self._text_to_add(unit) if missing else None
            if text is None or (text == shipped.get(line_id) and line_id not in self._held):
                continue
            if self._shipped.has_files and not inner_name.startswith(f"{OWN_FOLDER}/"):
                inner_name = f"{OWN_FOLDER}/{inner_name}"
            if unit.say:
                blocks[inner_name] += (row for each in missing for row in self._block(unit, each, text))
            elif line_id in shipped:
                overrides.append(f"    strings[{unit.quoted(unit.source)}] = {unit.quoted(text)}")
            else:
                rows = (*_place_of(unit), f"old {unit.quoted(unit.source)}", *unit.statements_for(text))
                strings[inner_name] += [*(f"    {row}" for row in rows), ""]
        for inner_name, rows in strings.items():
            blocks[inner_name] += [f"translate {self.language} strings:", "", *rows]
        if overrides:
            blocks[OVERRIDES] = [
                "# The game's compiled translation has these strings, and a second `old` would stop the game.",
                "init 999 python hide:",
                f'    strings = renpy.game.script.translator.strings["{self.language}"].translations',
                *overrides,
                "",
            ]
        return blocks

    def _text_to_add(self, unit: Unit) -> str | None:
        if (self.language, unit.line_id) in self._catalogue.game.defined_elsewhere:
            return None
        own = self._held.get(unit.line_id)
        text = self._translations.get(unit.line_id, (own and own.current) or None)
        return None if text is None else _repaired(unit, text)

    def _block(self, unit: Unit, line_id: str, text: str) -> list[str]:
        body = (*(f"# {code}" for code in unit.code), *unit.statements_for(text))
        return [*_place_of(unit), f"translate {self.language} {line_id}:", "", *(f"    {row}" for row in body), ""]

    def _text_for(self, unit: Unit) -> str:
        line_id = self._catalogue.line_of(self.folder, unit)
        entry = self._catalogue.entries.get(line_id)
        unit = entry.unit if entry else unit
        return _repaired(unit, self._translations.get(line_id, unit.source))


def _removals(block: Block, kept: list[Unit]) -> Iterator[_Edit]:
    if not kept:
        yield block.head.start, block.end, ""
    elif len(kept) < len(block.units):
        starts = {unit.start for unit in kept}
        yield from ((unit.start, unit.body_span[1], "") for unit in block.units if unit.start not in starts)


def _place_of(unit: Unit) -> list[str]:
    return [f"# game/{unit.place.file}:{unit.place.row}"] if unit.place and unit.place.row else []


def _repaired(unit: Unit, text: str) -> str:
    """People's translations come here unmasked, and one bare `%` stops the game."""
    return markup_for(DIALOGUE_MARKUP if unit.say else STRING_MARKUP).repair(unit.source, text)
