import io
import re
import struct
import zlib

import pytest
from fontTools.ttLib import TTFont, newTable
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.files.errors import BadFile
from rentl_core.formats.base import SourceFile
from rentl_core.formats.rpgmaker.rgss import RgssFormat
from rentl_core.formats.rpgmaker.rgss.marshal import Ruby, dump, load
from rentl_core.markup.base import markup_for
from tests.support.engine_files import Game, GameOnDisk
from tests.support.fonts import ASCII, font
from tests.support.format_contract import FormatContract
from tests.support.ruby import dumped, loaded


def ruby(value):
    """For samples that must be there without Ruby. A dict is an object."""
    if isinstance(value, dict):
        items = [part for key, item in value.items() for part in (Ruby(":", f"@{key}".encode()), ruby(item))]
        return Ruby("o", items=items, class_name=Ruby(":", b"RPG::Record"))
    if isinstance(value, list):
        return Ruby("[", items=list(map(ruby, value)))
    if isinstance(value, str):
        return Ruby('"', value.encode(), variables=[Ruby(":", b"E"), True])
    return Ruby('"', value) if isinstance(value, bytes) else value


def command(code, *parameters):
    return {"code": code, "indent": 0, "parameters": list(parameters)}


def scripts(*codes):
    return dump(ruby([[number, f"S{number}", zlib.compress(code.encode())] for number, code in enumerate(codes)]))


def event(*commands):
    return dump(ruby([None, {"list": [*commands, command(0)]}]))


VOCAB = r"""
module Vocab
  ShopBuy    = '買う' # 店
  ObtainGold = "%s\\G手に入れた！"
  UseItem    = "%sは%sを使った！"
  def self.level; "段"; end
end
=begin
  "注釈"
=end
class Title
  Start = "始める"
end
"""
ACE = {
    "Data/CommonEvents.rvdata2": event(
        command(101, "Ito", 0, 0, 2),
        command(401, "\\n<船長>\\C[3]薬草\\C[0]を\\V[7]個、"),
        command(401, "やっと手に入れた。"),
        command(102, ["はい", "いいえ"], 2),
        command(402, 0, "はい"),
    ),
    "Data/Items.rvdata2": dump(ruby([None, {"name": "毒消し", "description": "毒を治す。", "icon_index": 300}])),
    "Data/System.rvdata2": dump(ruby({"game_title": "霧の灯台", "terms": {"etypes": ["武器"]}})),
    "Data/Scripts.rvdata2": scripts(VOCAB),
}


class TestContract(FormatContract):
    format_class = RgssFormat
    samples = ACE
    encodings = ("utf-8",)

    def words(self, file):
        """The names of fields. Ruby judges the rest, below."""
        return [name.decode() for name in re.findall(rb"@[a-z_]{4,}", file.data)]


EVERY_KIND = """
  Point = Struct.new(:x)
  class Words < Array; end
  module Extra; end
  class Custom; def marshal_dump = [1]; def marshal_load(_); end; end
  shared, table = "霧", Table.new("é")
  [nil, true, false, *[0, 122, 123, 255, 256, 65_536, 2**30 - 1, 2**30, 2**70].flat_map { [_1, -_1, -_1 - 1] },
   1.5, 80.0, :a, :霧, :霧, "a".b, "霧".encode("Shift_JIS"), "海".encode("Shift_JIS"), /a/i, table, shared,
   Hash.new(3).update(1 => 2), Point.new(shared), Words[1], [].extend(Extra), Custom.new, Point, Extra, table, shared]
"""


def test_every_kind_of_value_that_ruby_writes_is_written_back_the_same():
    data = dumped(EVERY_KIND)
    value = load(data, "a")
    assert dump(value) == data
    assert [item.tag for item in value.items[-2:]] == ["u", '"']
    assert value.items[-1].data.decode() == "霧"


