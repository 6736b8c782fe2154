import json

from rentl_core.formats.name_message import NameMessageFormat
from tests.support.engine_files import Game
from tests.support.format_contract import FormatContract

INTRO = """[
  {"name": "葵", "message": "疲れた。", "voice": 1.50},
  {"message": "朝だ。\\r\\n霧が深い。"},
  {"message": ""},
  {"message": null},
  {"names": ["葵", "船長"], "message": "えっ"}
]
"""


class TestContract(FormatContract):
    format_class = NameMessageFormat
    samples = {"a/intro.json": INTRO, "b/intro.json": '[{"name": "葵", "message": "またね"}]'}


def test_a_name_is_one_line_for_all_files_and_each_file_is_a_scene():
    game = Game(NameMessageFormat, {"a/intro.json": INTRO, "b/intro.json": INTRO})
    assert game.texts.count("葵") == 1
    assert [(line.scene_id, line.speaker) for line in game.lines if line.text == "えっ"] == [
        ("a/intro", "葵 & 船長"),
        ("b/intro", "葵 & 船長"),
    ]
    assert set(game.translate({"葵": "Aoi"}).values()) == {INTRO.replace("葵", "Aoi")}


def test_kept_names_still_tell_who_speaks():
    lines = Game(NameMessageFormat, {"a.json": INTRO}, speaker_names="keep").lines
    assert (lines[0].text, lines[0].speaker) == ("疲れた。", "葵")


def test_a_break_is_written_as_the_extractor_wrote_it():
    sources = ["一\r\n二", "三\\n四"]
    game = Game(NameMessageFormat, {"a.json": json.dumps([{"message": text} for text in sources])})
    written = json.loads(game.translate(dict.fromkeys(sources, "a\nb"))["a.json"])
    assert [entry["message"] for entry in written] == ["a\r\nb", "a\\nb"]


def test_all_bad_entries_are_reported_with_their_lines():
    game = Game(NameMessageFormat, {"a.json": '[\n{"text": "あ"},\n3,\n{"message": "\\ud800"}]', "b.json": "{}"})
    places = [(problem.file, problem.row) for problem in game.script.problems]
    assert places == [("a.json", 2), ("a.json", 3), ("a.json", 4), ("b.json", 1)]


def test_init_finds_the_folder_of_scripts(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "game"}')
    assert NameMessageFormat.detect(tmp_path) is None
    for folder in ("a", "b"):
        (tmp_path / "json" / folder).mkdir(parents=True)
        (tmp_path / "json" / folder / "intro.json").write_text(INTRO, encoding="utf-8")
    assert NameMessageFormat.detect(tmp_path) == tmp_path / "json"
