import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.formats.rpgmaker import RpgMakerFormat
from rentl_core.formats.rpgmaker.layout import Ruler
from rentl_core.markup.base import markup_for
from tests.support.engine_files import Game
from tests.support.format_contract import FormatContract


def dumps(value, **layout):
    return json.dumps(value, ensure_ascii=False, **(layout or {"separators": (",", ":")}))


def command(code, *parameters, indent=0):
    return {"code": code, "indent": indent, "parameters": list(parameters)}


def message(*rows, face="", name=None):
    header = command(101, face, 0, 0, 2, *([] if name is None else [name]))
    return [header, *(command(401, row) for row in rows)]


def map_of(*commands, **layout):
    event = {"id": 1, "name": "EV001", "note": "", "pages": [{"list": [*commands, command(0)]}]}
    return dumps({"displayName": "", "data": [0, 1.50, 2], "events": [None, event]}, **layout)


def game_of(*commands, others=None, **settings):
    return Game(RpgMakerFormat, {"Map001.json": map_of(*commands)} | (others or {}), **settings)


def parameters(game, by_source, code):
    commands = json.loads(game.translate(by_source)["Map001.json"])["events"][1]["pages"][0]["list"]
    return [each["parameters"] for each in commands if each["code"] == code]


def rows(game, by_source, code=401):
    return [row for (row,) in parameters(game, by_source, code)]


ACTORS = {"Actors.json": dumps([None, {"name": "葵", "faceName": "Actor1", "faceIndex": 0, "profile": "灯台守の娘。"}])}
MZ = {"System.json": dumps({"advanced": {"uiAreaWidth": 816, "fontSize": 26}})}


class TestContract(FormatContract):
    format_class = RpgMakerFormat
    samples = ACTORS | {
        "Map001.json": map_of(
            *message("\\C[3]薬草\\C[0]を\\V[7]個、", "灯台の地下にある古い倉庫の奥で、やっと手に入れた。", name="船長"),
            command(102, ["はい", "いいえ"], 1, 0, 2, 0),
            command(402, 0, "はい"),
            command(355, "$gameMessage.add('扉だ')"),
            command(357, "Sign", "set", "Set", {"text": dumps("立入禁止"), "size": "9"}),
            indent=1,
        ),
        "Items.json": dumps([None, {"name": "毒消し", "description": "毒を治す。", "note": "<hint:苦い>"}, None]),
        "System.json": dumps(
            {"gameTitle": "霧の灯台", "terms": {"commands": ["戦う", None], "messages": {"a": "%1の番"}}}
        ),
        "Tilesets.json": dumps([None, {"name": "Outside"}]),
    }
    settings = {"options": {"scripts": ["gameMessage"], "plugin_arguments": ["Sign.text"], "note_tags": ["hint"]}}


def test_a_messages_rows_are_one_line_and_breaks_that_are_meant_stay():
    assert game_of(*message("「この島の灯台には、", "　もう誰もいないよ」")).texts == [
        "「この島の灯台には、もう誰もいないよ」"
    ]
    assert game_of(*message("The keeper of the lighthouse is", "away."), source="en").texts == [
        "The keeper of the lighthouse is away."
    ]
    assert game_of(*message("薬草", "毒消し"), *message("次")).texts == ["薬草\n毒消し", "次"]


def test_a_translation_is_wrapped_between_words_and_codes_take_no_width():
    game = game_of(*message("留守だ"), options={"width": 15})
    assert rows(game, {"留守だ": r"The \C[2]lighthouse\C[0] keeper is away."}) == [
        r"The \C[2]lighthouse\C[0]",
        "keeper is away.",
    ]


@pytest.mark.parametrize(("others", "face", "width"), [({}, "", 55), ({}, "Ito", 43), (MZ, "", 60), (MZ, "Ito", 47)])
def test_the_width_follows_the_engine_and_the_face(others, face, width):
    assert len(rows(game_of(*message("あ", face=face), others=others), {"あ": "a" * 70})[0]) == width


def test_chinese_wraps_anywhere_but_before_punctuation():
    game = game_of(*message("留守だ"), options={"width": 8})
    assert rows(game, {"留守だ": "守塔人走，不在这里。"}) == ["守塔人", "走，不在", "这里。"]


