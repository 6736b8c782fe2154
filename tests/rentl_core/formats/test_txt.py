from rentl_core.formats.table import row_for
from rentl_core.formats.txt import TxtFormat
from tests.support.format_contract import FormatContract
from tests.support.tables import OneFile


class TestTxt(FormatContract):
    format_class = TxtFormat
    samples = {"a.txt": "おはよう、{name}\n\n　朝だ。\n---\nまたね"}


def test_blank_lines_keep_their_place():
    script = OneFile("txt", "あ\r\n\r\nい\x0cう\n")
    assert script.values("line_id", "text") == [("line_1", "あ"), ("line_2", ""), ("line_3", "い\x0cう")]
    assert script.values("metadata")[2] == {"source_line_index": 3}
    assert TxtFormat.render([row_for(line, line.text) for line in script.script.lines]).decode() == "あ\n\nい\x0cう\n"


def test_a_break_in_a_translation_shifts_no_line():
    assert OneFile("txt", "あ\nい\n").written_text({"line_1": "a\r\nb"}) == "a b\nい\n"
