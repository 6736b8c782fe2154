"""What a format is. It turns bytes into lines and back, and never touches the disk."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeVar

from rentl_core.registry import Registry
from rentl_schemas.base import Settings
from rentl_schemas.config.project import FormatsConfig
from rentl_schemas.lines import Problem, Script

Shape = TypeVar("Shape", bound=Settings)


@dataclass(frozen=True)
class SourceFile:
    name: str
    """Relative to the input folder, with forward slashes; for a single file, its name."""
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Written:
    files: list[SourceFile]
    problems: list[Problem] = field(default_factory=list[Problem])
    """Lines that could not be written and keep their source text. They are warnings: the files are sound."""


class NoOptions(Settings):
    pass


class Format(ABC):
    """With no translations, `write` gives back the bytes that `read` got. With some, only their text changes."""

    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    """Lower-case endings of the files that it reads in a folder."""
    Options: ClassVar[type[Settings]] = NoOptions
    """The shape of `[project.formats.options]`."""
    shows_gaps_blank: ClassVar[bool] = False
    """Whether the game shows nothing for a line that is left untranslated. A run then writes its source text."""

    def __init__(self, settings: FormatsConfig, source_language: str, target_languages: Sequence[str]) -> None:
        self.settings = settings
        self.source_language = source_language
        self.target_languages = target_languages

    def options_as(self, shape: type[Shape]) -> Shape:
        """`[project.formats.options]`, which the config's loader has checked against `Options`."""
        return shape.model_validate(self.settings.options)

    def claims(self, name: str) -> bool:
        """Whether a file of the input folder is one to read."""
        return name.lower().endswith(self.suffixes)

    @abstractmethod
    def read(self, files: Sequence[SourceFile]) -> Script:
        """Lines in story order, with ids that are unique over all files. Bad input is a `Problem`, not a crash."""

    @abstractmethod
    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        """Every file again, with the translations, by line id, in place. Whatever they hold stays text."""

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        """For `rentl init`: the file or folder under `game`, or `game` itself, that this format would read."""
        return None

    @classmethod
    def advice(cls, input_path: Path) -> str | None:
        """For `rentl init`: what the user must do before the first run, if anything."""
        return None

    def refresh(self, input_path: Path, workspace: Path) -> None:  # noqa: B027 (optional hook)
        """Has the engine bring the files up to date before a run reads them. It may block."""


FORMATS = Registry("rentl.formats", Format, "format")
