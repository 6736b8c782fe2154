"""Tables are read and written a part at a time, which must change nothing."""

import asyncio
import json

import pytest

from rentl_core.errors import ExportError, IngestError
from rentl_core.exporting import Export, OneFile, write_export
from rentl_core.files import decoding
from rentl_core.formats import csv_table, table
from rentl_core.formats.base import FORMATS
from rentl_core.phases import ending
from rentl_core.script import read_script
from rentl_schemas.lines import TranslatedLine
from tests.support.games import DRAFT_ONLY, script, sentence

PLAIN = [json.dumps(line, ensure_ascii=False) for line in script(6)]
SCRIPTS = {
    "plain": "\n".join(PLAIN),
    "BOM, blank rows and other line ends": "\ufeff" + "\r\n\r\n".join(PLAIN[:3]) + "\r" + "\n".join(PLAIN[3:]) + "\n",
    "ids that stop": "\n".join([*PLAIN, '{"text": "朝"}', '{"text": "夜"}']),
    "ids that start": "\n".join(['{"text": "朝"}', *PLAIN, '{"text": "夜"}']),
    "placeholders": "\n".join(
        ['{"text": "朝", "en": "朝"}', *PLAIN, '{"text": "昼", "en": "昼"}', '{"text": "夜", "en": "Night"}']
    ),
    "a bracketed word twice": "\n".join(['{"text": "[key]だ"}', *PLAIN, '{"text": "[key]か"}']),
    "an id twice": "\n".join([*PLAIN, PLAIN[1]]),
    "bad rows": "\n".join([PLAIN[0], "{oops", *PLAIN[1:], "[1]", '{"text": "\\u0000"}']),
}


def found_in(game):
    try:
        read = asyncio.run(read_script(game.project)).script
    except IngestError as error:
        return error.info.problems
    return list(read.lines), read.skipped


@pytest.mark.parametrize("name", SCRIPTS)
def test_jsonl_in_parts_gives_the_same_lines_and_problems(game, monkeypatch, name):
    (game.folder / "script.jsonl").write_bytes(SCRIPTS[name].encode())
    whole = found_in(game)
    for size in (1, 300):
        monkeypatch.setattr(decoding, "PART_BYTES", size)
        assert found_in(game) == whole


@pytest.mark.parametrize("name", ["jsonl", "csv", "txt"])
def test_a_table_in_parts_has_every_row_and_the_columns_of_its_last(monkeypatch, name):
    rows = [TranslatedLine(line_id=f"line_{number}", text=f'"{number}", said he') for number in range(7)]
    rows.append(
        TranslatedLine(line_id="last", text="End.", speaker="葵", metadata={"take": 2, "extra": {"face": "sad"}})
    )
    writer = FORMATS.load(name)
    whole = writer.render(rows)
    for module in (table, csv_table):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", 3)

    parts = list(writer.render_in_parts(rows))

    assert (len(parts), b"".join(parts)) == (3, whole)
    assert name != "csv" or whole.startswith(b"line_id,text,metadata,face\r\n")


def test_a_jsonl_row_is_spelt_as_earlier_releases_spelt_it():
    metadata = {"voice": None, "takes": [1, 2.5, [], {}, {"a": True}], "big": 2**70}
    record = {
        "line_id": "a",
        "text": ',\n"鍵"\\\t\x1f\x7f\u2028😀',
        "metadata": metadata,
        "source_columns": ["id", "text"],
    }
    expected = json.dumps(record, ensure_ascii=False) + "\n"
    assert FORMATS.load("jsonl").render([TranslatedLine(**record)]) == expected.encode()


def test_an_export_that_fails_midway_leaves_the_earlier_file(tmp_path):
    def parts():
        yield b"new"
        raise OSError(28, "No space left on device")

    (target := tmp_path / "en.jsonl").write_bytes(b"earlier")
    with pytest.raises(ExportError, match="No space left"):
        asyncio.run(write_export(Export(target.name, OneFile(parts)), target))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"en.jsonl": b"earlier"}


def test_a_long_scripts_report_holds_the_flagged_lines_and_then_the_changed_ones(game, endpoint, monkeypatch):
    shown, render = [], ending.render_report

    def noting(report, outcomes, language):
        shown[:] = [each.line.line_id for each in outcomes["en"]]
        return render(report, outcomes, language)

    def page():
        return (game.folder / game.report.html_report).read_text(encoding="utf-8")

    monkeypatch.setattr(ending, "render_report", noting)
    game.configure(disabled=DRAFT_ONLY)
    game.write(lines := script(30))
    endpoint.refuse_text = "1027"
    game.run()
    assert (len(shown), 'id="excerpt"' in page()) == (30, False)

    monkeypatch.setattr(ending, "MOST_LINES", 3)
    lines[20]["text"] = sentence(500)
    game.write(lines)
    game.run()

    assert shown == ["line_1", "line_21", "line_28"]
    assert "This page holds 3 of the script" in page()
    assert game.report.languages[0].lines == 30
