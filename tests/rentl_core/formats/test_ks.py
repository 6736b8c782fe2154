import struct
import zlib

import pytest
from pydantic import ValidationError

from rentl_core.formats.base import SourceFile
from rentl_core.formats.ks import KsFormat, KsOptions
from rentl_schemas.lines import LineKind
from tests.support.engine_files import Game, GameOnDisk
from tests.support.format_contract import FormatContract

TYRANO = """\
; opening
*start|灯台の朝
[chara_new name="aoi" storage="aoi.png" jname="葵"]
[bg storage=shore.jpg time=100]
#aoi:smile
おはよう。[l]今日は[font color="red"]霧[resetfont]が深いね。[p]
#船長
[emb exp="f.names[0]"]は
まだ寝ている。[p]
/*
没になった台詞
*/
[iscript]
f.fog = [1, 2];
[endscript]
#
[glink text="起こす" target=*wake]
@ptext layer=1 text='一日目' x=10
[link target=*wait]待ってみる[endlink]
[s]
"""
KAG = """\
*page1|灯台の朝
@bg storage=shore
【葵】
「おはよう。[r]
　今日は霧が
　深いね」[p]
[name text="船長"]まだ寝ている。[l]\\
\t痛い！[playse storage=hit.ogg][p]
@title name=霧の灯台
[link target=*wait]待ってみる[endlink]
"""


class TestTyrano(FormatContract):
    format_class = KsFormat
    samples = {"scene1.ks": TYRANO}


class TestKag(FormatContract):
    format_class = KsFormat
    samples = {"first.ks": KAG, "route/a.ks": "*a\n波の音がする。[p]\n"}
    settings = {"options": {"flavour": "kag"}}


def scenario(text, flavour=None, **settings):
    options = settings.pop("options", {}) | ({"flavour": flavour} if flavour else {})
    return Game(KsFormat, {"a.ks": text}, options=options, **settings)


def translated(text, by_source, flavour=None, language="en", **settings):
    return scenario(text, flavour, **settings).translate(by_source, language)["a.ks"]


def test_tyrano_is_recognised_and_read_with_speakers_and_kinds():
    lines = scenario(TYRANO).lines
    assert [(line.text, line.speaker, line.kind.value) for line in lines] == [
        ("葵", None, "name"),
        ("船長", None, "name"),
        ("灯台の朝", None, "interface"),
        ('おはよう。[l]今日は[font color="red"]霧[resetfont]が深いね。', "葵", "dialogue"),
        ('[emb exp="f.names[0]"]はまだ寝ている。', "船長", "dialogue"),
        ("起こす", None, "choice"),
        ("一日目", None, "interface"),
        ("待ってみる", None, "choice"),
    ]
    assert lines[3].markup == "tyrano"


def test_kag_is_recognised_and_a_speaker_lasts_one_speech():
    lines = [line for line in scenario(KAG).lines if line.kind is LineKind.DIALOGUE]
    assert [(line.text, line.speaker, line.markup) for line in lines] == [
        ("「おはよう。[r]今日は霧が深いね」", "葵", "kag"),
        ("まだ寝ている。", "船長", "kag"),
        ("痛い！", "船長", "kag"),
    ]
    assert [line.speaker for line in scenario("【葵】「やあ」[p]\n風が吹いた。[p]").lines] == [None, "葵", None]


def test_a_word_beside_a_file_name_is_translated_and_the_tags_stay():
    assert translated("痛い！[playse storage=hit.ogg][p]", {"痛い！": "Ouch!"}) == "Ouch![playse storage=hit.ogg][p]"


def test_a_sentence_over_several_rows_is_one_line():
    source = "これは\n[font size=40]\n大きな\n[resetfont]\n字だ。[p]\n"
    assert scenario(source, "tyrano").texts == ["これは[font size=40]大きな[resetfont]字だ。"]
    assert scenario("一、[r] \n二。[p]", "kag").texts == ["一、[r]二。"]
    assert scenario("The fog\nlifts.[p]", "tyrano", source="en").texts == ["The fog lifts."]