@given(st.integers(-(2**30), 2**30 - 1))
def test_numbers_survive(number):
    assert load(dump(number), "a") == number


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (ACE["Data/Items.rvdata2"][:-4], "cut off"),
        (b"{}", "encrypted"),
        (b"\x04\x08[\x06@\x00", "link"),
        (b"\x04\x08[\x06?", "At byte 4"),
        (b"\x04\x08" + b"[\x06" * 500, "nested"),
        (b"\x04\x08" + b"[\x07" * 40 + b"00" + b"".join(b"@" + bytes([5 + at]) for at in range(39, 0, -1)), "links"),
    ],
)
def test_a_damaged_file_gets_its_name_the_place_and_the_cause(data, cause):
    (problem,) = Game(RgssFormat, {"Data/Items.rvdata2": data}).script.problems
    assert problem.file == "Data/Items.rvdata2"
    assert cause in problem.message


def written(game, by_source, language="en"):
    return {file.name: file.data for file in game.write(by_source, language).files}


COMMANDS = "value.instance_variable_get(:@events)[7].instance_variable_get(:@pages)[0].instance_variable_get(:@list)"


def commands_in(data):
    return [[each["code"], *each["parameters"]] for each in loaded(data, COMMANDS)]


def test_ruby_finds_added_rows_and_every_link_still_leads_to_its_own_value():
    data = dumped("""
        name, twice, volume = "霧", command(401, "同じ"), 0.5
        map_of(command(101, name, 0, 0, 2), command(401, name), command(250, name, volume),
               command(101, "", 0, 0, 2), twice, command(101, "", 0, 0, 2), twice, command(250, name, volume))
    """)
    game = Game(RgssFormat, {"Map001.rvdata2": data}, options={"face_width": 5})
    assert [line.line_id for line in game.lines] == [f"Map001/event7/page1/message{n}" for n in (1, 2, 3)]
    translations = {game.lines[0].line_id: "Thick grey fög", game.lines[2].line_id: "Same"}
    new = game.format.write(game.files, "en", translations).files[0].data
    plain = [101, "", 0, 0, 2]
    assert commands_in(new) == [
        *([101, "霧", 0, 0, 2], [401, "Thick"], [401, "grey"], [401, "fög"], [250, "霧", 0.5]),
        *(plain, [401, "同じ"], plain, [401, "Same"], [250, "霧", 0.5], [0]),
    ]
    assert loaded(new, f"{COMMANDS}[3].instance_variable_get(:@parameters)[0].encoding.name") == "UTF-8"
    assert loaded(new)["data"] == loaded(data)["data"]


def test_xp_keeps_its_text_bare_and_opens_a_new_message_after_four_rows():
    data = dumped('map_of(command(101, "蓮：".b), command(401, "留守だ".b), command(101, "次".b), command(105, 1))')
    game = Game(RgssFormat, {"Map001.rxdata": data}, options={"width": 5})
    assert [(line.text, line.speaker) for line in game.lines] == [("蓮", None), ("留守だ", "蓮"), ("次", None)]
    new = written(game, {"蓮": "Ren", "留守だ": "one two three four five"})["Map001.rxdata"]
    rows = [[101, "Ren："], [401, "one"], [401, "two"], [401, "three"], [101, "four"], [401, "five"]]
    assert commands_in(new) == [*rows, [101, "次"], [105, 1], [0]]
    assert b'I"' not in new


@pytest.mark.parametrize(
    ("suffix", "face", "script", "width"),
    [
        ("rvdata2", "", "", 52),
        ("rvdata2", "Ito", "", 40),
        ("rvdata2", "", "Graphics.resize_screen(640, 480)", 61),
        ("rvdata", "", "", 51),
    ],
)
def test_the_width_follows_the_engine_the_face_and_the_screen(suffix, face, script, width):
    files = {f"CommonEvents.{suffix}": event(command(101, face, 0), command(401, "あ"))}
    game = Game(RgssFormat, files | {f"Scripts.{suffix}": scripts(script)})
    assert len(re.search(b"x+", written(game, {"あ": "x" * 99})[f"CommonEvents.{suffix}"])[0]) == width


