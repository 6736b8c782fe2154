"""Against the real engine. Needs Debian's renpy, renpy-thequestion, renpy-demo and xvfb."""

import itertools
import shutil
from contextlib import nullcontext
from pathlib import Path
from zipfile import ZipFile

import pytest

from rentl_core.errors import ExportError, IngestError
from rentl_core.files.fonts import glyphs_in
from rentl_core.formats.base import SourceFile
from rentl_core.formats.renpy import default_font, playing
from rentl_core.formats.renpy.playing import Copy
from rentl_core.formats.renpy.trial import try_patch
from rentl_core.markup.base import markup_for
from rentl_schemas.lines import LineKind
from tests.support.commands import said
from tests.support.format_contract import HOSTILE
from tests.support.games import DRAFT_ONLY
from tests.support.programs import require_program
from tests.support.renpy import (
    SAMPLES,
    archive,
    as_files,
    copy_of_sample,
    engine_command,
    engine_in,
    engines_lines,
    files_in,
    pack,
    renpy_format,
    run_engine,
    save,
)

pytestmark = pytest.mark.slow

GAMES = Path(__file__).with_name("renpy_games")


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    def copy(name, target=tmp_path / "copy"):
        return shutil.copytree(GAMES / name, target) if name == "odd" else copy_of_sample(name, target)

    monkeypatch.setenv("HOME", str(tmp_path))  # For the engine's saves.
    return copy


def translate_with_hostile_text(format_, game):
    """Into the game. Gives each line with the text that the engine should have for it."""
    files = files_in(game) + files_in(game, "*.rpa")
    script = format_.read(files)
    assert script.problems == []
    translations = {}
    for line, junk in zip(script.lines, itertools.cycle([*HOSTILE, "{b}[x]5%s", "a\u00a0b\u3000  c", '"""'])):
        markup = markup_for(line.markup)
        if markup.has_words(line.text):
            masked = markup.mask(line.text)
            translations[line.line_id] = markup.restore(f"{'' if '{}' in line.text else junk} {masked.text}", masked)
    save(game, format_.write(files, "de", translations).files)
    return [(line, translations[line.line_id]) for line in script.lines if line.line_id in translations]


def assert_engine_has(engines, translated):
    for line, expected in translated:
        if line.kind is LineKind.DIALOGUE:
            assert engines["german"][line.line_id] == [expected]
            expected % {}  # As the engine does when it shows the line; lint misses a bare percent sign.
        else:
            assert engines["strings"][line.text] == expected


@pytest.mark.parametrize("name", ["the_question", "demo", "odd"])
def test_sources_compiled_scripts_and_an_archive_all_give_the_engines_own_lines(copy_of, name):
    base = copy_of(name)
    sources = files_in(base / "game")
    translated = translate_with_hostile_text(renpy_format(), base / "game")
    engines = engines_lines(base)
    assert_engine_has(engines, translated)
    assert [key for key, [text] in engines["source"].items() if text.strip(".") and key not in engines["german"]] == []

    compiled = [file for file in files_in(base / "compiled", "*.rpyc") if not file.name.startswith("tl/")]
    packed = [SourceFile("scripts.rpa", archive({file.name: file.data for file in compiled}))]
    readings = []
    # The compiled files beside the sources show that this engine takes a full-width space for a plain one.
    for files in (sources + compiled if name == "odd" else sources, compiled, packed):
        lines = renpy_format().read(files).lines
        dialogue = {
            line.line_id: [line.text.replace("\u3000", " ")] for line in lines if line.kind is LineKind.DIALOGUE
        }
        assert dialogue == engines["source"]
        readings.append([(line.line_id, line.kind, line.scene_id, line.speaker) for line in lines])
        assert set(engines["marked"]) - {line.text for line in lines} == set()
    assert readings[0] == readings[1] == readings[2]


@pytest.mark.parametrize("refreshed", [True, False], ids=["refreshed", "from-another-language"])
def test_the_engine_reads_what_we_put_into_its_own_files(copy_of, refreshed):
    base = copy_of("the_question")
    shutil.copytree(SAMPLES / "the_question/game/tl/french", base / "game/tl/french")
    format_ = renpy_format(engine=engine_command())
    if refreshed:
        format_.refresh(base / "game", base)
    translated = translate_with_hostile_text(format_, base / "game")
    assert_engine_has(engines_lines(base), translated)
    lint = run_engine(base, "lint", "--error-code")
    assert lint.returncode == 0, lint.stdout + lint.stderr


def test_a_translation_that_the_game_ships_compiled_is_overridden_without_a_clash(copy_of):
    base = copy_of("odd")
    translate_with_hostile_text(renpy_format(), base / "game")
    engines_lines(base)
    pack(base)
    files = files_in(base / "game", "*.rpa")
    lines = renpy_format().read(files).lines
    assert all(line.existing for line in lines)
    corrected = [(line, f"Neu: {line.text}") for line in lines]
    save(base / "game", renpy_format().write(files, "de", {line.line_id: text for line, text in corrected}).files)
    assert_engine_has(engines_lines(base), corrected)


def test_a_script_that_the_engine_refuses_stops_the_refresh_with_its_words(copy_of):
    base = copy_of("odd")
    (base / "game" / "broken.rpy").write_text("label broken:\n    not a statement\n", encoding="utf-8")
    with pytest.raises(IngestError, match=r'broken\.rpy", line 2'):
        renpy_format(["fr"], engine=engine_command()).refresh(base / "game", base)


def test_the_engines_own_font_is_as_we_know_it():
    engine_command()
    assert glyphs_in((SAMPLES / "renpy/common" / default_font.NAME).read_bytes(), "") == default_font.GLYPHS