def test_both_halves_of_a_style_are_in_the_line_or_neither():
    assert scenario("[font size=9]赤[resetfont]い花[p]").texts == ["[font size=9]赤[resetfont]い花"]
    assert scenario("[font size=9]赤い花[resetfont][p]").texts == ["赤い花"]


def test_a_macro_that_prints_a_name_is_part_of_the_sentence():
    source = "[macro name=hero][emb exp=f.hero][endmacro]\n[shake][hero]は走った。[np]\n次だ。"
    assert scenario(source).texts == ["[hero]は走った。", "次だ。"]


@pytest.mark.parametrize(
    ("flavour", "expected"), [("tyrano", "Hi.[l]\n_ Well?[l][r]\nGo.[p]"), ("kag", "Hi. [l]\nWell?[l][r]\nGo.[p]")]
)
def test_sentences_that_touch_on_the_screen_get_a_space(flavour, expected):
    source = "やあ。[l]\nそれで？[l][r]\n行け。[p]"
    assert translated(source, {"やあ。": "Hi.", "それで？": "Well?", "行け。": "Go."}, flavour) == expected
    assert " " not in translated(source, {"やあ。": "嗨。", "それで？": "然后？"}, flavour, "zh")


def test_a_macro_that_turns_the_page_ends_a_line():
    assert scenario("[macro name=next][p][stopse][endmacro]\n一つ[next]二つ").texts == ["一つ", "二つ"]


def test_branches_of_a_condition_never_share_a_line():
    assert scenario("私は[if exp=f.a]猫[else]犬[endif]だ").texts == ["私は", "猫", "犬", "だ"]


@pytest.mark.parametrize(
    ("flavour", "answer", "expected"),
    [
        ("tyrano", "*sigh*", "＊sigh*"),
        ("tyrano", "#1 fan\n@home", "＃1 fan[r]@home"),
        ("tyrano", "[jump target=*end] a\\b \\[", "［jump target=*end］ a＼b ［"),
        ("kag", "; so", " ; so"),
        ("kag", "[s] and [[ \\", "[[s] and [[ \\ "),
    ],
)
def test_a_translation_never_becomes_a_command(flavour, answer, expected):
    assert translated("はあ\n", {"はあ": answer}, flavour) == expected + "\n"


def test_ruby_goes_where_the_target_has_no_use_for_it():
    source = "[ruby text=きり]霧だ"
    assert translated(source, {source: "[ruby text=きり]Fog"}) == "Fog"
    assert translated(source, {source: "[ruby text=wù]雾"}, language="zh-Hans") == "[ruby text=wù]雾"


def test_a_characters_id_never_changes_and_rows_that_use_its_name_still_find_it():
    files = {"a.ks": "#aoi\nあ[p]\n#葵:sad\nい[p]\n#船長\nう[p]\n", "chara.ks": '[chara_new name="aoi" jname="葵"]'}
    written = Game(KsFormat, files).translate({"葵": "Aoi Mori", "船長": "Captain: Ito"})
    assert written["a.ks"] == "#aoi\nあ[p]\n#aoi:sad\nい[p]\n#Captain： Ito\nう[p]\n"
    assert written["chara.ks"] == '[chara_new name="aoi" jname="Aoi\u00a0Mori"]'


def test_an_id_that_is_declared_elsewhere_is_left_and_listed_once():
    game = scenario('[chara_show name="葵"]\n#葵\nあ[p]\n#葵\nい[p]')
    assert (game.texts, game.skipped) == (["あ", "い"], ["葵"])


def test_names_can_be_kept():
    for source in (TYRANO, KAG):
        lines = scenario(source, speaker_names="keep").lines
        assert LineKind.NAME not in {line.kind for line in lines}
        assert {"葵", "船長"} <= {line.speaker for line in lines}


