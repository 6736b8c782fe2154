import pytest

from rentl_core.config.environment import read_env_file, read_environment


def read(tmp_path, content):
    (tmp_path / ".env").write_bytes(content)
    return read_env_file(tmp_path / ".env")


def test_the_process_wins_over_env_and_that_over_env_local(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("ONE=env\nTWO=env\nTHREE=\nFOUR=\n")
    (tmp_path / ".env.local").write_text("ONE=local\nTWO=local\nTHREE=local\n")
    monkeypatch.setenv("ONE", "process")
    values = read_environment(tmp_path).values
    assert [values[name] for name in ("ONE", "TWO", "THREE", "FOUR")] == ["process", "env", "local", ""]


@pytest.mark.parametrize(
    "line", ["KEY=a${HOME}$b", "export KEY='a${HOME}$b'", ' KEY = "a${HOME}$b" # mine', "KEY=a${HOME}$b \r"]
)
def test_values_are_literal_however_they_are_quoted(tmp_path, line):
    assert read(tmp_path, line.encode()) == ({"KEY": "a${HOME}$b"}, [])


def test_a_line_that_powershell_appended_is_read(tmp_path):
    assert read(tmp_path, b"KEY=\n" + "KEY=abc\r\n".encode("utf-16-le")).values == {"KEY": "abc"}


def test_a_line_that_is_no_assignment_is_reported_without_its_text(tmp_path):
    found = read(tmp_path, b"A=1\n\n\nsk-pasted\n$env:B='x'\nset C=3\nD=4\n")
    assert found.values == {"A": "1", "D": "4"}
    assert found.notices == [f".env, line {row} is passed over: write it as NAME=value." for row in (4, 5, 6)]


def test_a_virtual_environment_named_env_is_passed_over(tmp_path):
    (tmp_path / ".env").mkdir()
    (tmp_path / ".env.local").write_text("RENTL_SOME_KEY=1")
    assert read_environment(tmp_path).values["RENTL_SOME_KEY"] == "1"
