from pathlib import Path

import pytest

from rentl_core.config.loading import load_project
from tests.support.invoking import rentl
from tests.support.projects import make_project


def at_version(folder, minor, patch, encoding="utf-8"):
    path = make_project(folder, config={"project": {"schema_version": {"minor": minor, "patch": patch}}})
    text = "# 私のメモ\n" + path.read_text("utf-8").replace(f"patch = {patch}", f"patch = {patch}  # old")
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_only_the_version_changes_and_the_old_file_is_kept(tmp_path, encoding):
    path = at_version(tmp_path, 0, 1, encoding)
    before = path.read_bytes()
    assert rentl("migrate", "-c", path).exit_code == 0
    assert path.read_bytes() == at_version(tmp_path / "current", 1, 0, encoding).read_bytes()
    assert (tmp_path / "rentl.toml.bak").read_bytes() == before
    assert "up to date" in rentl("migrate", "-c", path).stdout


def test_a_dry_run_shows_the_steps_and_writes_nothing(tmp_path):
    path = at_version(tmp_path, 0, 1)
    before = path.read_bytes()
    assert "0.0.1 -> 0.1.0" in rentl("migrate", "-c", path, "--dry-run").stdout
    assert path.read_bytes() == before
    assert sorted(file.name for file in tmp_path.iterdir()) == [".env", "rentl.toml"]


def test_loading_migrates_too_and_spares_an_older_backup(tmp_path):
    path = at_version(tmp_path, 0, 1)
    before = path.read_bytes()
    (tmp_path / "rentl.toml.bak").write_text("precious")
    assert load_project(path).notices == (
        "Migrated rentl.toml from schema 0.0.1 to 0.1.0. The old file is rentl.toml.bak.2.",
    )
    assert (tmp_path / "rentl.toml.bak").read_text() == "precious"
    assert (tmp_path / "rentl.toml.bak.2").read_bytes() == before
    assert load_project(path).notices == ()


def test_a_read_only_project_is_migrated_in_memory(tmp_path, monkeypatch):
    path = at_version(tmp_path, 0, 1)
    before = path.read_bytes()
    real_open = Path.open

    def open_read_only(file, mode="r", *rest, **named):  # File modes do not bind root.
        if mode not in ("r", "rb"):
            raise PermissionError(30, "Read-only file system")
        return real_open(file, mode, *rest, **named)

    monkeypatch.setattr(Path, "open", open_read_only)
    project = load_project(path)
    assert project.config.project.schema_version.minor == 1
    assert "in memory" in project.notices[0]
    assert path.read_bytes() == before


def test_a_newer_version_counts_as_up_to_date(tmp_path):
    path = at_version(tmp_path, 7, 0)
    assert rentl("migrate", "-c", path).exit_code == 0
    assert "0.7.0" in load_project(path).notices[0]


@pytest.mark.parametrize(
    "content",
    [
        None,
        "[broken",
        "[project]",
        "project.schema_version = { major = 0, minor = 0, patch = 5 }",
        "project.schema_version = { major = 0, minor = 0, patch = 1 }",
    ],
)
def test_what_cannot_become_a_valid_config_is_left_alone(tmp_path, content):
    path = tmp_path / "rentl.toml"
    if content:
        path.write_text(content)
    assert rentl("migrate", "-c", path).exit_code == 11
    assert [file.read_text() for file in tmp_path.iterdir()] == ([content] if content else [])
