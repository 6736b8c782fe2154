import pytest

from rentl_core.files import limits
from rentl_core.files.errors import BadFile


def test_a_file_that_cannot_be_read_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 4)
    (tmp_path / "small").write_bytes(b"1234")
    (tmp_path / "large").write_bytes(b"12345")
    assert limits.read_bytes(tmp_path / "small") == b"1234"
    for name, message in {"large": "larger than the limit", "gone": "no such file", ".": "not a file"}.items():
        with pytest.raises(BadFile, match=message):
            limits.read_bytes(tmp_path / name)


def test_deep_json_is_refused_but_wide_json_and_brackets_in_text_are_not():
    limits.refuse_deep_json('["\\"' + "[" * 500 + '",' + "{}," * 500 + "1]", "a")
    with pytest.raises(BadFile, match=r"line 2: .*nested"):
        limits.refuse_deep_json("\n" + "[" * 101, "a")
