"""Sorts the input's files into the game's scripts and each language's translation files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rentl_core.files.decoding import Decoded, decode
from rentl_core.files.errors import BadFile
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy.story import Story
from rentl_core.formats.renpy.units import Block, Unit, read_blocks
from rentl_schemas.lines import Problem

_UNDER_TL = re.compile(r"((?:game/)?tl/)([^/]+)/(.+)")
_HEADER = re.compile(r"^translate +(\w+) ", re.MULTILINE)
_LABEL = re.compile(r"^label +[\w.]+.*:", re.MULTILINE)


@dataclass(frozen=True)
class TranslationFile:
    name: str
    inner_name: str
    """From its language's folder."""
    decoded: Decoded
    blocks: list[Block]


@dataclass
class Folder:
    language: str
    parent: str | None
    """What comes before the language in a file's name. None where the input is the folder itself."""
    files: list[TranslationFile] = field(default_factory=list[TranslationFile])
    problems: list[Problem] = field(default_factory=list[Problem])

    def units(self) -> Iterator[tuple[TranslationFile, Unit]]:
        for file in self.files:
            for block in file.blocks:
                if block.language == self.language:
                    yield from ((file, unit) for unit in block.units)

    def name_for(self, inner_name: str, language: str) -> str:
        return inner_name if self.parent is None else f"{self.parent}{language}/{inner_name}"


class Game:
    def __init__(self, files: Sequence[SourceFile]) -> None:
        self.story = Story()
        self.folders: dict[str, Folder] = {}
        self.problems: list[Problem] = []
        self.defined_in_scripts: set[tuple[str | None, str]] = set()
        """The language and id of each translation that stands outside `tl`."""
        texts: list[Decoded] = []
        for file in sorted(files, key=lambda file: file.name):
            try:
                texts.append(_decoded(file))
            except BadFile as error:
                self.problems.append(error.problem)
        if any(_UNDER_TL.match(each.name) for each in texts) or any(map(_is_script, texts)):
            self._sort_game(texts)
        else:
            self._sort_translations(texts)
        self.folders.pop("None", None)  # The engine's name for the game's own language.

    def _sort_game(self, texts: Sequence[Decoded]) -> None:
        for decoded in texts:
            if match := _UNDER_TL.match(decoded.name):
                self._add(decoded, match[1], match[2], match[3])
                continue
            try:
                blocks = read_blocks(decoded.text, decoded.name)
            except BadFile as error:
                self.problems.append(error.problem)
                continue
            self.story.add(decoded.name.removeprefix("game/"), blocks)
            self.defined_in_scripts.update((block.language, unit.line_id) for block in blocks for unit in block.units)

    def _sort_translations(self, texts: Sequence[Decoded]) -> None:
        headers = {each.name: match[1] for each in texts if (match := _HEADER.search(each.text))}
        is_tl = any(name.startswith(f"{language}/") for name, language in headers.items())
        first = next(iter(headers.values()), None)
        for decoded in texts:
            folder, _, inner_name = decoded.name.partition("/")
            if is_tl and inner_name:
                self._add(decoded, "", folder, inner_name)
            elif not is_tl and first:
                self._add(decoded, None, headers.get(decoded.name, first), decoded.name)

    def _add(self, decoded: Decoded, parent: str | None, language: str, inner_name: str) -> None:
        folder = self.folders.setdefault(language, Folder(language, parent))
        try:
            folder.files.append(
                TranslationFile(decoded.name, inner_name, decoded, read_blocks(decoded.text, decoded.name))
            )
        except BadFile as error:
            folder.problems.append(error.problem)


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


def _is_script(decoded: Decoded) -> bool:
    return bool(_LABEL.search(decoded.text)) and not _HEADER.search(decoded.text)
