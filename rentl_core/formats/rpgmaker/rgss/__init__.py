"""RPG Maker XP, VX and VX Ace: the `Data` folder, loose or in the game's archive."""

import io
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rentl_core.files.errors import BadFile
from rentl_core.files.fonts import glyphs_in
from rentl_core.formats.base import Font, Format, Patch, Release, SourceFile, Written
from rentl_core.formats.rpgmaker.engines import VX, VX_ACE, XP
from rentl_core.formats.rpgmaker.files import visit_files
from rentl_core.formats.rpgmaker.game import MARKUP, Game
from rentl_core.formats.rpgmaker.options import EventOptions, RpgMakerOptions
from rentl_core.formats.rpgmaker.rgss.archive import Archive
from rentl_core.formats.rpgmaker.rgss.fonts import family_named_in, family_of, with_font_script
from rentl_core.formats.rpgmaker.rgss.nodes import RubyFile
from rentl_core.formats.rpgmaker.rgss.scripts import code_of, visit_scripts
from rentl_core.formats.rpgmaker.rgss.title import visit_title
from rentl_core.formats.surroundings import Surroundings
from rentl_core.formats.walking import Source, Walk
from rentl_core.formats.wrapping import TextBox
from rentl_core.markup.base import markup_for
from rentl_schemas.lines import Script

_ENGINES = {".rvdata2": VX_ACE, ".rvdata": VX, ".rxdata": XP}
_ARCHIVES = (".rgss3a", ".rgss2a", ".rgssad")
_DATA_FILE = re.compile(r"(?:data/|(?!save))[^/]+\.(?:rvdata2?|rxdata)", re.IGNORECASE)
_SCRIPTS = re.compile(r"(?:.*/)?scripts\.(?:rvdata2?|rxdata)", re.IGNORECASE)
_SETTINGS = "game.ini"


