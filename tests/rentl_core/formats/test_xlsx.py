import io
import zipfile

import openpyxl
from openpyxl.styles import Font

from rentl_core.formats.table import read_translated, row_for
from rentl_core.formats.xlsx import XlsxFormat
from tests.support.format_contract import FormatContract
from tests.support.tables import OneFile


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["B2"].font = Font(italic=True)
    book.create_sheet("Totals").append(["=1+1"])
    book.save(out := io.BytesIO())
    return out.getvalue()


def cells(data):
    return [cell for sheet in openpyxl.load_workbook(io.BytesIO(data)) for row in sheet.rows for cell in row]


class TestXlsx(FormatContract):
    format_class = XlsxFormat
    encodings = ("utf-8",)
    samples = {"a.xlsx": workbook(["ID", "Text", "Speaker"], [1, "おはよう、{name}", "葵"], [], [2, "またね"])}

    def words(self, file):
        return [str(cell.value) for cell in cells(file.data) if cell.value]


class TestXlsxWithAColumnForTheTarget(TestXlsx):
    has_place_for_translations = True
    samples = {"a.xlsx": workbook(["ID", "ja", "de", "Speaker"], [1, "おはよう", None, "葵"], [2, "またね"])}


def test_styles_and_all_other_parts_stay_and_a_translation_is_no_formula():
    data = workbook(["id", "text"], [1, "あ"])
    written = OneFile("xlsx", data).write({"1": "=A1"}).files[0].data
    cell = cells(written)[3]
    assert (cell.value, cell.data_type, cell.font.italic) == ("=A1", "s", True)
    before, after = (zipfile.ZipFile(io.BytesIO(content)) for content in (data, written))
    assert [name for name in before.namelist() if before.read(name) != after.read(name)] == ["xl/worksheets/sheet1.xml"]


def test_a_formula_or_overlong_text_is_reported_and_not_written():
    data = workbook(["id", "text", "en"], [1, "あ", "=B2"], [2, "い"])
    written = OneFile("xlsx", data).write({"1": "A", "2": "a" * 40_000})
    assert [problem.row for problem in written.problems] == [2, 3]
    assert written.files[0].data == data


def test_an_export_holds_every_field_and_reads_back():
    script = '{"line_id": "007", "route_id": "Aoi", "speaker": "葵", "text": "あ", "metadata": {"a": 1}, "voice": "v"}'
    rows = [row_for(line, "-A\r\nB ") for line in OneFile("jsonl", script).script.lines]
    assert read_translated(XlsxFormat.render(rows), "en.xlsx") == rows


def test_cells_that_are_merged_downwards_serve_all_their_rows():
    book = openpyxl.Workbook()
    for row in [["scene", "speaker", "note", "text"], ["gate", "葵", "shy", "あ"], *([None] * 3 + [t] for t in "いう")]:
        book.active.append(row)
    for cells_of_one in ("A2:A4", "B2:B3", "C2:C3"):
        book.active.merge_cells(cells_of_one)
    book.save(out := io.BytesIO())
    assert OneFile("xlsx", out.getvalue()).values("scene_id", "speaker", "context", "text") == [
        ("gate", "葵", None, "あ"),
        ("gate", "葵", "shy", "い"),
        ("gate", None, None, "う"),
    ]


def test_an_opendocument_file_is_called_what_it_is():
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", "<a/>")
    (problem,) = OneFile("xlsx", out.getvalue()).script.problems
    assert "OpenDocument file (.ods)" in problem.message
