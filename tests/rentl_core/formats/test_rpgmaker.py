import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.formats.base import SourceFile
from rentl_core.formats.rpgmaker import RpgMakerFormat
from rentl_core.formats.rpgmaker.layout import Ruler
from rentl_core.markup.base import markup_for
from tests.support.engine_files import Game, GameOnDisk
from tests.support.fonts import ASCII, font
from tests.support.format_contract import FormatContract
from tests.support.programs import require_program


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


def test_thai_is_broken_between_words():
    words = ["อากาศ", "ดี", "มาก", "และ", "เด็ก", "กำลัง", "เล่น", "อยู่", "ที่", "สนาม"]
    ends = {"".join(words[: count + 1]) for count in range(len(words))}
    for width in range(6, 16):
        wrapped = rows(game_of(*message("あ"), options={"width": width}), {"あ": "".join(words)})
        assert len(wrapped) > 1
        assert {"".join(wrapped[: count + 1]) for count in range(len(wrapped))} <= ends


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("札(3)", "Karten(3)", "Karten (3)"),
        ("買う en(v[2]>0)", "Tarif(e) kaufenen(v[2]>0)", "Tarif (e) kaufenen(v[2]>0)"),
        ("開く", "<<Ouvrir>>", "＜＜Ouvrir＞＞"),
        ("開く <<!s[3]>>", "<<Ouvrir>> <<!s[3]>>", "＜＜Ouvrir＞＞ <<!s[3]>>"),
        ("<<戻る>>", "<<Back>>", "<<Back>>"),
    ],
)
def test_a_choice_gains_no_condition_by_accident(source, answer, expected):
    game = game_of(command(102, [source]), command(402, 0, source))
    assert parameters(game, {source: answer}, 102) == [[[expected]]]
    assert parameters(game, {source: answer}, 402) == [[0, expected]]


def test_choices_that_a_plugin_finds_by_their_text_stay_different():
    game = game_of(command(102, ["はい <<s[1]>>", "ええ"]))
    assert parameters(game, {"はい <<s[1]>>": "Yes <<s[1]>>", "ええ": "Yes"}, 102) == [[["Yes <<s[1]>>", "\\C[0]Yes"]]]


@pytest.mark.parametrize(
    "first",
    ["彼はこう言った：", "看板にはこう書いてある：", "\\N[1]は叫んだ", "The sign reads:", "他说：", "그가 말했다:"],
)
def test_words_that_lead_up_to_a_quotation_are_no_speaker(first):
    (line,) = game_of(*message(first, "「帰れ」"), others=ACTORS).lines[2:]
    assert (line.text, line.speaker) == (f"{first}\n「帰れ」", None)


@pytest.mark.parametrize(
    "name", ["ひなた", "はるか", "村の男", "街にいる兵士", "おばあちゃん", "お兄ちゃん", "Old man"]
)
def test_a_name_may_hold_particles(name):
    assert game_of(*message(f"{name}：", "帰れ")).lines[-1].speaker == name


def test_nobody_is_advised_to_translate_a_files_name(tmp_path):
    note = "<MenuPicture:澪笑顔><立ち絵:澪><Pose:澪怒り><Hint:灯台へ行け><PictureText:思い出>"
    files = {"data/Actors.json": dumps([None, {"note": note}]), "img/pictures/澪怒り.rpgmvp": ""}
    skipped = GameOnDisk(tmp_path, RpgMakerFormat, files).script.skipped
    assert ["note_tags" in each.reason for each in skipped] == [False, False, False, True, True]


def test_a_translator_is_told_what_codes_stand_for_and_which_choice_leads_here():
    system = {"System.json": dumps({"variables": ["", "所持金"], "terms": {"messages": {"useItem": "%1は%2を使った"}}})}
    branch = command(102, ["買う"]), command(402, 0, "買う"), *message("\\N[1]は\\V[1]払った"), *message("次")
    assert [line.context for line in game_of(*branch, others=ACTORS | system).lines if line.context] == [
        "%1 is a name, and %2 an item.",
        'Follows the choice "買う". \\N[1] is the name "葵". \\V[1] is the variable "所持金".',
    ]


