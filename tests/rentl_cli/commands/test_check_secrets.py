import subprocess

import pytest

from tests.support.invoking import rentl
from tests.support.programs import require_program
from tests.support.projects import make_project

PASTED = "gsk_Q7w8E9r0T1y2U3i4O5p6A7s8"


def check(path):
    result = rentl("check-secrets", "-c", path)
    assert result.stdout.splitlines()[-1].startswith("FAIL: " if result.exit_code else "PASS: ")
    return result


@pytest.mark.parametrize(
    ("rules", "exit_code"),
    [(None, 1), (".env", 0), ("*.env\r\n", 0), ("/.env*", 0), ("# .env", 1), (".env.local", 1), (".env\n!.env", 1)],
)
def test_outside_git_the_env_file_must_be_in_gitignore(tmp_path, rules, exit_code):
    if rules:
        (tmp_path / ".gitignore").write_text(rules)
    assert check(make_project(tmp_path)).exit_code == exit_code


def test_in_git_an_env_file_must_be_ignored_and_untracked(tmp_path):
    require_program("git")
    path = make_project(tmp_path / "game")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert "not ignored" in check(path).stdout
    (tmp_path / ".gitignore").write_text(".env\n")
    assert check(path).exit_code == 0
    subprocess.run(["git", "add", "-f", "game/.env"], cwd=tmp_path, check=True)
    assert "git rm --cached .env" in check(path).stdout


@pytest.mark.parametrize(
    "text",
    [
        f'[endpoint]\napi_key_env = "{PASTED}"',
        f'endpoints.endpoints = [{{}},\n{{ api_key_env = "{PASTED}" }}]',
        f"[endpoint]\n# old key: sk-{PASTED}",
        f'[store]\nurl_env = "postgresql://me:{PASTED}@db/rentl"',
    ],
)
def test_a_key_in_the_config_is_located_but_not_shown(tmp_path, text):
    (tmp_path / "rentl.toml").write_text(text)
    result = check(tmp_path / "rentl.toml")
    assert result.exit_code == 1
    assert result.stdout.count("rentl.toml, line 2:") == 1
    assert PASTED[:8] not in result.output


def test_a_config_that_cannot_be_read_exits_with_11(tmp_path):
    assert rentl("check-secrets", "-c", tmp_path / "rentl.toml").exit_code == 11
