"""pysubs2 reads every export, and must find the same cues at the same times."""

import pysubs2
import pytest

from rentl_core.files.decoding import decode
from rentl_core.formats.subtitles import SubtitlesFormat
from rentl_core.markup.base import markup_for
from tests.support.engine_files import Game
from tests.support.format_contract import FormatContract

SRT = """1
00:00:01,000 --> 00:00:03,500
<i>おはようございます。</i>
霧が深いね。

2
00:00:04,000 --> 00:00:05,000
{\\an8}[鐘の音]
"""
VTT = """WEBVTT - opening

STYLE
::cue { color: white }

first
00:01.000 --> 00:02.000 align:start
<v 葵>灯台 &amp; <c.sea>波の音</c>

NOTE checked
twice

00:00:03.000 --> 00:00:04.000
またね
"""
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,draft
Dialogue: 0,0:00:01.00,0:00:02.00,Default,蓮,0,0,0,,{\\i1}待って,{\\i0}\\N行かないで
Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}
"""


def times(file):
    read = pysubs2.SSAFile.from_string(decode(file.data, file.name, language="ja").text.replace("\r\n", "\n"))
    return [(event.start, event.end) for event in read]


class TestSrt(FormatContract):
    format_class = SubtitlesFormat
    samples = {"a.srt": SRT}

    def assert_reads_back(self, files, addition):
        translations, written = super().assert_reads_back(files, addition)
        assert [*map(times, written)] == [*map(times, files)]
        return translations, written


class TestVtt(TestSrt):
    samples = {"a.vtt": VTT}


class TestAss(TestSrt):
    samples = {"a.ass": ASS}


def test_models_see_words_speakers_and_how_long_a_cue_lasts():
    game = Game(SubtitlesFormat, {"a.srt": SRT, "b.vtt": VTT, "c.ass": ASS})
    assert [(line.speaker, markup_for(line.markup).mask(line.text).text) for line in game.lines] == [
        (None, "<1>おはようございます。<2>\n霧が深いね。"),
        (None, "<1>[鐘の音]"),
        ("葵", "<1>灯台 & <2>波の音<3>"),
        (None, "またね"),
        ("蓮", "<1>待って,<2><3>行かないで"),
    ]
    assert [line.context[-6:] for line in game.lines[::2]] == ["2.5 s.", "1.0 s.", "1.0 s."]
    assert game.skipped == ["draft", "{\\p1}m 0 0 l 9 9{\\p0}"]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_a_translation_starts_no_cue(name):
    game = Game(SubtitlesFormat, {name: SRT if name == "a.srt" else VTT})
    written = game.translate({game.texts[0]: "One\n\n7\n00:09.000 --> 00:10.000\nTwo"})
    assert len(Game(SubtitlesFormat, written).lines) == 2


def test_an_srt_as_people_save_it_gives_the_same_cues():
    untidy = "\n\n" + SRT.replace("\n\n2\n", "\n2 \n").replace(",000 --> ", ".000-->") + "\n\n"
    assert Game(SubtitlesFormat, {"a.srt": untidy}).texts == Game(SubtitlesFormat, {"a.srt": SRT}).texts


@pytest.mark.parametrize(
    ("name", "text", "row"),
    [
        ("a.srt", SRT.replace("04,000 -->", "04,000 ->"), 6),
        ("a.srt", "Once upon a time", 1),
        ("a.vtt", SRT, 1),
        ("a.ass", ASS.replace("蓮,0,0,0,,", "蓮,"), 9),
    ],
)
def test_a_damaged_file_is_reported_with_its_line(name, text, row):
    assert [problem.row for problem in Game(SubtitlesFormat, {name: text}).script.problems] == [row]


def test_files_are_named_by_language_and_a_persons_file_is_kept_whole():
    files = {"op.ja.srt": SRT, "op.en.srt": "theirs", "op.fr.srt": "leur", "ed.srt": SRT.replace("霧", "雲")}
    game = Game(SubtitlesFormat, files, targets=["en", "de"])
    assert [(line.scene_id, line.only_languages) for line in game.lines[::2]] == [("op", ("de",)), ("ed", None)]
    assert [*game.translate({game.texts[1]: "Ding"}, "de")] == ["op.de.srt", "ed.srt"]
    assert game.translate({game.texts[1]: "Ding"}, "en")["op.en.srt"] == "theirs"


def test_any_line_end_will_do():
    old_mac = Game(SubtitlesFormat, {"a.ass": ASS.replace("\n", "\r"), "b.srt": SRT.replace("\n", "\r")})
    assert (old_mac.script.problems, len(old_mac.lines)) == ([], 3)