class RgssFormat(Format):
    name = "rpgmaker_rgss"
    suffixes = (*_ENGINES, *_ARCHIVES)
    archives = _ARCHIVES
    Options = EventOptions
    _surroundings: Surroundings | None = None

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        if game.is_file():
            return game if game.suffix.lower() in _ARCHIVES else None
        for path in (*game.glob("*"), *game.glob("[Dd]ata/*")):
            if path.suffix.lower() in _ARCHIVES or (path.stem.lower() == "system" and path.suffix.lower() in _ENGINES):
                return game
        return None

    @property
    def shares_repeats(self) -> bool:
        return self.options_as(EventOptions).share_repeats

    def look_around(self, input_path: Path, workspace: Path) -> None:
        self._surroundings = Surroundings.of(input_path, workspace)

    def claims(self, name: str) -> bool:
        is_archive = "/" not in name and name.lower().endswith(_ARCHIVES)
        return is_archive or name.lower() == _SETTINGS or _DATA_FILE.fullmatch(name) is not None

    def unpack(self, name: str, path: Path) -> list[SourceFile]:
        with _opened(path, name) as stream:
            members = Archive(stream, name).members(lambda member: _DATA_FILE.fullmatch(member) is not None)
        return [SourceFile(f"{name}/{member}", members[member]) for member in sorted(members)]

    def read(self, files: Sequence[SourceFile]) -> Script:
        walk = self._new_walk(None, {})
        self._visit(walk, files)
        return walk.script()

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        walk = self._new_walk(language, translations)
        changed = self._visit(walk, files)
        loose = [SourceFile(file.name, changed.get(file.name, file.data)) for file in files if not _archive_of(file)]
        packed = [self._repacked(name, files, changed) for name in sorted({*map(_archive_of, files)} - {""})]
        return Written([*loose, *packed], list(walk.unwritten.values()))

    def title(self, files: Sequence[SourceFile]) -> str | None:
        lines = self.read([file for file in files if file.name.lower() == _SETTINGS]).lines
        return lines[0].text if lines else None

    def text_boxes(self, files: Sequence[SourceFile], language: str) -> Mapping[str, TextBox]:
        walk = self._new_walk(language, {})
        self._visit(walk, files)
        return walk.text_boxes

    def patch(self, release: Release) -> Patch:
        scripts = _scripts_among(release.sources)
        is_whole = any(_inner_name(file).lower().startswith("data/") for file in release.sources)
        place = 'the game\'s folder that holds "Game.exe"' if is_whole else 'the game\'s folder "Data"'
        if release.font is None:
            return Patch(release.export, place=place)
        if not (is_whole and scripts and (family := family_of(release.font))):
            warning = "patch.font is left out: it takes a font with a name, and the game's folder with its Scripts."
            return Patch(release.export, warnings=[warning], place=place)
        files = {file.name: file.data for file in release.export} | {f"Fonts/{release.font.name}": release.font.data}
        if name := _archive_of(scripts):
            archive, inner = Archive(io.BytesIO(files[name]), name), _inner_name(scripts)
            translated = SourceFile(inner, archive.members(inner.__eq__)[inner])
            files[name] = archive.repacked({inner: with_font_script(translated, family)})
        else:
            files[scripts.name] = with_font_script(SourceFile(scripts.name, files[scripts.name]), family)
        # Only VX and Ace load the fonts in their own folder.
        steps = [f"Install the font: open Fonts\\{release.font.name} and choose Install."]
        for_players = steps if scripts.name.lower().endswith(".rxdata") else []
        return Patch([SourceFile(*pair) for pair in files.items()], for_players, place=place)

    def fonts(self, release: Release) -> Sequence[Font]:
        if (scripts := _scripts_among(release.sources)) is None:
            return ()
        used = [release.font] if release.font else self._own_fonts(scripts)
        with suppress(BadFile):
            return [Font(font.name.rpartition("/")[2], glyphs_in(font.data, font.name)) for font in used]
        return ()

    def _own_fonts(self, scripts: SourceFile) -> list[SourceFile]:
        root = RubyFile(Source(self._new_walk(None, {}), scripts.name), scripts.name, scripts.data).root()
        stock = "VL Gothic" if scripts.name.lower().endswith(".rvdata2") else None
        family = family_named_in(filter(None, map(code_of, root.items() if root else ())), stock)
        game = self._surroundings
        shipped = (game.read(f"Fonts/{name}") for name in sorted(game.names_in("Fonts"))) if game and family else ()
        return [font for font in shipped if font and family_of(font) == family]

    def _new_walk(self, language: str | None, translations: Mapping[str, str]) -> Walk:
        return Walk(language, translations, keeps_speakers=self.settings.speaker_names == "keep")

    def _visit(self, walk: Walk, files: Sequence[SourceFile]) -> dict[str, bytes]:
        """The new content of the files that the game reads, by name."""
        used = _in_use(files)
        for file in files:
            if file not in used and file.name.lower() != _SETTINGS:
                reason = "The game does not read it: it is another engine's, or the archive has one of its name."
                Source(walk, file.name).skip("the whole file", "", reason)
        options = RpgMakerOptions.model_validate(self.settings.options)
        markup = markup_for(MARKUP, tuple(self.settings.markup_patterns))
        engine = _ENGINES[_suffix(used[0])] if used else VX_ACE
        game = Game(options, markup, self.source_language, walk.language, engine)
        data = [RubyFile(Source(walk, file.name), _inner_name(file), file.data) for file in used]
        scripts = [file for file in data if _SCRIPTS.fullmatch(file.source.name)]
        for file in scripts:  # First, since they may widen the screen.
            visit_scripts(game, file)
        visit_files(game, [file for file in data if file not in scripts])
        settings = (file for file in files if file.name.lower() == _SETTINGS)
        titled = {file.name: visit_title(game, Source(walk, file.name), file.data) for file in settings}
        return titled | {file.source.name: file.written() for file in data}

    def _repacked(self, name: str, files: Sequence[SourceFile], changed: Mapping[str, bytes]) -> SourceFile:
        assert self._surroundings is not None
        own = [file for file in files if _archive_of(file) == name]
        as_read = {_inner_name(file): file.data for file in own}
        with _opened(self._surroundings.folder / name, name) as stream:
            archive = Archive(stream, name)
            if archive.members(as_read.__contains__) != as_read:
                raise BadFile(name, "The archive has changed since it was read.", "Run again.")
            new = {_inner_name(file): data for file in own if (data := changed.get(file.name, file.data)) != file.data}
            return SourceFile(name, archive.repacked(new))


def _opened(path: Path, name: str) -> io.BufferedReader:
    try:
        if path.is_file():  # Opening a pipe could wait for ever.
            return path.open("rb")
    except OSError as error:
        raise BadFile(name, f"It cannot be read: {error.strerror}.", "Close the game.", code="io_error") from error
    raise BadFile(name, "There is no such file.", "Check the path.", code="io_error")


def _archive_of(file: SourceFile) -> str:
    head, slash, _ = file.name.partition("/")
    return head if slash and head.lower().endswith(_ARCHIVES) else ""


def _inner_name(file: SourceFile) -> str:
    return file.name.partition("/")[2] if _archive_of(file) else file.name


def _suffix(file: SourceFile) -> str:
    return Path(file.name).suffix.lower()


def _in_use(files: Sequence[SourceFile]) -> list[SourceFile]:
    """A game that was converted may keep the old engine's files. The archive wins over loose ones."""
    suffixes = [_suffix(file) for file in files]
    systems = [suffix for file, suffix in zip(files, suffixes, strict=True) if Path(file.name).stem.lower() == "system"]
    engine = next((suffix for suffix in _ENGINES if suffix in (systems or suffixes)), None)
    by_name: dict[str, SourceFile] = {}
    for file in sorted(files, key=lambda file: not _archive_of(file)):
        if _suffix(file) == engine:
            by_name.setdefault(_inner_name(file).lower(), file)
    return list(by_name.values())


def _scripts_among(files: Sequence[SourceFile]) -> SourceFile | None:
    return next((file for file in _in_use(files) if _SCRIPTS.fullmatch(file.name)), None)
