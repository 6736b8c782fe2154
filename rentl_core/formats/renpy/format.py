"""Ren'Py, from a whole game (as sources, compiled or in archives), from `tl`, or from one language's folder."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from rentl_core.errors import ConfigError, IngestError
from rentl_core.files.errors import BadFile
from rentl_core.files.fonts import glyphs_in
from rentl_core.formats.base import Font, Format, Patch, Release, SourceFile, Trial, Written
from rentl_core.formats.renpy import behind, loading, trial
from rentl_core.formats.renpy.catalogue import Catalogue
from rentl_core.formats.renpy.engine import Engine, locate
from rentl_core.formats.renpy.fonts import fonts_of
from rentl_core.formats.renpy.game import Game
from rentl_core.formats.renpy.languages import identifiers
from rentl_core.formats.renpy.options import SETTING, RenpyOptions
from rentl_core.formats.renpy.patch import make_patch
from rentl_core.formats.renpy.reading import Reading
from rentl_core.formats.renpy.writing import Writing
from rentl_schemas.lines import Script

_TITLE = re.compile(r"""define\s+config\.name\s*=\s*(?:_\(\s*)?u?["']""")


class RenpyFormat(Format):
    name = "renpy"
    suffixes = (".rpy", ".rpyc", ".rpa")
    archives = (".rpa",)
    Options = RenpyOptions
    shows_gaps_blank = True

    _last: tuple[list[SourceFile], Catalogue] | None = None
    _scripts_beside: Sequence[SourceFile] = ()

    @cached_property
    def _options(self) -> RenpyOptions:
        return self.options_as(RenpyOptions)

    def look_around(self, input_path: Path, workspace: Path) -> None:
        game, _ = locate(input_path) or (None, None)
        if game is None or not game.is_dir() or not input_path.is_relative_to(game / "tl") or input_path.is_file():
            return
        if not input_path.exists():
            advice = f"Set project.paths.input_path to {game}: rentl then needs no translation files."
            raise IngestError(f"The script {input_path} does not exist.", advice, code="io_error")
        if not self._options.refreshes:
            self._scripts_beside = behind.scripts_in(game, workspace)

    def claims(self, name: str) -> bool:
        """A built game carries the engine's own scripts in `renpy`, beside `game`."""
        is_the_engines = name.startswith(("renpy/common/", "lib/python", "lib/py3-", "lib/py2-", "old-game/"))
        return super().claims(name) and not is_the_engines

    def unpack(self, name: str, path: Path) -> list[SourceFile]:
        if not path.is_file():  # Opening a pipe could wait for ever.
            raise BadFile(name, "This is not a file.", "Put the archive there.", code="io_error")
        try:
            with path.open("rb") as archive:
                return loading.unpack(name, archive)
        except OSError as error:
            cause = f"It cannot be read: {error.strerror or error}."
            raise BadFile(name, cause, "Check its permissions.", code="io_error") from error

    def read(self, files: Sequence[SourceFile]) -> Script:
        catalogue = self._catalogue(files)
        script = Reading(catalogue, keep_names=self.settings.speaker_names == "keep").script()
        if self._scripts_beside and (notice := behind.how_far_behind(catalogue, self._scripts_beside)):
            return script.model_copy(update={"attention": [*script.attention, notice]})
        return script

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        """That language's files only. The game's scripts and its other languages are not copied."""
        return Written(list(Writing(self._catalogue(files, language), language, translations).files()))

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        def holds_scripts(folder: Path) -> bool:
            return any(any(folder.glob(pattern)) for pattern in ("*.rpy", "*.rpyc", "*.rpa", "*/*.rpy", "*/*.rpyc"))

        # The last two are a game for macOS, from outside and from inside its bundle.
        bundled = "Contents/Resources/autorun/game"
        for folder in (game / "game", *sorted(game.glob(f"*.app/{bundled}")), game / bundled):
            if holds_scripts(folder) or any(folder.glob("tl/*/*.rpy")):
                return folder
        is_inside = game.name in ("game", "tl") and any(game.rglob("*.rpy*"))
        return game if is_inside or any(file for suffix in cls.suffixes for file in game.glob(f"*{suffix}")) else None

    def title(self, files: Sequence[SourceFile]) -> str | None:
        named = (each.statement for each in self._catalogue(files).game.story.code if _TITLE.match(each.statement.code))
        return next((statement.strings[0].as_python for statement in named), None)

    def refresh(self, input_path: Path, workspace: Path) -> None:
        if not self._options.refreshes or not (engine := self._engine(workspace)):
            return
        game, only = _game_of(input_path)
        if not any(file.relative_to(game).parts[0] != "tl" for file in game.rglob("*.rpy")):
            return  # The engine lists no line of a compiled script.
        present = [folder.name for folder in game.glob("tl/*") if folder.is_dir()]
        names = identifiers(self.target_languages, self._options.languages, present)
        for language in [only] if only else names.values():
            engine.generate(game, language)

    def patch(self, release: Release) -> Patch:
        return make_patch(self._catalogue(release.sources, release.language), release, self.source_language)

    def fonts(self, release: Release) -> Sequence[Font]:
        if release.font:
            return [Font(release.font.name, glyphs_in(release.font.data, release.font.name))]
        catalogue = self._catalogue(release.sources, release.language)
        game, language = catalogue.game, catalogue.identifiers[release.language]
        return list(fonts_of(game, language, release.folder / game.prefix)) if game.story.files else []

    def try_patch(self, release: Release, patch: Patch, workspace: Path) -> Trial:
        if not (engine := self._engine(workspace)):
            return Trial()
        game, _ = _game_of(release.input_path)
        files = [
            SourceFile((release.folder / file.name).relative_to(game).as_posix(), file.data) for file in patch.files
        ]
        language = self._catalogue(release.sources, release.language).identifiers[release.language]
        return trial.try_patch(engine, game, files, language, self._options.engine_play_s)

    def _engine(self, workspace: Path) -> Engine | None:
        command = self._options.command
        return Engine(command, workspace, self._options.engine_timeout_s) if command else None

    def _catalogue(self, files: Sequence[SourceFile], *more_languages: str) -> Catalogue:
        """A run reads the game once, however many languages it writes."""
        last, codes = self._last, [*self.target_languages, *more_languages]
        if last and last[0] == list(files) and set(last[1].identifiers) == set(codes):
            return last[1]
        game = Game(files, self._options.excludes_file)
        catalogue = Catalogue(game, identifiers(codes, self._options.languages, sorted(game.languages)), self._options)
        self._last = list(files), catalogue
        return catalogue


def _game_of(input_path: Path) -> tuple[Path, str | None]:
    if found := locate(input_path):
        return found
    raise ConfigError(
        f"Ren'Py cannot run on {input_path}, since it is not in a folder named game.",
        f"Set project.paths.input_path to the game's folder, or remove {SETTING}.engine.",
    )
