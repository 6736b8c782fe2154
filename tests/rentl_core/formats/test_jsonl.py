import pytest

from rentl_core.formats.jsonl import JsonlFormat
from rentl_core.formats.table import read_translated, row_for
from tests.support.format_contract import FormatContract
from tests.support.tables import OneFile


class TestJsonl(FormatContract):
    format_class = JsonlFormat
    samples = {
        "a.jsonl": '{"line_id": 1, "metadata": {"text": "kept"}, "text" : "おはよう、{name}", "speaker": null}\n\n'
        '{"scene_id":"gate","text":"またね","voice":["v01"]}'
    }


def test_keys_are_read_like_a_header():
    script = OneFile("jsonl", '{"ID": 7, "Route": "Aoi", "text": " あ\u2028", "max_length": 9, "en": "A", "x": [1]}')
    assert script.values("line_id", "route", "text", "max_length", "existing") == [
        ("7", "Aoi", " あ\u2028", 9, {"en": "A"})
    ]
    assert script.values("metadata")[0]["extra"]["x"] == [1]


def test_labels_are_tidied_but_text_is_not():
    script = OneFile("jsonl", '{"line_id": " a", "speaker": "", "text": " あ "}\n{"line_id": "b", "text": " い "}')
    assert script.values("line_id", "speaker", "text") == [("a", None, " あ "), ("b", None, " い ")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a",}', "not valid JSON"),
        ('{"text": "\\ud800"}', "not valid JSON"),
        ('"a"', "not a JSON object"),
        ('{"line_id": "b"}', 'no "text"'),
        ('{"text": ["a"]}', "must be a string"),
        ('{"text": "a", "metadata": 1}', "must be an object"),
        ('{"text": "a", "x": 1, "metadata": {"extra": {"x": 2}}}', "clashes"),
        ('{"text": "a", "source_text": "あ"}', "looks like an export"),
        ('{"text": "a", "line_id": "first"}', "also on line 1"),
        ('{"text": "a", "x": ' + "[" * 150 + "]" * 150 + "}", "nested"),
    ],
    ids=range(10),
)
def test_every_bad_line_is_reported(line, message):
    problems = OneFile("jsonl", f'{{"line_id": "first", "text": "あ"}}\n\n{line}\r\n{line}').script.problems
    assert [(problem.row, message in problem.message) for problem in problems] == [(3, True), (4, True)]


def test_an_export_has_the_source_beside_the_translation_and_reads_back():
    source = '{"text": "あ", "metadata": {"a": null}, "route_id": "葵", "line_id": "l_1", "speaker": null}'
    rows = [row_for(line, "A") for line in OneFile("jsonl", source).script.lines]
    data = JsonlFormat.render(rows)
    expected = '{"line_id": "l_1", "route_id": "葵", "source_text": "あ", "text": "A", "metadata": {"a": null}}\n'
    assert data.decode() == expected
    assert read_translated(data, "en.jsonl") == rows