def test_the_database_of_each_engine_is_read_and_files_names_are_not():
    files = {
        "Actors.rvdata": dump(ruby([None, {"name": "葵", "character_name": "葵", "description": "娘"}])),
        "Classes.rvdata": dump(ruby([None, {"name": "守り人", "skill_name": "秘術"}])),
        "States.rvdata": dump(ruby([None, {"message1": "は倒れた！", "name": b"\xff"}])),
        "System.rvdata": dump(ruby({"terms": {"gold": "円"}, "words": {"hp": "体力"}, "title_name": "題"})),
    }
    game = Game(RgssFormat, files)
    assert (game.texts, game.skipped) == (["葵", "円", "体力", "娘", "守り人", "秘術", "は倒れた！"], ["\ufffd"])
    assert b" falls!" in written(game, {"は倒れた！": "falls!"})["States.rvdata"]


RUN_SCRIPTS = "value.each { |script| eval(Zlib.inflate(script[2]).force_encoding('UTF-8'), TOPLEVEL_BINDING) }"


def test_vocab_is_translated_as_ruby_reads_it_and_other_text_in_scripts_is_listed():
    game = Game(RgssFormat, {"Scripts.rvdata2": scripts(VOCAB)})
    assert game.skipped == ['def self.level; "段"; end', 'Start = "始める"']
    answers = ["It's 100% \\", '"#{exit}" <1><2> 5%', "<2> was used by <1>"]
    markup = markup_for("rgss_vocab")
    by_source = {text: markup.restore(new, markup.mask(text)) for text, new in zip(game.texts, answers, strict=True)}
    shown = "[Vocab::ShopBuy, sprintf(Vocab::ObtainGold, 9), sprintf(Vocab::UseItem, 'Aoi', 'Salt')]"
    assert loaded(written(game, by_source)["Scripts.rvdata2"], f"{RUN_SCRIPTS}; {shown}") == [
        "It's 100% \\\\",
        '"#{exit}" 9\\G 5%',
        "Salt was used by Aoi",
    ]


def test_xps_menus_are_listed_and_translated_on_request():
    files = {"Scripts.rxdata": scripts('s1 = "New Game"\nskin = RPG::Cache.windowskin("Blue")\ns2 = "Level up: #{n}"')}
    assert Game(RgssFormat, files, source="en").skipped == ['s1 = "New Game"', 's2 = "Level up: #{n}"']
    game = Game(RgssFormat, files, source="en", options={"scripts": [r"^s\d ="]})
    assert (game.texts, game.skipped) == (["New Game"], ['"Level up: #{n}"'])


def test_the_windows_title_is_written_in_the_players_code_page():
    game = Game(RgssFormat, {"Game.ini": "[Game]\r\nTitle=霧の灯台\r\nRTP=\r\n".encode("cp932")})
    assert written(game, {"霧の灯台": "Маяк"}, "ru")["Game.ini"] == "[Game]\r\nTitle=Маяк\r\nRTP=\r\n".encode("cp1251")
    assert game.format.title(game.files) == "霧の灯台"
    refused = game.write({"霧の灯台": "Маяк"}, "de")
    assert (refused.files, len(refused.problems)) == (game.files, 1)


def step(key):
    return (key * 7 + 3) % 2**32


def ciphered(data, key):
    out = bytearray()
    for at, byte in enumerate(data):
        out.append(byte ^ (key >> at % 4 * 8) % 256)
        key = step(key) if at % 4 == 3 else key
    return bytes(out)


def packed(files, version):
    members = {name.replace("/", "\\").encode(): data for name, data in files.items()}
    out, key = b"RGSSAD\0" + bytes([version]), 0xDEADCAFE
    if version == 3:
        key, start, body = 9 * 77 + 3, 16 + sum(16 + len(name) for name in members), b""
        out += struct.pack("<I", 77)
        for name, data in members.items():
            out += struct.pack("<4I", *(number ^ key for number in (start + len(body), len(data), 5, len(name))))
            out += bytes(byte ^ (key >> at % 4 * 8) % 256 for at, byte in enumerate(name))
            body += ciphered(data, 5)
        return out + struct.pack("<I", key) + body
    for name, data in members.items():
        out += struct.pack("<I", len(name) ^ key)
        out += bytes(byte ^ (key := step(key)) % 256 for byte in name)
        out += struct.pack("<I", len(data) ^ (key := step(key)))
        out += ciphered(data, key := step(key))
    return out