def test_a_packed_game_is_patched_and_played_to_its_end(copy_of, game, tmp_path):
    require_program("Xvfb")
    base = copy_of("the_question", game.folder / "question")
    engines_lines(base)
    pack(base)
    as_sold = files_in(base / "game", "*.rp*")
    shutil.copy(SAMPLES / "sdk-fonts/SourceHanSansLite.ttf", game.folder / "han.ttf")
    options = {"engine": engine_command(), "engine_play_s": 0}
    config = {"patch": {"font": "han.ttf"}, "project": {"formats": {"options": options}}}
    settings = {"source_language": "en", "languages": ("ko",), "disabled": DRAFT_ONLY}
    game.configure(input_path="question/game", input_format="renpy", config=config, **settings)
    game.run()
    game.put("fixes.csv", "source,fix\nHi there! How was class?,안녕! 수업은 어땠어?\n")
    said(game, "review", "import", game.folder / "fixes.csv")
    assert "has the korean text for 70 of its 70 lines" in said(game, "patch")
    assert files_in(base / "game", "*.rp*") == as_sold

    with ZipFile(game.folder / "out/patches/test-ko.zip") as patch:
        files = [SourceFile(name, patch.read(name)) for name in patch.namelist()]
    copy = Copy(engine_in(base), base / "game", tmp_path / "played", files)
    played = copy.play(200)
    assert (played.language, played.faults, played.last_words) == ("korean", [], None)
    assert (len(played.lines), played.endings, played.stop) == (70, 3, "done")
    assert [line.text for line in played.lines.values() if "ko " not in line.text] == ["안녕! 수업은 어땠어?"]
    assert [text[:3] for text in played.choices] == ["ko "] * 4
    assert any(text.startswith("ko ") and text.endswith(" 1") for text in played.save_screen), played.save_screen
    assert played.fonts == ["tl/korean/zz_rentl/han.ttf", "DejaVuSans.ttf"]
    again = copy.play(0)
    assert (again.stop, again.language) == ("time", None)


UNRULY = """
screen stuck():
    text "Drag the key to the door."
    textbutton "Quit" action Quit(confirm=False)
screen crossing():
    textbutton "Left" action Return("left")
    textbutton "Right" action Jump("forever")
label start:
    $ name = renpy.input("Your name?")
    $ open(config.gamedir + "/photo.png", "w").write("overwritten")
    $ shared.save()
    "Hello, [name]." id hello
    $ 1 / 0
    call screen crossing
    call screen stuck
label forever:
    "Again." id again
    jump forever
init python:
    shared = MultiPersistent("series")
"""


@pytest.fixture
def try_text(tmp_path, monkeypatch):
    """Tries a patch that gives the greeting of a game with an exception, a dead end and a loop of its own."""
    home = tmp_path / "home"
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr(playing, "PATIENCE", 10)
    save(home / "game", as_files({"script.rpy": UNRULY, "photo.png": "mine"}))

    def try_(text, more=""):
        patch = f'define config.language = "german"\ntranslate german hello:\n    "{text}"\n{more}'
        return try_patch(engine_in(home), home / "game", as_files({"tl/german/a.rpy": patch}), "german", 100)

    yield try_
    assert sorted(path.name for path in home.rglob("*")) == ["game", "photo.png", "script.rpy"]
    assert (home / "game/photo.png").read_text() == "mine"


def test_the_trial_says_how_far_it_got_and_does_not_blame_the_patch_for_the_games_exception(try_text):
    require_program("Xvfb")
    trial = try_text("Hallo, [name].")
    for part in (
        "played 2 of them, and showed 1 translated",
        "taken: 2;",
        "screen at game/script.rpy:15",
        "nothing new",
    ):
        assert part in trial.found
    [warning] = trial.warnings
    assert "without the patch too:\n  game/script.rpy:13: ZeroDivisionError" in warning
    assert "dialogue.png" in [file.name for file in trial.screenshots]


def test_an_exception_that_only_the_patch_brings_is_refused_with_file_and_line(try_text):
    require_program("Xvfb")
    with pytest.raises(ExportError, match=r"game/tl/german/a\.rpy:3: .*'nome'") as refusal:
        try_text("Hallo, [nome].")
    assert "ZeroDivisionError" not in str(refusal.value)


def test_a_patch_that_does_not_load_is_refused(try_text):
    with pytest.raises(ExportError, match=r'(?s)but not with the german patch.*a\.rpy", line 4'):
        try_text("Hallo.", "not a statement\n")


def test_without_a_display_the_game_is_only_loaded(try_text, monkeypatch):
    monkeypatch.setattr(playing, "display", lambda: nullcontext(None))
    trial = try_text("Hallo.")
    assert "1 of its 2 lines" in trial.found
    assert "no display" in trial.warnings[0]


def test_a_patch_that_the_engine_would_stop_at_is_not_written(copy_of, game):
    base = copy_of("odd", game.folder / "odd")
    game.put("odd/game/tl/german/own.rpy", 'translate german strings:\n    old "Leave"\n    new "Gehen{/b}"\n')
    settings = {"source_language": "en", "languages": ("de",), "disabled": DRAFT_ONLY}
    game.configure(input_path="odd", input_format="renpy", **settings)
    game.run()
    config = {"project": {"formats": {"options": {"engine": engine_command()}}}}
    game.configure(input_path="odd", input_format="renpy", config=config, **settings)
    assert "would stop at 1 german texts: Gehen{/b}" in said(game, "patch", exit_code=22)
    assert not list(game.folder.rglob("*.zip"))
    assert not list(base.rglob("*start_up*"))
