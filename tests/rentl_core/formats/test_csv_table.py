import pytest

from rentl_core.errors import ConfigError
from rentl_core.formats.csv_table import CsvFormat
from rentl_core.formats.table import read_translated, row_for
from rentl_core.markup.base import markup_for
from tests.support.format_contract import FormatContract
from tests.support.tables import OneFile


class TestCsv(FormatContract):
    format_class = CsvFormat
    samples = {
        "a.csv": '第一章\nline_id,scene_id,speaker,text,voice\n1,gate,葵,"おはよう、{name}",v01\n\n'
        "2,gate,,　朝だ。,\n3,gate,,,\n",
        "b/a.csv": "Text;Mood\nはい;calm\nいいえ",
    }


class TestCsvWithAColumnForTheTarget(FormatContract):
    format_class = CsvFormat
    has_place_for_translations = True
    samples = {"a.tsv": "ID\tJapanese\tGerman\tNotes\n1\tおはよう\t\tearly\n2\tまたね\n"}


def test_every_field_is_read():
    table = OneFile(
        "csv",
        "No,Route,Scene,Character,Source Text,Comment,Max Length,Type,metadata,Voice\n"
        '7,葵ルート,1-2,葵,　はい ,shy,20,Choice,"{""a"": 1}",v01\n',
    )
    fields = ("line_id", "route", "scene_id", "speaker", "text", "note", "max_length", "kind")
    assert table.values(*fields) == [("7", "葵ルート", "1-2", "葵", "　はい ", "shy", 20, "choice")]
    extra = {"Comment": "shy", "Max Length": "20", "Type": "Choice", "Voice": "v01"}
    assert table.values("metadata") == [{"a": 1, "extra": extra}]


def test_rows_without_ids_are_numbered_and_empty_text_keeps_its_place():
    table = OneFile("csv", "Title\nspeaker,text\nA,あ\n\nB,\nC,い\n")
    assert table.values("line_id", "text") == [("line_1", "あ"), ("line_2", ""), ("line_3", "い")]


def test_a_row_with_the_wrong_delimiter_is_not_passed_over_in_silence():
    [skipped] = OneFile("csv", "id,text\n1,あ\n2;い\n3,\n").script.skipped
    assert (skipped.where, skipped.text) == ("line 3", "2;い")


def test_a_text_column_with_nothing_in_it_is_reported():
    assert "holds no text" in OneFile("csv", "text,Words\n,あ\n").script.problems[0].message


@pytest.mark.parametrize("cell", ["1200", "1,200", "1.200", "1\xa0200", "1200,0", "1.2E+03", "１２００"])
def test_a_length_limit_is_read_as_spreadsheets_write_it(cell):
    assert OneFile("csv", f"text;max_length\nあ;{cell}\nい;n/a\n").values("max_length") == [1200, None]


def test_all_bad_rows_are_reported_and_a_repeated_id_names_both():
    rows = ["a,あ,,", "b,い,{,", "c,う,,many", "a,え,,", "d,お,,,か", f"e,{'あ' * 100_001},,"]
    problems = OneFile("csv", "\n".join(["id,text,metadata,max_length", *rows])).script.problems
    assert [problem.row for problem in problems] == [3, 4, 5, 6, 7]
    assert "'a' is also on line 2" in problems[2].message


@pytest.mark.parametrize("header", ["en", "EN", "en-US", "English", "English (en)", "text_en", "英語", "Translation"])
def test_a_column_for_the_target_is_human_work_and_is_filled(header):
    table = OneFile("csv", f"id,text,{header}\n1,はい,Yes\n2,いいえ,\n")
    assert table.values("existing") == [{"en": "Yes"}, None]
    assert table.written_text({"1": "Yes", "2": "No"}) == f"id,text,{header}\n1,はい,Yes\n2,いいえ,No\n"


def test_a_column_that_is_a_copy_of_the_source_is_no_translation():
    assert OneFile("csv", "text,en\nあ,あ\nい,い\nう,U\n").values("existing") == [None, None, {"en": "U"}]
    assert OneFile("csv", "text,en\nOK,OK\nう,U\n").values("existing") == [{"en": "OK"}, {"en": "U"}]


def test_id_is_not_indonesian_and_target_is_a_translation_only_beside_source():
    assert OneFile("csv", "id,text,target\n1,あ,Aoi\n", targets=["id"]).values("line_id", "existing") == [("1", None)]
    assert OneFile("csv", "source,target\nあ,A\n").values("existing") == [{"en": "A"}]


def test_the_config_can_name_the_columns():
    table = OneFile("csv", "text,Words,Done\nx,あ,A\n", columns={"text": "Words", "en": "Done"})
    assert table.values("text", "existing") == [("あ", {"en": "A"})]
    with pytest.raises(ConfigError, match="Did you mean 'speaker'"):
        OneFile("csv", "text\n", columns={"speakr": "Who"})


