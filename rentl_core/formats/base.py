"""What a format is. It turns bytes into lines and back; only the hooks that are given a path read the disk."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar

from rentl_core.registry import Registry
from rentl_schemas.base import Settings
from rentl_schemas.config.project import FormatsConfig
from rentl_schemas.lines import LineKind, Problem, Script

if TYPE_CHECKING:
    from rentl_core.formats.wrapping import TextBox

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


@dataclass(frozen=True)
class Font:
    name: str
    glyphs: frozenset[int] = field(repr=False)
    """The code points that it draws."""
    kinds: tuple[LineKind, ...] = tuple(LineKind)
    """The lines that it is used for. Fonts for the same kind stand in for each other."""


@dataclass(frozen=True)
class Release:
    """One language's export, with what it takes to make a patch of it."""

    input_path: Path
    language: str
    sources: Sequence[SourceFile]
    export: Sequence[SourceFile]
    font: SourceFile | None = None
    """The font that the config gives this language, under its bare file name."""
    supplied: frozenset[str] = frozenset()
    """The ids of lines whose translation is rentl's or a correction, and so not from the game as players have it."""

    @property
    def folder(self) -> Path:
        """What the files are named from."""
        return self.input_path if self.input_path.is_dir() else self.input_path.parent


@dataclass(frozen=True)
class Patch:
    files: Sequence[SourceFile]
    """Named from the input's folder. Those that equal the game's own are left out of the zip."""
    for_players: Sequence[str] = ()
    """Paragraphs for the players' README, such as how to switch language."""
    warnings: Sequence[str] = ()
    """For whoever makes the patch."""
    needed: frozenset[str] = frozenset()
    """Files to include even if they equal the game's, since an earlier export may have put them there."""
    place: str | None = None
    """Where players unzip it, as in "the folder that holds Game.exe". By default, a file of the input is named."""
    removal: Sequence[str] = ()
    """How players take it out. By default, they are told which files were replaced and added."""


@dataclass(frozen=True)
class Trial:
    """What the game's engine made of a patch. Empty where no engine tried it."""

    found: str | None = None
    warnings: Sequence[str] = ()
    screenshots: Sequence[SourceFile] = ()


class NoOptions(Settings):
    pass


class Format(ABC):
    """With no translations, `write` gives back the bytes that `read` got. With some, only their text changes."""

    name: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    """Lower-case endings of the files that it reads in a folder."""
    archives: ClassVar[tuple[str, ...]] = ()
    """Those of `suffixes` that `unpack` opens, since the whole file may be too large to read."""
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

    @property
    def shares_repeats(self) -> bool:
        """Whether lines that repeat word for word in one mouth are sent to a model once."""
        return False

    def look_around(self, input_path: Path, workspace: Path) -> None:  # noqa: B027 (optional hook)
        """Called before `claims` and `read`, to take in the game's settings that lie near the script. It may block."""

    def claims(self, name: str) -> bool:
        """Whether a file of the input folder is one to read."""
        return name.lower().endswith(self.suffixes)

    def unpack(self, name: str, path: Path) -> list[SourceFile]:
        """What `read` needs from an archive, under names that start with the archive's and a slash. It may block."""
        raise NotImplementedError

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

    def title(self, files: Sequence[SourceFile]) -> str | None:
        """For `rentl init`: the game's name, where some of its files give it."""
        return None

    def text_boxes(self, files: Sequence[SourceFile], language: str) -> "Mapping[str, TextBox]":
        """For the editor: by line id, the windows that `write` wraps translations for."""
        return {}

    def refresh(self, input_path: Path, workspace: Path) -> None:  # noqa: B027 (optional hook)
        """Has the engine bring the files up to date before a run reads them. It may block."""

    def patch(self, release: Release) -> Patch:
        """What players unzip over the input's folder. It may block, and read the game, but never changes it."""
        unused = f"A {self.name} patch cannot make the game use a font, so patch.font is left out."
        return Patch(release.export, warnings=[unused] if release.font else [])

    def fonts(self, release: Release) -> Sequence[Font]:
        """What the patched game draws its text with; nothing where that is unknown. It may block."""
        return ()

    def try_patch(self, release: Release, patch: Patch, workspace: Path) -> Trial:
        """Has the engine play a patched copy of the game. It may block."""
        return Trial()


FORMATS = Registry("rentl.formats", Format, "format")