def plugins_js(**plugins):
    entries = [{"name": name, "status": name != "Off", "parameters": given} for name, given in plugins.items()]
    return "// Generated by RPG Maker.\nvar $plugins =\n[\n" + ",\n".join(map(dumps, entries)) + "\n];\n"


def with_plugins(folder, *commands, **plugins):
    files = {"data/Map001.json": map_of(*commands), "js/plugins.js": plugins_js(**plugins)}
    return GameOnDisk(folder, RpgMakerFormat, files, input_path="data")


@pytest.mark.parametrize(
    ("plugins", "face", "width"),
    [
        ({"Community_Basic": {"screenWidth": "768"}}, "", 52),
        ({"Off": {"screenWidth": "1280"}}, "", 55),
        ({"YEP_CoreEngine": {"Screen Width": "1104", "Font Size": "24", "Window Padding": "12"}}, "", 90),
        ({"YEP_MessageCore": {"Default Width": "Graphics.boxWidth - 80", "Face Indent": "140"}}, "Ito", 40),
        ({"YEP_MessageCore": {"Default Width": "quit()"}}, "", 55),
        ({"VisuMZ_1_MessageCore": {"General:struct": dumps({"MessageWidth:num": "596"})}}, "", 40),
    ],
)
def test_the_width_is_the_one_that_plugins_set(tmp_path, plugins, face, width):
    assert len(rows(with_plugins(tmp_path, *message("あ", face=face), **plugins), {"あ": "a" * 99})[0]) == width


def test_a_plugins_width_changes_no_line_that_was_paid_for(tmp_path):
    items = {"data/Items.json": dumps([None, {"description": "苦い薬"}])}
    wide = items | {"js/plugins.js": plugins_js(Community_Basic={"screenWidth": "1280"})}
    assert GameOnDisk(tmp_path, RpgMakerFormat, wide).lines == Game(RpgMakerFormat, items).lines


def test_a_plugin_that_deletes_row_ends_gets_breaks_that_it_keeps(tmp_path):
    answer = {"あ": "word " * 12 + "end\nNext"}
    always = with_plugins(tmp_path, *message("あ"), YEP_MessageCore={"Word Wrapping": "true"})
    assert rows(always, answer) == ["word " * 12 + "end<br>", "Next"]
    sometimes = with_plugins(tmp_path, *message("あ"), command(356, "EnableWordWrap"), YEP_MessageCore={})
    assert rows(sometimes, answer) == ["word " * 10 + "word<br>", "word end<br>", "Next"]


DIALOG = {"Cancel": "Cancel", "Maps": "港,灯台", "Size": "12", "Tips": dumps([dumps({"Text": "走れ"})]), "Help": "true"}


def test_plugins_parameters_are_listed_and_translated_on_request():
    files = {"js/plugins.js": plugins_js(Dialog=DIALOG, Off={"Text": "休み"})}
    game = Game(RpgMakerFormat, files)
    assert (game.texts, game.skipped) == ([], ["Cancel", "港,灯台", "走れ"])
    assert '"Dialog.Text" to the option `plugin_parameters`' in game.script.skipped[-1].reason
    game = Game(RpgMakerFormat, files, options={"plugin_parameters": ["Dialog.Cancel", "Dialog.Text"]})
    expected = DIALOG | {"Cancel": "Zurück", "Tips": dumps([dumps({"Text": '"Lauf"'})])}
    written = game.translate({"Cancel": "Zurück", "走れ": '"Lauf"'})
    assert written == {"js/plugins.js": plugins_js(Dialog=expected, Off={"Text": "休み"})}


def test_a_plugin_list_that_is_no_json_is_listed_and_stops_nothing():
    script = game_of(*message("あ"), others={"js/plugins.js": "var $plugins = [{name: 'A'},];"}).script
    assert (script.problems, len(script.lines)) == ([], 1)
    assert "`width`" in script.skipped[0].reason