def test_line_is_the_text_or_the_id_but_numbers_are_never_taken_for_the_script():
    assert OneFile("csv", "Character,Line\nA,あ\n").values("text") == ["あ"]
    assert OneFile("csv", "Line,Text\n4,あ\n").values("line_id") == ["4"]
    assert "project.formats.columns" in OneFile("csv", "Line,Words\n4,あ\n").script.problems[0].message


def test_only_an_export_in_place_is_held_to_the_scripts_encoding():
    data = "text\nはい\n".encode("cp932")
    assert OneFile("csv", data).values("encoding") == ["cp932"]
    assert OneFile("csv", data, output_format="jsonl").values("encoding") == [None]


def test_a_clean_table_is_the_same_rendered_or_written_in_place():
    table = OneFile("csv", "scene_id,route_id,line_id,text,voice\r\ns_1,Aoi,l_1,はい,v01\r\n")
    rendered = CsvFormat.render([row_for(line, "=Yes, sir") for line in table.script.lines])
    assert rendered.decode() == 'scene_id,route_id,line_id,text,voice\r\ns_1,Aoi,l_1,"=Yes, sir",v01\r\n'
    assert table.written_text({"l_1": "=Yes, sir"}) == rendered.decode()
    [row] = read_translated(rendered, "en.csv")
    assert (row.route_id, row.text, row.metadata) == ("Aoi", "=Yes, sir", {"extra": {"voice": "v01"}})


def test_a_single_file_is_detected_by_its_suffix(tmp_path):
    (tmp_path / "a.CSV").touch()
    assert CsvFormat.detect(tmp_path / "a.CSV") == tmp_path / "a.CSV"
    assert CsvFormat.detect(tmp_path) is None


@pytest.mark.parametrize("delimiter", ["\t", ","])
@pytest.mark.parametrize("middle", ["It was dark.", '"It was dark.'])
def test_a_speech_whose_quotes_span_rows_stays_several_lines(delimiter, middle):
    def table(texts):
        return "id|speaker|text\n".replace("|", delimiter) + "".join(
            delimiter.join([f"n{number}", "Ann", text]) + "\n" for number, text in enumerate(texts)
        )

    texts = ['"I went down.', middle, 'I came back."', "Good."]
    script = OneFile("csv", table(texts), source="en", targets=["de"])
    assert script.values("text") == texts
    translated = [text.replace("I ", "Ich ") for text in texts]
    assert script.written_text({f"n{number}": text for number, text in enumerate(translated)}, "de") == table(
        translated
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('id\ttext\tnote\n1\t"a\nb"\tc\n', "a\nb"),
        ('id\ttext\n1\t"a\n\tb"\n', "a\n\tb"),
        ('id,text\n1,"Hi\nwell, bye"\n', "Hi\nwell, bye"),
        ('text\tnote\n"a\nb"\tc\n', "a\nb"),
    ],
)
def test_a_quoted_cell_may_still_hold_rows(content, text):
    assert OneFile("csv", content).values("text") == [text]


def bracketed(*texts, **options):
    script = OneFile("csv", "\n".join(["text", *texts]), source="en", targets=["de"], options=options).script
    return [markup_for(line.markup).mask(line.text).text for line in script.lines], [
        each.text for each in script.skipped
    ]


def test_a_sound_in_brackets_is_text_and_other_words_are_listed_once():
    texts = ("[laughs] No.", "[b]Hi[/b] [hero]", "[hero] [sighs]", "[p.name]")
    assert bracketed(*texts) == (["[laughs] No.", "<1>Hi<2> <3>", "<1> <2>", "<1>"], ["[hero]", "[sighs]"])
    assert bracketed(*texts, bracketed_words="text") == (
        ["[laughs] No.", "<1>Hi<2> [hero]", "[hero] [sighs]", "<1>"],
        [],
    )
    assert bracketed(*texts, bracketed_words="tags") == (["<1> No.", "<1>Hi<2> <3>", "<1> <2>", "<1>"], [])


def test_a_line_that_is_only_a_sound_can_be_translated():
    (line,) = OneFile("csv", "text\n[laughs]\n", source="en", targets=["de"]).script.lines
    markup = markup_for(line.markup)
    assert markup.plain(markup.restore("[lacht]", markup.mask(line.text))) == "[lacht]"


def test_a_line_whose_brackets_are_all_tags_gains_no_word_in_brackets():
    (line,) = OneFile("csv", "text\n[b]Ha[/b]\n", source="en", targets=["de"]).script.lines
    assert markup_for(line.markup).faults(line.text, "[b]Ha[/b] [lacht]")
