"""Ren'Py's patch and fonts, without the engine."""

from zipfile import ZipFile

import pytest

from tests.support.commands import said
from tests.support.fonts import ASCII, font
from tests.support.games import DRAFT_ONLY
from tests.support.renpy import archive

SCRIPT = 'label start:\n    "The well is dry."\n'
HANGUL = "우물이 말랐다"


def configure(game, input_path="Rain/game", **config):
    settings = {"source_language": "en", "languages": ("ko",), "disabled": DRAFT_ONLY}
    game.configure(input_path=input_path, input_format="renpy", config=config, **settings)


def corrected_to_hangul(game):
    game.put("fixes.csv", f"source,fix\nThe well is dry.,{HANGUL}\n")
    game.run()
    said(game, "review", "import", game.folder / "fixes.csv")
    return game.run().message


def patch(game):
    said(game, "patch")
    return ZipFile(game.folder / "out/patches/test-ko.zip")


@pytest.fixture
def rain(game):
    configure(game)
    game.put("Rain/game/script.rpy", SCRIPT)
    (game.folder / "hangul.ttf").write_bytes(font(ASCII + HANGUL))
    return game


def test_a_run_says_what_the_engines_own_font_lacks_until_the_config_names_one(rain):
    assert "boxes in 1 ko line: the font DejaVuSans.ttf lacks 우, 물" in corrected_to_hangul(rain)
    configure(rain, patch={"font": "hangul.ttf"})
    assert not rain.run().needs_attention
    assert rain.sent() == []
    assert patch(rain).read("tl/korean/zz_rentl/hangul.ttf") == (rain.folder / "hangul.ttf").read_bytes()


@pytest.mark.parametrize(
    ("code", "lacking"),
    [
        ('define gui.text_font = "fonts/latin.ttf"', "fonts/latin.ttf"),
        ('define body = "Hangul.ttf"\ndefine gui.text_font = body', None),
        ('define gui.text_font = "Hangul.ttf"\nstyle say_dialogue:\n    font "latin.ttf"', "latin.ttf"),
        ('define gui.text_font = "latin.ttf"\ntranslate korean python:\n    gui.text_font = "Hangul.ttf"', None),
        ('translate japanese python:\n    gui.text_font = "Hangul.ttf"', "DejaVuSans.ttf"),
        ('define gui.text_font = FontGroup().add("latin.ttf", None, None)', None),
    ],
)
def test_the_font_is_the_one_that_the_game_uses_for_that_language(rain, code, lacking):
    fonts = {"fonts/latin.ttf": font(ASCII), "hangul.ttf": font(HANGUL)}
    (rain.folder / "Rain/game/fonts.rpa").write_bytes(archive(fonts))
    rain.put("Rain/game/gui.rpy", code + "\n")
    notice = corrected_to_hangul(rain)
    assert f"the font {lacking} lacks" in notice if lacking else "boxes" not in notice


@pytest.mark.parametrize(
    ("input_path", "start", "place"), [("Rain", "game/", "main folder, which"), ("Rain/game", "", '"game", inside')]
)
def test_the_patch_is_whole_even_after_it_was_installed_into_the_input(rain, input_path, start, place):
    configure(rain, input_path)
    rain.run()
    first = patch(rain)
    assert first.namelist()[1:] == [f"{start}tl/korean/{name}.rpy" for name in ("script", "zz_rentl/_start_up")]
    assert place in " ".join(first.read("README-ko.txt").decode().split())
    contents = {name: first.read(name) for name in first.namelist()}
    first.extractall(rain.folder / input_path)
    rain.run()
    assert rain.sent() == []
    second = patch(rain)
    assert {name: second.read(name) for name in second.namelist()} == contents


def test_the_games_own_translation_is_left_out_where_it_is_unchanged(rain):
    rain.put("Rain/game/tl/korean/menu.rpy", 'translate korean strings:\n    old "Quit"\n    new "종료"\n')
    rain.run()
    assert [name for name in patch(rain).namelist() if "menu" in name] == []


def test_no_patch_overwrites_the_language_that_serves_as_template(rain):
    rain.put("Rain/game/tl/french/menu.rpy", 'translate french strings:\n    old "Quit"\n    new ""\n')
    configure(rain, "Rain/game/tl/french")
    assert "behind the game's scripts" in rain.run().message
    assert "folder of another language" in said(rain, "patch", exit_code=22)


def test_a_game_with_an_engine_and_no_translation_files_is_planned_without_running_it(rain):
    configure(rain, project={"formats": {"options": {"engine": "absent/renpy.sh"}}})
    assert "1 new" in said(rain, "plan")
    configure(rain, "Rain/game/tl")
    assert "needs no translation files" in said(rain, "plan", exit_code=21)


@pytest.mark.parametrize("with_script", [True, False])
def test_a_first_run_carries_a_persons_translation_over_to_the_mended_line(rain, with_script):
    def block(line_id, source, text):
        return f'# game/script.rpy:2\ntranslate korean {line_id}:\n    # "{source}"\n    "{text}"\n\n'

    blocks = block("start_0000000a", "The wel is dry.", HANGUL) + block("start_0000000b", "The well is dry.", "")
    rain.put("Rain/game/tl/korean/script.rpy", blocks)
    configure(rain, "Rain/game" if with_script else "Rain/game/tl")
    [korean] = rain.run().languages
    assert (rain.sent(), korean.findings_by_check) == ([], {"correction_outdated": 1})
    [export] = (rain.folder / "out/latest/ko").rglob("script.rpy")
    assert f'# "The well is dry."\n    "{HANGUL}"' in export.read_text(encoding="utf-8")


def test_a_correction_follows_its_line_when_the_game_is_patched_and_its_template_is_not(rain):
    rain.put("Rain/game/tl/french/script.rpy", 'translate french start_0000000a:\n    # "The well is dry."\n    ""\n')
    corrected_to_hangul(rain)
    rain.put("Rain/game/script.rpy", SCRIPT.replace("dry.", "dry!") + '    "Bring a rope."\n')
    rain.run()
    assert "Bring a rope." in rain.sent()
    assert f'# "The well is dry!"\n    "{HANGUL}"' in patch(rain).read("tl/korean/script.rpy").decode()