def test_a_speaker_macro_names_the_speaker_and_is_never_renamed():
    assert [(line.text, line.speaker) for line in scenario("@【葵】\nやあ\n@endmessage").lines] == [("やあ", "葵")]


def test_a_name_in_quotes_may_hold_spaces():
    assert scenario('[name text="Old Ito"]Ahoy.', source="en").lines[1].speaker == "Old Ito"


def test_a_games_own_speaker_pattern_is_used():
    options = {"speaker_patterns": [r"\[talk who=(?P<name>\w+)"]}
    assert translated("[talk who=葵]やあ", {"葵": 'A "B"'}, options=options) == '[talk who="A `"B`""]やあ'
    with pytest.raises(ValidationError, match="needs a group"):
        KsOptions(speaker_patterns=["talk"])


@pytest.mark.parametrize(
    ("spelling", "answer", "expected"),
    [
        ('"New&nbsp;Game"', "Neues Spiel", '"Neues&nbsp;Spiel"'),
        ('"New Game"', 'Ein "Spiel"', "'Ein \"Spiel\"'"),
        ("Go", "&f.x <script>", '"＆f.x\u00a0＜script>"'),
    ],
)
def test_an_attribute_stays_one_value_of_plain_text(spelling, answer, expected):
    game = scenario(f"[glink text={spelling} x=1]", source="en")
    assert game.translate({game.texts[0]: answer})["a.ks"] == f"[glink text={expected} x=1]"


def test_text_that_is_left_is_listed_with_its_place_and_reason():
    source = (
        '[iscript]\nalert("扉だ"); // 注\n// 注だけ\n[endscript]\n[eval exp="f.a=\'鍵\'"]\n'
        '[button hint="戻る" graphic="戻る.png"]\n壊れた[font\n[glink text="&f.label"]'
    )
    game = scenario(source)
    assert game.texts == []
    assert [(skipped.where, skipped.text) for skipped in game.script.skipped] == [
        ("line 2", 'alert("扉だ"); // 注'),
        ("line 5", "f.a='鍵'"),
        ("line 6", "戻る"),
        ("line 7", "壊れた[font"),
    ]
    assert '"button.hint"' in game.script.skipped[2].reason
    assert scenario(source, options={"text_attributes": ["button.hint"]}).texts == ["戻る"]


def test_a_new_line_moves_no_id_under_another_label():
    before, after = (scenario(f"*a\n{extra}一。[p]\n*b\n二。[p]").lines[-1] for extra in ("", "零。[p]\n"))
    assert before.line_id == after.line_id == "a.ks*b:1"


def test_shift_jis_can_be_written_as_utf_16_for_kirikiri():
    game = scenario(KAG, saved_as="cp932", output_encoding="utf-16")
    data = game.write({"痛い！": "Aïe !"}).files[0].data
    assert data.startswith(b"\xff\xfe")
    assert "Aïe ![playse" in data.decode("utf-16")


