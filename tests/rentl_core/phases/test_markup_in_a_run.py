"""Plurals, tags and the newer formats, from the file through a model and the checks to the export."""

import json
import zipfile

import pytest

from rentl_core.scaffold.game import recognise
from tests.rentl_core.formats.test_yarn import table
from tests.support.games import DRAFT_ONLY
from tests.support.invoking import rentl

FISH = "Today {count, plural, one {you caught # fish} other {you caught # fishes}} in the bay."
NIGHT = "Good night.[if Stats.hunger > 20] Eat first.[else] Sleep well.[/if] [[Bye|So long]]"
CASES = {
    "json": ("en.json", json.dumps({"a": FISH, "b_one": "{{count}} coin", "b_other": "{{count}} coins"}), "few {"),
    "godot": ("text.csv", f"keys,en,_character\nA,{NIGHT},Coco\n", f"pl {NIGHT}"),
    "unity": ("text.csv", "Key,English(en)\nA,You have {n:plural:one coin|{} coins}.\n", "coin|{} coins|{} coins}"),
    "yarn": (
        "en.csv",
        table("en", (1, 'Ann: I have [plural value={0} one="a key" other="% keys"/].')),
        'many=""% keys',
    ),
    "xunity": (
        "Translation/pl/Text/a.txt",
        "Open the <b>gate</b>\\nright now=\n",
        "=pl Open the <b>gate</b>\\nright now",
    ),
    "subtitles": ("a.en.srt", "1\n00:00:01,000 --> 00:00:02,000\n[door creaks]\nWho is it?\n", "pl [door creaks]\nWho"),
    "po": (
        "pl/Map0001.po",
        '#. Choice (2 options)\nmsgid "Stay here\\nGo \\\\C[2]home"\nmsgstr ""\n',
        '"pl Stay here\\n"',
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_sound_answer_is_exported_without_a_finding_and_paid_for_once(game, name):
    file, content, expected = CASES[name]
    game.put(f"game/{file}", content)
    assert recognise(game.folder / "game").input_format == name
    quiet = [phase for phase in DRAFT_ONLY if phase != "qa"]
    game.configure(input_path="game", input_format=name, source_language="en", languages=["pl"], disabled=quiet)
    (language,) = game.run().languages
    assert (language.set_aside, language.findings_by_check) == (0, {})
    (exported,) = (path for path in (game.folder / "out/latest/pl").rglob("*") if path.is_file())
    assert expected in exported.read_text(encoding="utf-8")
    game.run()
    assert game.endpoint.take() == []
    done = rentl("patch", "--config", game.config_path, "-t", "pl", "-o", game.folder / "patch.zip")
    assert done.exit_code == 0, done.output
    with zipfile.ZipFile(game.folder / "patch.zip") as patch:
        assert patch.read(exported.relative_to(game.folder / "out/latest/pl").as_posix()) == exported.read_bytes()
