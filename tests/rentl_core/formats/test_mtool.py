import json

from rentl_core.formats.mtool import MToolFormat
from tests.support.engine_files import Game
from tests.support.format_contract import FormatContract


class TestContract(FormatContract):
    format_class = MToolFormat
    samples = {
        "ManualTransFile.json": '{\n  "薬草": "薬草",\n  "12": "12",\n  "霧が\\n深い": "",\n  "a.png": "a.png"\n}\n'
    }
    has_place_for_translations = True


def dictionary(entries, **settings):
    return Game(MToolFormat, {"m.json": json.dumps(entries, ensure_ascii=False)}, **settings)


def test_what_is_not_text_is_skipped_with_a_reason():
    junk = ["12", "扉.ogg", "$gameParty.gainGold(5)", "<種類:剣>", "EV001", "Attack"]
    game = dictionary({key: key for key in [*junk, "扉だ"]})
    assert (game.texts, game.skipped) == (["扉だ"], junk)
    assert len({skipped.reason for skipped in game.script.skipped}) == len(junk)
    assert dictionary({"Attack": "", "扉だ": ""}, options={"translate": ["^Att"], "skip": ["扉"]}).texts == ["Attack"]
    assert dictionary({"Attack": "", "I like this. A lot.": ""}, source="en", targets=["de"]).skipped == []


def test_existing_values_belong_to_the_only_target():
    assert [line.existing for line in dictionary({"薬草": "Herb", "剣": "剣"}).lines] == [{"en": "Herb"}, None]


def test_with_several_targets_their_language_must_be_named_and_never_leaks():
    assert "existing_language" in dictionary({"薬草": "Herb"}, targets=["en", "de"]).script.problems[0].message
    game = dictionary({"薬草": "Herb"}, targets=["en", "de"], options={"existing_language": "en"})
    assert game.lines[0].existing == {"en": "Herb"}
    assert json.loads(game.translate({}, "en")["m.json"]) == {"薬草": "Herb"}
    assert json.loads(game.translate({}, "de")["m.json"]) == {"薬草": "薬草"}


def test_a_message_listed_whole_and_by_row_is_paid_for_once_and_agrees():
    game = dictionary({"朝だ。\n起きろ。": "", "朝だ。": "Morning.", "起きろ。": ""})
    assert game.texts == ["朝だ。", "起きろ。"]
    assert json.loads(game.translate({"起きろ。": "Get up."})["m.json"])["朝だ。\n起きろ。"] == "Morning.\nGet up."


def test_an_id_does_not_depend_on_the_entrys_place():
    assert dictionary({"剣": ""}).lines[0].line_id == dictionary({"盾": "", "剣": ""}).lines[1].line_id


def test_init_finds_the_file_under_any_name(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "game"}')
    assert MToolFormat.detect(tmp_path) is None
    (tmp_path / "text.json").write_text('{"Sword": "Sword"}')
    assert MToolFormat.detect(tmp_path) == tmp_path / "text.json"
