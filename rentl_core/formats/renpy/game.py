"""Sorts the input's files into the game's scripts and each language's translation files."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from rentl_core.files.decoding import Decoded, decode
from rentl_core.files.errors import BadFile
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.compiled import outline_of, statements_of
from rentl_core.formats.renpy.folders import OVERRIDES, START_UP, Folder, Shipped, TranslationFile
from rentl_core.formats.renpy.loading import CompiledFile, Loaded
from rentl_core.formats.renpy.outline import Code, Part, Said, Translated
from rentl_core.formats.renpy.pickles import Unreadable
from rentl_core.formats.renpy.sources import SourceReader
from rentl_core.formats.renpy.story import Story
from rentl_core.formats.renpy.units import Block, read_blocks
from rentl_schemas.lines import Problem

_UNDER_TL = re.compile(r"((?:game/)?tl/)([^/]+)/(.+)")
_HEADER = re.compile(r"^translate +(\w+) ", re.MULTILINE)
_LABEL = re.compile(r"^label +[\w.]+.*:", re.MULTILINE)
_START = re.compile(r"^label +start *:", re.MULTILINE)


class Game:
    def __init__(self, files: Sequence[SourceFile], is_excluded: Callable[[str], bool]) -> None:
        loaded = Loaded(files)
        self.prefix = loaded.prefix
        self.story = Story()
        self.folders: dict[str, Folder] = {}
        self.problems: list[Problem] = []
        self.unreadable: dict[str, str] = {}
        """From an archive or a compiled file, to the cause."""
        self.defined_elsewhere: set[tuple[str | None, str]] = set()
        """The language and id of each translation in a source file outside that language's folder."""
        self.archived: set[str] = {name for name, file in loaded.compiled.items() if file.is_archived}
        self._is_excluded = is_excluded
        self._shipped: dict[str, Shipped] = {}
        for archive, cause in loaded.unreadable.items():
            self._give_up(archive, cause)
        sources = {file.name.removeprefix(self.prefix) for file in loaded.sources}
        compiled = loaded.compiled.values()
        self._translations = [
            file for file in compiled if _UNDER_TL.match(file.name) and (file.is_archived or file.name not in sources)
        ]
        scripts = [file for file in compiled if not _UNDER_TL.match(file.name)]
        self._twins = [file for file in scripts if file.name in sources]
        self._sort(self._decode(loaded.sources), [file for file in scripts if file.name not in sources])
        self.folders.pop("None", None)  # The engine's name for the game's own language.
        self.speeches = self.story.speeches(self._known_ids)
        self.has_engines_files = any(
            file.has_dialogue_from_the_engine for folder in self.folders.values() for file in folder.files
        )
        """Whether the game has been prepared for translation, with files that the engine generated."""
        self._give_blocks_their_sources()

    @property
    def languages(self) -> set[str]:
        """The identifiers that the game already uses."""
        in_tl = {file.name.split("/")[1] for file in self._translations}
        return {*self.folders, *in_tl, *(each.language for each in self.story.translated)} - {"None"}

    def shipped(self, language: str) -> Shipped:
        if language not in self._shipped:
            shipped, parts = Shipped(), list[Part](self.story.translated)
            for file in self._translations:
                is_own = file.name.startswith(f"tl/{language}/")
                shipped.has_files |= is_own
                parts += self._outline(file) if is_own else _if_it_names(language, file)
            for part in parts:
                if isinstance(part, Translated) and part.language == language:
                    shipped.texts[part.line_id] = part.text
                elif isinstance(part, Code) and part.language == language:
                    shipped.code.append(part)
            self._shipped[language] = shipped
        return self._shipped[language]

    def _decode(self, sources: Sequence[SourceFile]) -> list[Decoded]:
        texts: list[Decoded] = []
        for file in sources:
            try:
                # These two are written afresh each time.
                texts += [] if file.name.endswith((OVERRIDES, START_UP)) else [_decoded(file)]
            except BadFile as error:
                self._refuse(error)
        return texts

    def _sort(self, texts: Sequence[Decoded], compiled: Sequence[CompiledFile]) -> None:
        outlines = {file.name: self._outline(file) for file in compiled}
        headers = {each.name: match[1] for each in texts if (match := _HEADER.search(each.text))}
        is_game = (
            not headers
            or any(_UNDER_TL.match(each.name) or _is_script(each, headers) for each in texts)
            or any(isinstance(part, Said) for outline in outlines.values() for part in outline)
        )
        if is_game:
            self._read_scripts(self._sort_game(texts), outlines)
        else:
            self._sort_translations(texts, headers)
            self.story.translated += (part for each in outlines.values() for part in each if type(part) is Translated)

    def _sort_game(self, texts: Sequence[Decoded]) -> dict[str, list[Block]]:
        """Gives the scripts."""
        scripts: dict[str, list[Block]] = {}
        for decoded in texts:
            if match := _UNDER_TL.match(decoded.name):
                self._add(decoded, match[1], match[2], match[3])
                continue
            try:
                blocks = scripts[decoded.name.removeprefix("game/")] = read_blocks(decoded.text, decoded.name)
            except BadFile as error:
                self._refuse(error)
                continue
            self._note_strays(blocks, None)
        for folder in self.folders.values():
            self._note_strays([block for file in folder.files for block in file.blocks], folder.language)
        return scripts

    def _read_scripts(self, sources: dict[str, list[Block]], compiled: dict[str, list[Part]]) -> None:
        reader = SourceReader()
        for name in sorted({*sources, *compiled}, key=lambda name: name[: -len(".rpy")]):
            try:
                outline = reader.outline(name, sources[name]) if name in sources else compiled[name]
            except BadFile as error:
                self._refuse(error)
                continue
            if outline or name in sources:
                self.story.add(name, outline, is_compiled=name not in sources)

    def _sort_translations(self, texts: Sequence[Decoded], headers: dict[str, str]) -> None:
        is_tl = any(name.startswith(f"{language}/") for name, language in headers.items())
        first = next(iter(headers.values()))
        for decoded in texts:
            folder, _, inner_name = decoded.name.partition("/")
            if is_tl and inner_name:
                self._add(decoded, "", folder, inner_name)
            elif not is_tl:
                self._add(decoded, None, headers.get(decoded.name, first), decoded.name)

    def _add(self, decoded: Decoded, parent: str | None, language: str, inner_name: str) -> None:
        folder = self.folders.setdefault(language, Folder(language, parent))
        try:
            folder.files.append(
                TranslationFile(decoded.name, inner_name, decoded, read_blocks(decoded.text, decoded.name))
            )
        except BadFile as error:
            folder.problems.append(error.problem)

    def _note_strays(self, blocks: Sequence[Block], folder: str | None) -> None:
        strays = (block for block in blocks if block.language != folder)
        self.defined_elsewhere.update((block.language, unit.line_id) for block in strays for unit in block.units)

    def _blocks(self) -> Iterator[Block]:
        return (block for folder in self.folders.values() for file in folder.files for block in file.blocks)

    def _give_blocks_their_sources(self) -> None:
        if bare := [
            block for block in self._blocks() if block.name not in (None, "python", "strings") and not block.units
        ]:
            units = {line_id: speech.unit for speech in self.speeches for line_id in speech.ids}
            for block in bare:
                if unit := units.get(block.name or ""):
                    block.take_source(unit)

    def _known_ids(self) -> set[str]:
        known = {block.name or "" for block in self._blocks()}
        for file in self._twins:
            with suppress(Unreadable):
                known.update(
                    part.identifier or "" for part in outline_of(statements_of(file.data)) if type(part) is Said
                )
        return known

    def _outline(self, file: CompiledFile) -> list[Part]:
        try:
            return outline_of(statements_of(file.data))
        except Unreadable as cause:
            if not self._is_excluded(file.name):
                self._give_up(file.origin, f"of {file.name}c in it, {cause}" if file.is_archived else str(cause))
            return []

    def _give_up(self, origin: str, cause: str) -> None:
        if not self._is_excluded(origin):
            self.unreadable.setdefault(origin, cause)

    def _refuse(self, error: BadFile) -> None:
        if not self._is_excluded(error.problem.file):
            self.problems.append(error.problem)


def _if_it_names(language: str, file: CompiledFile) -> list[Part]:
    """Another language's file is seldom worth unpickling."""
    with suppress(Unreadable):
        if language.encode() in (pickled := statements_of(file.data)):
            return outline_of(pickled)
    return []


def _decoded(file: SourceFile) -> Decoded:
    try:
        file.data.decode("utf-8")
    except UnicodeDecodeError as error:
        row = file.data.count(b"\n", 0, error.start) + 1
        raise BadFile(
            file.name, "This is not UTF-8, and Ren'Py reads nothing else.", "Save it as UTF-8.", row
        ) from error
    if b"\r" in file.data and b"\n" not in file.data:
        raise BadFile(file.name, "Its lines end in CR alone, which Ren'Py ignores.", "Save it with LF or CRLF.")
    return decode(file.data, file.name, encoding="utf-8")


def _is_script(decoded: Decoded, headers: dict[str, str]) -> bool:
    return bool((_START if decoded.name in headers else _LABEL).search(decoded.text))