def sold_game(folder, web, **system):
    files = {
        "package.json": dumps({"main": f"{web}index.html", "window": {"title": "霧"}}),
        f"{web}index.html": "<head><title>霧</title></head>",
        f"{web}data/System.json": dumps({"gameTitle": "霧", "locale": "ja_JP"} | system),
        f"{web}js/plugins.js": plugins_js(Basic={}),
        f"{web}fonts/gamefont.css": '@font-face {\n  font-family: GameFont;\n  src: url("m%20plus.ttf");\n}\n.a {}',
        f"{web}fonts/m plus.ttf": font(ASCII),
    }
    game = GameOnDisk(folder, RpgMakerFormat, files)
    assert (RpgMakerFormat.detect(folder), game.format.title(game.files)) == (folder, "霧")
    return game


@pytest.mark.parametrize("web", ["www/", ""])
@pytest.mark.parametrize(("language", "locale"), [("fr", "fr_FR"), ("zh-Hant", "zh_TW"), ("pt-PT", "pt_PT")])
def test_a_patch_sets_the_locale_and_the_windows_title(tmp_path, web, language, locale):
    patch = sold_game(tmp_path, web).patch({"霧": "Brume <é>"}, language)
    assert json.loads(patch[f"{web}data/System.json"]) == {"gameTitle": "Brume <é>", "locale": locale}
    assert patch[f"{web}index.html"] == b"<head><title>Brume &lt;&#233;&gt;</title></head>"
    assert json.loads(patch["package.json"])["window"]["title"] == "Brume <é>"


def test_the_font_that_is_checked_is_the_one_that_the_game_will_use(tmp_path):
    def names(game, language, given=None):
        return [each.name for each in game.format.fonts(game.release({}, language, given))]

    mv = sold_game(tmp_path / "mv", "www/")
    mz = sold_game(tmp_path / "mz", "", advanced={"mainFontFilename": "m plus.ttf"})
    assert (names(mv, "ru"), names(mv, "ko"), names(mz, "ko")) == (["m plus.ttf"], [], ["m plus.ttf"])
    assert names(mv, "ko", SourceFile("han.ttf", font("한"))) == ["han.ttf"]


def test_mz_is_given_its_font_in_system_json(tmp_path):
    game = sold_game(tmp_path, "", advanced={"mainFontFilename": "m plus.ttf"})
    patch = game.patch({}, "ko", SourceFile("Han (1).ttf", b"font"))
    assert patch[f"fonts/{json.loads(patch['data/System.json'])['advanced']['mainFontFilename']}"] == b"font"


def test_mv_uses_the_given_font_even_where_it_would_turn_to_the_systems(tmp_path):
    game, given = sold_game(tmp_path, "www/"), SourceFile("han.ttf", b"font")
    assert "www/js/plugins/TranslationFont.js" not in game.patch({}, "ru", given)
    patch = game.patch({}, "ko", given)
    assert patch["www/fonts/han.ttf"] == b"font"
    assert patch["www/fonts/gamefont.css"] == b'@font-face { font-family: GameFont; src: url("han.ttf"); }\n.a {}'
    script = b"".join(
        [
            b"function Window_Base() {} function Window_Message() {} function Game_System() {}\n",
            patch["www/js/plugins.js"],
            patch["www/js/plugins/TranslationFont.js"],
            b"console.log($plugins.map(each => each.name).join(), new Window_Message().standardFontFace())",
        ]
    )
    done = subprocess.run([require_program("node")], input=script, capture_output=True, check=True)
    assert done.stdout.split() == [b"Basic,TranslationFont", b"GameFont"]


def test_each_message_has_the_text_box_that_its_translation_is_wrapped_for():
    game = game_of(*message("おはよう。"), *message("こんばんは。", face="Actor1"))
    plain, beside_face = map(game.format.text_boxes(game.files, "en").get, (line.line_id for line in game.lines))
    long = " ".join(["lighthouse"] * 12)
    assert beside_face.width < plain.width
    assert rows(game, {"こんばんは。": long})[1:] == beside_face.wrapper.wrap(long, beside_face.width, beside_face.rows)
