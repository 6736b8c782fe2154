from rentl_core.formats.base import SourceFile
from rentl_core.formats.unity import UnityFormat
from tests.support.format_contract import FormatContract
from tests.support.tables import OneFile

TABLE = (
    "Key,Id,Shared Comments,Japanese(ja),Japanese(ja) Comments,Chinese (Simplified)(zh-CN)\n"
    'start,12345678901234567890,A button.,"<b>始める</b>",Short.,开始\n'
    'coins,2,,"{n:plural:金貨一枚|金貨{}枚}",,\n'
)


class TestUnity(FormatContract):
    format_class = UnityFormat
    has_place_for_translations = True
    samples = {"UI.csv": TABLE.replace("开始", "開始")}


def test_keys_comments_and_translations_are_read():
    table = OneFile("unity", TABLE, targets=["zh-Hans"])
    assert table.values("line_id", "note", "existing") == [
        ("start", "A button. Short.", {"zh-Hans": "开始"}),
        ("coins", None, None),
    ]


def test_a_missing_language_gets_a_column_in_every_row():
    header, start, coins = TABLE.splitlines()
    written = OneFile("unity", TABLE).written_text({"start": "<b>Start</b>"})
    assert written == f"{header},English(en)\n{start},<b>Start</b>\n{coins},\n"


def test_a_wrong_source_language_is_named():
    [problem] = OneFile("unity", TABLE, source="ko").script.problems
    assert "'Japanese(ja)'" in problem.message
    assert "source_language" in problem.message


def test_a_table_of_data_in_the_folder_is_listed_and_left_alone():
    unity = OneFile("unity", TABLE)
    files = [*unity.files, SourceFile("items.csv", b"id,price\n1,2\n")]
    script = unity.format.read(files)
    assert (len(script.lines), script.problems, [each.file for each in script.skipped]) == (2, [], ["items.csv"])
    assert unity.format.write(files, "en", {script.lines[0].line_id: "Start"}).files[1] == files[1]


def test_tables_are_found_in_a_game(tmp_path):
    (tmp_path / "Text").mkdir()
    (tmp_path / "items.csv").write_text("Key,Price\n")
    assert UnityFormat.detect(tmp_path) is None
    for name in ("UI.csv", "Story.csv"):
        (tmp_path / "Text" / name).write_bytes(TABLE.encode())
    assert UnityFormat.detect(tmp_path) == tmp_path / "Text"