PICTURE = {"Graphics/Title.png": b"\x89PNG picture"}
archives = pytest.mark.parametrize(("name", "version"), [("Game.rgss3a", 3), ("Game.rgss2a", 1)])


@archives
def test_a_packed_game_is_read_as_a_loose_one_and_packed_again(tmp_path, name, version):
    archive, loose = packed(ACE | PICTURE, version), Game(RgssFormat, ACE)
    game = GameOnDisk(tmp_path / "a", RgssFormat, {name: archive, "Data/Items.rvdata2": b"shadowed"})
    assert RgssFormat.detect(tmp_path / "a") == tmp_path / "a"
    assert [line.line_id for line in game.lines] == [line.line_id for line in loose.lines]
    assert game.script.skipped[0].file == "Data/Items.rvdata2"
    assert written(game, {})[name] == archive

    by_source = {"毒消し": "A long antidote", "はい": "Y"}
    patched, expected = game.patch(by_source)[name], written(loose, by_source)
    again = GameOnDisk(tmp_path / "b", RgssFormat, {name: patched})
    assert {file.name.partition("/")[2]: file.data for file in again.files} == expected
    # Version 1 has one spelling. Version 3 keeps all that follows its index in place.
    assert patched == packed(expected | PICTURE, 1) if version == 1 else archive[-400:] in patched


@archives
def test_an_archive_that_is_cut_off_or_changed_under_a_run_is_refused(tmp_path, name, version):
    with pytest.raises(BadFile, match="cut off"):
        GameOnDisk(tmp_path, RgssFormat, {name: packed(ACE, version)[:-9]})
    game = GameOnDisk(tmp_path, RgssFormat, {name: packed(ACE, version)})
    (tmp_path / name).write_bytes(packed(ACE | {"Data/Items.rvdata2": dump(ruby([]))}, version))
    with pytest.raises(BadFile, match="has changed"):
        game.write({})


def named_font(family, characters):
    tables = TTFont(io.BytesIO(font(characters)))
    tables["name"] = newTable("name")
    tables["name"].setName(family, 1, 3, 1, 0x409)
    tables.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_patchs_font_wins_over_the_one_that_the_games_scripts_set(tmp_path, is_packed):
    data = {"Data/Scripts.rvdata2": scripts('Font.default_name = ["Old", "Arial"]')}
    shipped = {"Fonts/old.ttf": named_font("Old", ASCII), "Fonts/other.ttf": named_font("Other", ASCII)}
    game = GameOnDisk(tmp_path / "a", RgssFormat, shipped | ({"Game.rgss3a": packed(data, 3)} if is_packed else data))
    assert [each.name for each in game.format.fonts(game.release({}))] == ["old.ttf"]
    patch = game.patch({}, "ko", SourceFile("han.ttf", named_font("Han's", "한")))
    assert "Fonts/han.ttf" in patch
    (new,) = GameOnDisk(tmp_path / "b", RgssFormat, patch).files
    engine = "class Font; class << self; attr_accessor :default_name; end; end; Font.default_name = 'VL Gothic'"
    assert loaded(new.data, f"{engine}; {RUN_SCRIPTS}; Font.default_name") == ["Han's", "VL Gothic"]


def test_init_finds_a_game_and_saved_games_are_no_script(tmp_path):
    assert RgssFormat.detect(tmp_path) is None
    game = GameOnDisk(tmp_path, RgssFormat, ACE | {"Save01.rvdata2": b"x", "Backup/Data/Items.rvdata2": b"x"})
    assert RgssFormat.detect(tmp_path) == tmp_path
    assert {file.name for file in game.files} == set(ACE)