def test_an_actors_name_is_as_wide_as_its_translation():
    game = game_of(*message("\\N[1]だ"), others=ACTORS, options={"width": 15})
    assert rows(game, {"葵": "Aoi", "\\N[1]だ": "It is \\N[1] now"}) == ["It is \\N[1] now"]
    assert rows(game, {"葵": "Hollyhock", "\\N[1]だ": "It is \\N[1] now"}) == ["It is \\N[1]", "now"]


def test_a_game_that_wraps_by_plugin_is_not_wrapped():
    long = "word " * 30 + "end"
    assert rows(game_of(*message("あ"), options={"wrap": False}), {"あ": long}) == [long]
    assert len(rows(game_of(*message("<WordWrap>あ")), {"<WordWrap>あ": "<WordWrap>" + long})) == 1


@given(
    st.lists(st.sampled_from(["a", "word ", " ", "霧", "。", "「", "\\C[2]", "\\.", "\\\\", "é"])), st.integers(4, 20)
)
def test_wrapping_loses_nothing_and_no_row_is_too_wide(parts, width):
    ruler, text = Ruler(markup_for("rpgmaker"), {}), "".join(parts).strip()
    wrapped = ruler.wrap(text, width)
    assert "".join(wrapped).replace(" ", "") == text.replace(" ", "")
    assert all(ruler.cells(row.replace("\\C[2]", "").replace("\\.", "").rstrip()) <= width for row in wrapped)


def test_only_the_translated_message_changes_and_its_choices_still_follow_it():
    def with_first(*first):
        return map_of(*message(*first), command(102, ["はい"]), *message("そのまま、", "", "残る "), indent=2)

    game = Game(RpgMakerFormat, {"Map001.json": with_first("一つ目の、", "話")}, options={"width": 5})
    assert game.translate({"一つ目の、話": "one two three"})["Map001.json"] == with_first("one", "two", "three")
    assert game.translate({"一つ目の、話": "one"})["Map001.json"] == with_first("one")


def test_a_branch_copies_its_own_choice_when_choices_nest():
    game = game_of(
        command(102, ["行く", "戻る"]),
        command(402, 0, "行く"),
        command(102, ["右", "左"], indent=1),
        command(402, 1, "左", indent=1),
        command(402, 1, "戻る"),
    )
    assert parameters(game, {"左": "Left", "戻る": "Go\nback"}, 402) == [[0, "行く"], [1, "Left"], [1, "Go back"]]


def test_a_comparison_follows_the_actors_name_and_a_password_is_listed():
    compare = [command(111, 4, 1, 1, name) for name in ("葵", "蓮", "合言葉")]
    game = game_of(*compare, command(320, 1, "蓮"), others=ACTORS)
    assert [each[3] for each in parameters(game, {"葵": "Aoi", "蓮": "Ren"}, 111)] == ["Aoi", "Ren", "合言葉"]
    assert game.skipped == ["合言葉"]


@pytest.mark.parametrize(
    ("first", "expected"),
    [("【蓮】", "【Ren】"), ("蓮：", "Ren："), ("\\C[6]蓮\\C[0]", "\\C[6]Ren\\C[0]"), ("蓮", "Ren")],
)
def test_a_name_on_the_first_row_is_the_speaker_and_keeps_its_row(first, expected):
    game = game_of(*message(first, "「やあ」"))
    assert [(line.text, line.speaker) for line in game.lines] == [("蓮", None), ("「やあ」", "蓮")]
    assert rows(game, {"蓮": "Ren", "「やあ」": "Hi"}) == [expected, "Hi"]


def test_speakers_come_from_the_name_field_the_name_box_or_the_face():
    game = game_of(
        *message("一", name="\\N[1]"),
        *message("\\n<蓮>二"),
        *message("三", face="Actor1"),
        *message("四", face="People2"),
        *message("五", name="蓮"),
        others=ACTORS,
    )
    assert [line.speaker for line in game.lines if line.speaker] == ["葵", "蓮", "葵", "People2 (0)", "蓮"]
    assert game.texts.count("蓮") == 1
    assert rows(game, {"蓮": "Ren", "二": "Two"})[1] == "\\n<Ren>Two"
    assert parameters(game, {"蓮": "Ren"}, 101)[-1][4] == "Ren"
    assert game_of(*message("五", name="蓮"), speaker_names="keep").texts == ["五"]


