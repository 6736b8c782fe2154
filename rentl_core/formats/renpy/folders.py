"""A language's translation files."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rentl_core.files.decoding import Decoded
from rentl_core.formats.renpy.outline import Code
from rentl_core.formats.renpy.units import Block, Unit
from rentl_schemas.lines import Problem

WRITTEN_BY_RENTL = "# Written by rentl from the game's scripts."
"""Stands before the blocks that no template had."""
OWN_FOLDER = "zz_rentl"
"""Within a language's folder. The engine loads it last, and no file of the game's has its name."""
OVERRIDES, START_UP = f"{OWN_FOLDER}/_overrides.rpy", f"{OWN_FOLDER}/_start_up.rpy"


@dataclass(frozen=True)
class TranslationFile:
    name: str
    inner_name: str
    """From its language's folder."""
    decoded: Decoded
    blocks: list[Block]

    @property
    def has_dialogue_from_the_engine(self) -> bool:
        end = len(self.decoded.text.partition(WRITTEN_BY_RENTL)[0])
        return any(unit.say for block in self.blocks if block.head.start < end for unit in block.units)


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


@dataclass
class Shipped:
    """A language's translation that the game has only in compiled form, and that rentl therefore cannot edit."""

    texts: dict[str, str | None] = field(default_factory=dict[str, str | None])
    """By line id. None where the translator has taken the line out."""
    code: list[Code] = field(default_factory=list[Code])
    has_files: bool = False