def test_init_finds_the_scenario_folder_and_not_the_engines_own_files(tmp_path):
    assert KsFormat.detect(tmp_path) is None
    for name in ("data/scenario/system/a.ks", "data/scenario/first.ks", "tyrano/tyrano.ks"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert KsFormat.detect(tmp_path) == tmp_path / "data/scenario"


@pytest.mark.parametrize(
    ("parser", "expected"), [("var flag_script;", "＊ ［sic］"), ("config.KeepSpaceInParameterValue", "\\* \\[sic]")]
)
def test_backslash_escapes_are_written_only_for_a_parser_that_has_them(tmp_path, parser, expected):
    files = {"data/scenario/a.ks": "#\nはあ\n", "tyrano/plugins/kag/kag.parser.js": parser}
    game = GameOnDisk(tmp_path, KsFormat, files, input_path="data/scenario")
    assert game.translate({"はあ": "* \\[sic]"})["a.ks"] == f"#\n{expected}\n"


def test_signs_that_an_attribute_has_already_are_kept():
    game = scenario('[glink text="<< Back [1 of 2]"]', source="en")
    assert game.translate({game.texts[0]: "<< Retour [1 sur 2]"})["a.ks"] == '[glink text="<< Retour [1 sur 2]"]'


def test_a_voice_follows_its_speakers_translated_name():
    source = '[voconfig name="葵" sebuf=1]\n[voconfig name=ren]\n#葵\nあ[voconfig name=葵 number=2]い[p]\n'
    game = scenario(source)
    assert game.texts == ["葵", "あ[voconfig name=葵 number=2]い"]
    name = "Aoi\u00a0＂Blue＂"
    expected = source.replace("name=葵", 'name="葵"').replace("葵", name)
    assert game.translate({"葵": 'Aoi "Blue"'})["a.ks"] == expected
    both = {"葵": 'Aoi "Blue"', game.texts[1]: "A[voconfig name=葵 number=2]I"}
    assert game.translate(both)["a.ks"] == expected.replace("あ", "A").replace("い", "I")


def test_the_voice_of_a_declared_character_keeps_its_id():
    source = '[chara_new name="葵" jname="葵"][voconfig name="葵"]\n#葵\nあ[p]'
    assert translated(source, {"葵": "Aoi"}) == source.replace('jname="葵"', 'jname="Aoi"')


def test_a_comment_ends_a_script_only_for_tyranos_parser():
    source = "[iscript]\n// see endscript\nf.a = '鍵';\nやあ[p]\n[endscript]さて[p]\n"
    tyrano, kag = scenario(source, "tyrano"), scenario(source, "kag")
    assert (tyrano.texts, tyrano.skipped) == (["やあ", "さて"], ["f.a = '鍵';"])
    assert scenario("[iscript]\nf.a = 1; // [endscript]\nHi (you).[p]", "tyrano", source="en").texts == ["Hi (you)."]
    assert (kag.texts, kag.skipped) == (["さて"], ["f.a = '鍵';", "やあ[p]"])


@pytest.mark.parametrize(
    ("flavour", "body"),
    [
        ("kag", "[if exp=\"mp.name !== void\"][emb exp=\"'【' + mp.name + '】'\"][endif]"),
        ("kag", "[current layer=message1][ch text=%name|？][current layer=message0]"),
        ("tyrano", "\n#%name\n"),
        ("tyrano", "[chara_ptext *]"),
    ],
)
def test_a_name_that_a_macro_only_shows_is_translated(flavour, body):
    game = scenario(f"[macro name=Talk]{body}[endmacro]\n[Talk name=葵]\nやあ[p]", flavour)
    assert game.lines[-1].context == "Probably spoken by 葵."
    assert '[Talk name="Aoi"]' in game.translate({"葵": "Aoi"})["a.ks"]
    assert game.skipped == []


@pytest.mark.parametrize(
    "macro",
    [
        "",
        "[macro name=Talk][ch text=%name][playse storage=\"&mp.name + '01'\"][endmacro]",
        '[macro name=Talk][ch text=%name][font color=1 cond="mp.name == f.hero"][endmacro]',
    ],
)
def test_a_name_that_a_macro_may_look_up_is_left_and_listed_once(macro):
    source = f"{macro}\n[Talk name=葵]やあ[p]\n[Talk name=葵]ねえ[p][image name=背景]"
    game = scenario(source, "kag")
    assert (game.texts, game.skipped) == (["やあ", "ねえ"], ["葵"])
    assert '"talk.name"' in game.script.skipped[0].reason
    assert scenario(source, "kag", options={"text_attributes": ["talk.name"]}).skipped == []


def test_kag_rows_are_broken_between_words_also_after_a_click():
    by_source = {"一。": "The keeper is away.", "二。": "Come back [[soon], please."}
    written = translated("一。[l]\n二。[p]", by_source, "kag", options={"width": 12})
    assert written == "The keeper[r]is away. [l]\n[r]Come back[r][[soon],[r]please.[p]"


@pytest.mark.parametrize(
    ("flavour", "language", "options"), [("tyrano", "en", {}), ("kag", "zh", {}), ("kag", "en", {"wrap": False})]
)
def test_rows_are_left_to_an_engine_that_breaks_them_well(flavour, language, options):
    assert "[r]" not in translated("あ", {"あ": "word " * 30 + "end"}, flavour, language, options=options)


@pytest.mark.parametrize(
    ("config", "tags", "width"),
    [
        ("", "", 45),
        (";mw = 800-32; // 幅\n;defaultFontSize = 20;", "", 71),
        ("", "[position layer=message0 width=1000 marginl=20][position layer=message1 width=400]", 77),
    ],
)
def test_kags_width_comes_from_its_config_and_its_tags(tmp_path, config, tags, width):
    files = {"data/scenario/a.ks": f"{tags}\nあ", "data/system/Config.tjs": config}
    written = GameOnDisk(tmp_path, KsFormat, files, input_path="data/scenario").translate({"あ": "x" * 99})
    assert written["a.ks"].partition("\n")[2].index("[r]") == width


def scrambled(text, mode):
    plain = text.encode("utf-16-le")
    units = struct.unpack(f"<{len(plain) // 2}H", plain)
    if mode == 2:
        body = struct.pack("<QQ", len(zlib.compress(plain)), len(plain)) + zlib.compress(plain)
    elif mode == 1:
        body = b"".join(struct.pack("<H", (unit & 0xAAAA) >> 1 | (unit & 0x5555) << 1) for unit in units)
    else:
        body = b"".join(struct.pack("<H", unit ^ (unit & 0xFE) << 8 ^ 1 if unit >= 32 else unit) for unit in units)
    return b"\xfe\xfe" + bytes([mode]) + b"\xff\xfe" + body


@pytest.mark.parametrize("mode", [0, 1, 2])
def test_scrambled_text_is_read_and_written_as_plain_utf_16(mode):
    data = scrambled(KAG, mode)
    game = scenario(data)
    assert game.texts == scenario(KAG).texts
    assert game.write({}).files[0].data == data
    assert game.write({"灯台の朝": "Aïe"}).files[0].data == KAG.replace("灯台の朝", "Aïe").encode("utf-16")
    (problem,) = game.format.read([SourceFile("a.ks", data[:-5])]).problems
    assert "cut off" in problem.message


def test_an_ascii_file_of_kirikiri_becomes_utf_16_once_it_needs_to():
    game = scenario("Hello[p]", "kag", source="en")
    assert game.write({"Hello": "Hallo"}).files[0].data == b"Hallo[p]"
    assert game.write({"Hello": "Grüß"}).files[0].data == "Grüß[p]".encode("utf-16")


def test_a_tyrano_patch_has_the_games_layout_and_puts_the_font_first(tmp_path):
    files = {
        "data/scenario/a.ks": "#\nあ[p]",
        "data/system/Config.tjs": ";scWidth = 1280\n;userFace = Quicksand, sans-serif\n",
        "tyrano/css/font.css": "/* fonts */",
    }
    game = GameOnDisk(tmp_path, KsFormat, files)
    assert KsFormat.detect(tmp_path) == tmp_path
    patch = game.patch({"あ": "아"}, "ko", SourceFile("My Font.ttf", b"font"))
    assert patch["data/scenario/a.ks"].decode() == "#\n아[p]"
    assert patch["data/others/My_Font.ttf"] == b"font"
    assert b'"TranslationFont"; src: url("../../data/others/My_Font.ttf")' in patch["tyrano/css/font.css"]
    assert b";userFace = TranslationFont, Quicksand," in patch["data/system/Config.tjs"]


def test_a_kag_passage_has_a_text_box_where_it_is_wrapped():
    game = Game(KsFormat, {"first.ks": "おはよう。[p]\n"}, options={"flavour": "kag", "width": 30})
    assert game.format.text_boxes(game.files, "en")[game.lines[0].line_id].width == 30
    assert game.format.text_boxes(game.files, "zh") == {}
