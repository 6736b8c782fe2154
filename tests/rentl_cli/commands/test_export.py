import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rentl_cli.main import build_app
from tests.support.projects import make_project

FIRST = {"line_id": "l_1", "route_id": "a_1", "scene_id": "s_1", "speaker": "葵", "source_text": "はい", "text": "Yes"}
SECOND = {"line_id": "l_2", "source_text": "葵", "text": "葵", "metadata": {"a": 1, "extra": {"voice": "v2"}}}


@pytest.fixture
def export(tmp_path, monkeypatch):
    config = make_project(tmp_path / "project")
    monkeypatch.chdir(tmp_path)

    def run(*flags, rows=(FIRST, SECOND), source="en.jsonl", output="new/en.out"):
        Path("en.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        result = CliRunner().invoke(build_app(), ["export", "-c", str(config), "-i", source, "-o", output, *flags])
        return result.exit_code, json.loads(result.stdout)

    return run


def written():
    return Path("new/en.out").read_bytes().decode()


def test_a_csv_has_the_columns_asked_for_in_a_folder_made_for_it(export):
    code, envelope = export("-f", "csv", "--include-source-text", "--include-scene-id", "--include-speaker")
    assert (code, envelope["data"]["warnings"]) == (0, None)
    assert written() == (
        "line_id,text,scene_id,speaker,source_text,metadata,voice\r\n"
        'l_1,Yes,s_1,葵,はい,,\r\nl_2,葵,,,葵,"{""a"": 1}",v2\r\n'
    )
    summary = envelope["data"]["summary"]
    assert (summary["line_count"], summary["column_count"], summary["untranslated_count"]) == (2, 7, 1)


def test_data_that_is_left_out_is_a_warning(export):
    _, envelope = export("-f", "csv", *(f"--column-order={name}" for name in ("text", "route_id", "line_id", "x")))
    assert written().splitlines()[:2] == ["text,route_id,line_id,x", "Yes,a_1,l_1,"]
    assert [(warning["code"], warning["details"]["field"]) for warning in envelope["data"]["warnings"]] == [
        ("dropped_column", name) for name in ("scene_id", "speaker", "source_text", "metadata", "voice")
    ]


def test_a_workbook_converts_back_without_loss(export):
    export("-f", "xlsx", output="en.xlsx")
    export("-f", "jsonl", source="en.xlsx")
    assert [json.loads(line) for line in written().splitlines()] == [FIRST, SECOND]


def test_untranslated_lines_and_breaks_in_txt_are_warnings(export):
    _, envelope = export("-f", "txt", "--untranslated-policy", "warn", rows=[FIRST | {"text": "a\nb"}, SECOND])
    assert written() == "a\nb\n葵\n"
    assert [warning["code"] for warning in envelope["data"]["warnings"]] == ["line_break", "untranslated_text"]


@pytest.mark.parametrize(
    ("flags", "options", "exit_code", "code"),
    [
        (["--expected-line-count", "3"], {}, 22, "validation_error"),
        (["--untranslated-policy", "error"], {}, 22, "untranslated_text"),
        (["--column-order", "text"], {}, 22, "validation_error"),
        ([f"--column-order={name}" for name in ("line_id", "text", "text")], {}, 22, "validation_error"),
        ([], {"rows": [FIRST | {"metadata": {"extra": {"text": "x"}}}]}, 22, "validation_error"),
        ([], {"output": "en.jsonl"}, 22, "validation_error"),
        ([], {"output": "project"}, 22, "io_error"),
        ([], {"output": "en.jsonl/a"}, 22, "io_error"),
        ([], {"rows": [{"line_id": "l_1"}]}, 11, "validation_error"),
        ([], {"source": "gone.jsonl"}, 11, "validation_error"),
        (["-c", "gone.toml"], {}, 10, "config_error"),
    ],
)
def test_a_refused_export_writes_nothing(export, flags, options, exit_code, code):
    status, envelope = export("-f", "csv", *flags, **options)
    assert (status, envelope["error"]["code"], envelope["data"]) == (exit_code, code, None)
    assert not Path("new").exists()