def test_a_comment_is_the_next_lines_note():
    game = game_of(command(108, "怒っている"), command(408, "<tag>"), *message("何？"), *message("別に"))
    assert [line.note for line in game.lines] == ["怒っている", None]


def test_scrolling_text_keeps_its_blank_rows():
    game = game_of(command(105, 2, False), *(command(405, row) for row in ("昔、", "島があった。", "", "完")))
    assert rows(game, {"昔、島があった。": "An island.", "完": "End"}, 405) == ["An island.", "", "End"]


def test_a_description_is_fitted_to_two_rows():
    game = Game(RpgMakerFormat, {"Items.json": dumps([None, {"description": "苦い\n薬"}])}, options={"width": 12})
    assert game.lines[0].max_length == 24
    written = game.translate({"苦い\n薬": "Very bitter to\ntake"})["Items.json"]
    assert json.loads(written)[1]["description"] == "Very bitter \nto take"


@pytest.mark.parametrize(
    ("others", "language", "answer", "expected"),
    [
        ({}, "en", "falls!", " falls!"),
        ({}, "en", "'s down!", "'s down!"),
        ({}, "zh", " 倒下了", "倒下了"),
        (MZ, "en", "Down!", "Down!"),
    ],
)
def test_a_battle_message_is_spaced_from_the_name_that_mv_prints(others, language, answer, expected):
    game = Game(RpgMakerFormat, others | {"States.json": dumps([None, {"message1": "は倒れた！"}])})
    assert json.loads(game.translate({"は倒れた！": answer}, language)["States.json"])[1]["message1"] == expected


CODE = (
    command(355, "$gameMessage.add('扉だ') // 注"),
    command(655, "play('door') // 注"),
    command(122, 5, 5, 0, 4, '"鍵"'),
    command(356, "D_TEXT 看板 24"),
    command(357, "Quest", "add", "追加", {"steps": dumps([dumps({"title": "探す", "icon": "3"})])}),
)


def test_text_in_code_is_left_and_listed_with_the_option_that_takes_it():
    game = game_of(*CODE)
    assert game.lines == []
    assert game.translate({})["Map001.json"] == map_of(*CODE)
    assert game.skipped == ["$gameMessage.add('扉だ') // 注", '"鍵"', "D_TEXT 看板 24", "探す"]
    assert '"Quest.title"' in game.script.skipped[-1].reason


def test_text_in_code_is_translated_on_request_and_stays_text():
    options = {
        "scripts": [r"\$gameMessage\.add"],
        "variables": [5],
        "plugin_commands": [r"^D_TEXT (\S+)"],
        "plugin_arguments": ["Quest.title"],
    }
    game = game_of(*CODE, options=options)
    by_source = {"扉だ": "It's\n');quit('", "鍵": 'A "key"', "看板": "A sign", "探す": 'Find "it"'}
    assert game.skipped == []
    assert rows(game, by_source, 355) == [r"$gameMessage.add('It\'s\n\');quit(\'') // 注"]
    assert parameters(game, by_source, 122)[0][4] == r'"A \"key\""'
    assert rows(game, by_source, 356) == ["D_TEXT A\u00a0sign 24"]
    steps = json.loads(parameters(game, by_source, 357)[0][3]["steps"])
    assert json.loads(steps[0]) == {"title": 'Find "it"', "icon": "3"}


def test_every_bad_file_is_reported_at_once_with_its_line():
    game = Game(RpgMakerFormat, {"Items.json": '[\nnull,\n{"name":}]', "Map001.json": "[]"})
    assert [(problem.file, problem.row) for problem in game.script.problems] == [("Items.json", 3), ("Map001.json", 1)]


@pytest.mark.parametrize("folder", ["", "data", "www/data"])
def test_the_data_folder_is_found_in_a_game(tmp_path, folder):
    assert RpgMakerFormat.detect(tmp_path) is None
    (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    (tmp_path / folder / "System.json").touch()
    assert RpgMakerFormat.detect(tmp_path) == tmp_path / folder
    reader = game_of().format
    assert reader.claims(f"{folder}/Map001.json".lstrip("/"))
    assert not reader.claims("locales/Items.json")
