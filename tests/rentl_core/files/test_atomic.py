import os

import pytest

from rentl_core.files.atomic import replace_file, write_atomically


async def test_folders_are_made_and_nothing_else_is_left(tmp_path):
    for data in (b"old", b"new"):
        await write_atomically(tmp_path / "a" / "b", data)
    assert {path.name: path.read_bytes() for path in (tmp_path / "a").iterdir()} == {"b": b"new"}


async def test_a_failure_names_the_users_path_and_leaves_no_draft(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError, match="folder") as raised:
        await write_atomically(tmp_path / "folder", b"")
    assert raised.value.filename == str(tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    replace_file(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        replace_file(tmp_path / "a", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes.")
def test_a_private_file_stays_private(tmp_path):
    (tmp_path / ".env").touch(0o600)
    replace_file(tmp_path / ".env", b"KEY=")
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
