"""Ren'Py translation files, from a language's folder, from `tl`, or from a whole game."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints, field_validator

from rentl_core.formats.base import Format, SourceFile, Written
from rentl_core.formats.renpy import engine
from rentl_core.formats.renpy.catalogue import Catalogue
from rentl_core.formats.renpy.game import Game
from rentl_core.formats.renpy.languages import identifiers
from rentl_core.formats.renpy.reading import Reading
from rentl_core.formats.renpy.writing import Writing
from rentl_schemas.base import Settings
from rentl_schemas.lines import Problem, Script
from rentl_schemas.primitives import Language, Text

_NO_TRANSLATION_FILES = (
    "The game has no translation files yet. Choose Generate Translations in the Ren'Py launcher, for any language, "
    "or set `engine` under [project.formats.options] to renpy.sh or renpy.exe, and each run will do it."
)


class RenpyOptions(Settings):
    engine: Text | Annotated[list[Text], Field(min_length=1)] | None = None
    """Ren'Py's program, or a command as a list. Each run then has it refresh the translation files first."""
    engine_timeout_s: float = Field(default=300, gt=0)
    """How long the engine may take for one language."""
    languages: dict[Language, Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]] = {}
    """The game's identifier for a target, such as `{ de = "deutsch" }`."""
    keep_existing: bool = True
    """Whether translations in a target's own folder count as people's work."""

    @field_validator("languages")
    @classmethod
    def _name_one_folder_each(cls, languages: dict[str, str]) -> dict[str, str]:
        if len({"None", *languages.values()}) <= len(languages):
            raise ValueError("give each language its own identifier, other than None")
        return languages


class RenpyFormat(Format):
    name = "renpy"
    suffixes = (".rpy",)
    Options = RenpyOptions
    shows_gaps_blank = True

    def claims(self, name: str) -> bool:
        """A built game carries the engine's own scripts in `renpy`, beside `game`."""
        return super().claims(name) and not name.startswith(("renpy/common/", "lib/python", "lib/py3-", "lib/py2-"))

    def read(self, files: Sequence[SourceFile]) -> Script:
        game = Game(files)
        if not game.folders:
            nothing = Problem(file=files[0].name if files else ".", message=_NO_TRANSLATION_FILES)
            return Script(lines=[], problems=game.problems or [nothing])
        return Reading(
            self._catalogue(game, self.target_languages),
            keep_names=self.settings.speaker_names == "keep",
            keep_existing=self.options_as(RenpyOptions).keep_existing,
        ).script()

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        """That language's files only. The game's scripts and its other languages are not copied."""
        game = Game(files)
        if not game.folders:
            return Written([])
        catalogue = self._catalogue(game, [*self.target_languages, language])
        return Written(list(Writing(catalogue, language, translations).files()))

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        if any(any((game / "game").glob(pattern)) for pattern in ("*.rpy", "*.rpyc", "*.rpa", "*/*.rpy", "tl/*/*.rpy")):
            return game / "game"
        return game if any(game.glob("*.rpy")) or (game.name in ("game", "tl") and any(game.rglob("*.rpy"))) else None

    @classmethod
    def advice(cls, input_path: Path) -> str | None:
        is_game = input_path.name == "game"
        ready = not is_game or any(file.parent.name != "None" for file in input_path.glob("tl/*/**/*.rpy"))
        return None if ready else _NO_TRANSLATION_FILES

    def refresh(self, input_path: Path, workspace: Path) -> None:
        options = self.options_as(RenpyOptions)
        if options.engine is None:
            return
        command = [options.engine] if isinstance(options.engine, str) else options.engine
        game, only = engine.locate(input_path)
        present = [folder.name for folder in game.glob("tl/*") if folder.is_dir()]
        for language in [only] if only else identifiers(self.target_languages, options.languages, present).values():
            engine.generate(command, game, language, workspace, options.engine_timeout_s)

    def _catalogue(self, game: Game, codes: Sequence[str]) -> Catalogue:
        options = self.options_as(RenpyOptions)
        names = identifiers(codes, options.languages, game.folders)
        return Catalogue(game, names, refreshed=options.engine is not None)
