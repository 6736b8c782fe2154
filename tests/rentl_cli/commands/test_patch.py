import json
from zipfile import ZipFile

import pytest

from rentl_core.formats.ks import KsFormat
from tests.support.commands import envelope, said
from tests.support.fonts import ASCII, font
from tests.support.games import DRAFT_ONLY, script


def configure(game, **config):
    game.configure(
        input_path="game", input_format="name_message", languages=("en", "de"), disabled=DRAFT_ONLY, config=config
    )


def write(game, *messages):
    game.put("game/story/a.json", json.dumps([{"message": each} for each in messages], ensure_ascii=False))


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def translated(game):
    configure(game, patch={"credits": ["Translation: the Lighthouse team"]})
    write(game, "おはよう。", "またね。", "……")
    game.put("game/story/b.json", '[{"message": "……"}]')
    game.run()
    return game


def test_each_language_gets_a_zip_of_what_changed_and_the_game_stays_as_it_is(translated):
    before = (translated.folder / "game/story/a.json").read_bytes()
    translated.endpoint.take()
    assert "en: 2 of 2 lines translated, 0 reviewed." in said(translated, "patch")
    for language in ("en", "de"):
        files = contents(translated.folder / f"out/patches/test-{language}.zip")
        assert list(files) == [f"README-{language}.txt", "story/a.json"]
        assert files["story/a.json"] == (translated.folder / f"out/latest/{language}/story/a.json").read_bytes()
    assert (translated.folder / "game/story/a.json").read_bytes() == before
    assert translated.sent() == []


def test_the_readme_counts_a_correction_made_since_the_run(translated):
    write(translated, "おはよう。", "またね。", "新しい朝。")
    sheet = translated.folder / "fixes.csv"
    sheet.write_text("source,fix\nおはよう。,Morning!\n", encoding="utf-8")
    said(translated, "review", "import", sheet, "-t", "en")
    assert "Untranslated, and shown in the source language: 1." in said(translated, "patch", "-t", "en")
    files = contents(translated.folder / "out/patches/test-en.zip")
    text = " ".join(files["README-en.txt"].decode().split())
    for expected in (
        "2 of 3 lines (66%)",
        "by a person: 1 (33%)",
        'holds "story"',
        "replaced story/a.json",
        "Lighthouse",
    ):
        assert expected in text
    assert b"Morning!" in files["story/a.json"]


def test_the_export_phase_and_the_command_give_the_same_bytes(translated, tmp_path):
    configure(translated, phases={"export": {"patch": True}})
    report = translated.run()
    assert translated.statuses()["export en"] == "completed"
    said(translated, "patch", "-t", "en", "-o", tmp_path / "mine.zip")
    for folder in ("latest", f"run-{report.run_id}"):
        assert (translated.folder / "out" / folder / "test-en.zip").read_bytes() == (tmp_path / "mine.zip").read_bytes()
    translated.run()
    assert translated.statuses()["export en"] == "up_to_date"


def test_findings_that_reach_fail_on_are_counted_and_keep_the_patch_out_of_latest(translated):
    checks = {"unsupported_characters": {"allowed_ranges": ["0"]}}
    config = {
        "quality": {"fail_on": "major"},
        "checks": checks,
        "phases": {"export": {"patch": True}, "qa": {"agents": []}},
    }
    translated.configure(input_path="game", input_format="name_message", disabled=("context", "edit"), config=config)
    report = translated.run()
    assert (translated.folder / f"out/run-{report.run_id}/test-en.zip").exists()
    assert not (translated.folder / "out/latest/test-en.zip").exists()
    assert "reach quality.fail_on: 2." in said(translated, "patch", "--strict", exit_code=20)
    assert not (translated.folder / "out/patches").exists()
    assert envelope(translated, "patch")["data"]["patches"][0]["counts"]["failing"] == 2


def test_a_format_that_cannot_use_a_font_says_so(translated):
    (translated.folder / "a.ttf").write_bytes(font(ASCII))
    configure(translated, patch={"font": {"de": "a.ttf"}})
    assert "patch.font is left out" in said(translated, "patch", "-t", "de")
    assert "patch.font" not in said(translated, "patch", "-t", "en")


@pytest.mark.parametrize(
    ("arguments", "config", "exit_code", "cause"),
    [
        (["-o", "a.zip"], {}, 11, "name one with -t"),
        (["-t", "en", "-o", "rentl.toml"], {}, 11, "End it with .zip"),
        (["-t", "en", "-o", "game/a.zip"], {}, 11, "inside the game"),
        (["-t", "fr"], {}, 11, "not a target language"),
        ([], {"font": "absent.ttf"}, 10, "absent.ttf, which is not a file"),
        ([], {"font": "rentl.toml"}, 11, "cannot be read as a font"),
        ([], {"font": "../a.ttf"}, 10, "outside the workspace"),
        ([], {"font": {"ko": "a.ttf"}}, 11, "'ko' is not a target language"),
    ],
)
def test_what_cannot_work_is_refused(translated, monkeypatch, arguments, config, exit_code, cause):
    monkeypatch.chdir(translated.folder)
    configure(translated, patch=config)
    assert cause in said(translated, "patch", *arguments, exit_code=exit_code)
    assert not list(translated.folder.rglob("*.zip"))


def test_there_is_no_patch_before_a_run(game):
    configure(game)
    write(game, "おはよう。")
    assert "run-pipeline" in said(game, "patch", exit_code=20)


def test_a_table_makes_no_patch(game):
    game.write(script(2))
    game.run()
    assert "exports a jsonl table" in said(game, "patch", exit_code=22)


def test_lines_that_a_kirikiri_games_encoding_cannot_hold_count_as_untranslated(game):
    game.put("game/data/system/Config.tjs", "function MessageLayer_config() {}")
    scenario = game.folder / "game/data/first.ks"
    scenario.write_bytes("おはよう、いい天気だね。[p]\nまたね、気をつけて。[p]\n".encode("cp932"))
    assert "utf-16" in KsFormat.advice(game.folder / "game")
    (game.folder / "a.ttf").write_bytes(font(ASCII))
    config = {"patch": {"font": "a.ttf"}}
    game.configure(input_path="game", input_format="ks", languages=("ko",), disabled=DRAFT_ONLY, config=config)
    game.run()
    assert "No ko line can be written" in said(game, "patch", exit_code=20)

    game.put("fixes.csv", "source,fix\nまたね、気をつけて。,OK\n")
    said(game, "review", "import", game.folder / "fixes.csv")
    output = said(game, "patch")
    assert "1 of 2 lines translated" in output
    assert "a KiriKiri patch cannot carry a font" in output
    assert b"(50%)" in contents(game.folder / "out/patches/test-ko.zip")["README-ko.txt"]

    scenario.write_bytes("またね。[p]".encode("utf-16"))
    assert KsFormat.advice(game.folder / "game") is None
