import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.games import DRAFT_ONLY, sentence

FOLDERS = ("out", "knowledge", "translations")


def write(game, count):
    game.put("game/intro.json", json.dumps([{"name": "葵", "message": sentence(n)} for n in range(count)]))


def hidden(game):
    return {path.name for name in FOLDERS for path in (game.folder / name).rglob(".*")} - {".gitattributes"}


@pytest.mark.parametrize(
    "renamed_to", ["knowledge/proposals.csv", "translations/en/*", "run-*/.en.new/intro.json", "latest/en"]
)
def test_the_next_run_clears_what_a_kill_just_before_a_rename_left(game, renamed_to, tmp_path, monkeypatch):
    settings = {"input_format": "name_message", "input_path": "game"}
    game.configure(**settings, disabled=DRAFT_ONLY)
    write(game, 3)
    game.run()
    game.put("knowledge/.notes.tmp", "The user's own.")

    def copy_and_rename(path, target):
        for name in FOLDERS if Path(target).match(renamed_to) else ():
            shutil.copytree(game.folder / name, tmp_path / "killed" / name, dirs_exist_ok=True)
        os.replace(path, target)  # noqa: PTH105

    game.configure(**settings, config={"phases": {"context": {"agents": ["glossary_curator"]}}})
    write(game, 4)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copy_and_rename)
        patch.setattr(Path, "replace", copy_and_rename)
        game.run()
    for name in FOLDERS:
        shutil.rmtree(game.folder / name)
        (tmp_path / "killed" / name).rename(game.folder / name)
    assert len(hidden(game)) > 1

    game.run(last_phase="ingest")

    assert hidden(game) == {".notes.tmp"}
    assert all((folder / "en/intro.json").is_file() for folder in (game.folder / "out").iterdir())
    assert (game.folder / "out/latest").is_dir()
