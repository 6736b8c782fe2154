import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.errors import ExportError
from rentl_core.files.errors import BadFile
from rentl_core.files.sheets import csv_bytes, unguard, xlsx_bytes
from rentl_core.files.tables import read_table

COLUMNS = {"id": ["key"], "text": ["source"]}
SHEET = "xl/worksheets/sheet1.xml"
CELLS = st.text(st.sampled_from("a あ,;\t\"'\r\n=+-@\x0b") | st.characters(codec="utf-8", exclude_characters="\0"))


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(data, "t", COLUMNS, required=["text"], **options)


def pairs(content, **options):
    return [(row.get("id"), row.get("text")) for row in read(content, **options).rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def repacked(data, part, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'id,text\r\n1,"a, b"\r\n',
        "id;text\n1;a, b",
        "id\ttext\r1\ta, b\r",
        "sep=;\nid;text\n1;a, b\n",
        ' Key ," SOURCE "\n1,"a, b"\n',
        'ＩＤ,Ｔｅｘｔ\n1,"a, b"\n',
        'Chapter one,\n\nText\n,,\nid,text\n\n,\n1,"a, b"\n \n',
        'id, text\n1, "a, b"\n',
        "id; text\n1; a, b\n",
        'id,text,\n1,"a, b",,,\nid,text,\n',
        ',id,text\n,1,"a, b"\n',
        workbook(Help=[["Read me"]], Lines=[["Title"], [], ["ID", "Text"], [], [1.0, "a, b"]]),
    ],
    ids=range(12),
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert pairs(content) == [("1", "a, b")]


def test_text_is_exact_and_rows_know_their_line():
    table = read('id,text,mood\n1,"　a\r\nb ",sad\n2,"Run!" she said\n')
    assert [(row.number, row.get("text"), row.extra) for row in table.rows] == [
        (2, "　a\r\nb ", {"mood": "sad"}),
        (4, '"Run!" she said', {"mood": ""}),
    ]
    assert pairs("text\na\n") == [(None, "a")]


def test_a_column_map_wins_over_synonyms():
    assert pairs("id,text,Words\n1,a,b\n", column_map={"text": "words"}) == [("1", "b")]


def test_all_bad_rows_are_reported_at_once():
    with pytest.raises(BadFile) as raised:
        read('id,text\n1,a, b\n2,fine\n3,"never closed\nand more\n4,"fine"\n')
    assert [problem.row for problem in raised.value.info.problems] == [2, 4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("id,words\n1,a\n", "no column for text.*'words'.*project.formats.columns"),
        ("text,text\na,b\n", "Two columns"),
        (b"\xd0\xcf\x11\xe0", r"\.xls"),
        (b"PK\x03\x04", "damaged"),
        (workbook(One=[["text"]], Two=[["text"]]), "'One', 'Two'.*project.formats.sheet"),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_read_says_why(content, message):
    with pytest.raises(BadFile, match=message):
        read(content)


def test_a_worksheet_can_be_named():
    data = workbook(One=[["text"], ["a"]], Two=[["text"], ["b"]])
    assert pairs(data, sheet="two") == [(None, "b")]
    with pytest.raises(BadFile, match="Did you mean 'Two'"):
        read(data, sheet="Twoo")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda xml: xml + b" " * 20_000_000, "would unpack"),
        (lambda xml: b'<!DOCTYPE w [<!ENTITY e "text">]>' + xml, "entities"),
        (lambda xml: xml.replace(b'<row r="2"', b'<row r="99999999999"'), "may span"),
    ],
)
def test_a_workbook_built_to_exhaust_the_reader_is_refused(change, message):
    with pytest.raises(BadFile, match=message):
        read(repacked(workbook(A=[["text"], ["a"]]), SHEET, change))


@given(st.lists(CELLS, min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_the_standard_library_and_rentl_agree_on_any_cells(texts, delimiter):
    rows = [["id", "text"], *([str(number), text] for number, text in enumerate(texts))]
    csv.writer(out := io.StringIO(), delimiter=delimiter).writerows(rows)
    table = read(out.getvalue())
    assert [row.cells for row in table.rows] == rows[1:]
    changed = table.grid.changed(
        {row.number: {1: text} for row, text in zip(table.rows, texts[::-1], strict=True)}, None
    )
    again = list(csv.reader(io.StringIO(changed.decode(), newline=""), delimiter=delimiter))
    assert [row[1] for row in again[1:]] == texts[::-1]


@given(CELLS)
def test_a_spreadsheet_never_runs_a_cell_and_its_text_comes_back(text):
    rows = [["id", "text"], ["1", text]]
    [(_, guarded)] = pairs(csv_bytes(rows, for_spreadsheet=True))
    assert not guarded.startswith(("=", "+", "-", "@", "\t", "\r"))
    assert unguard(guarded) == text
    assert pairs(csv_bytes(rows)) == pairs(xlsx_bytes(rows)) == [("1", text)]


def test_workbook_cells_are_strings():
    texts = ["=1+1", "+1", "-1", "@a", "007", "#N/A"]
    [row] = openpyxl.load_workbook(io.BytesIO(xlsx_bytes([texts]))).active.rows
    assert [(cell.value, cell.data_type) for cell in row] == [(text, "s") for text in texts]
    assert pairs(xlsx_bytes([["text"], ["_x000D_"]])) == [(None, "_x000D_")]


def test_text_too_long_for_a_cell_is_never_cut_off():
    with pytest.raises(ExportError, match="Row 2"):
        xlsx_bytes([["text"], ["a" * 40_000]])
