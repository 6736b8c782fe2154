import json
import subprocess
import sys

import pytest

from tests.support.games import DRAFT_ONLY, sentence

_KILLED_AT_A_RENAME = """
import asyncio, os, pathlib, sys
from rentl_core.config.loading import load_project
from rentl_schemas.options import RunOptions
from tests.support.games import run_in_order

def die(event, arguments):
    if event == "os.rename" and pathlib.Path(arguments[1]).match(sys.argv[2]):
        os._exit(9)

sys.addaudithook(die)
asyncio.run(run_in_order(load_project(pathlib.Path(sys.argv[1])), RunOptions()))
"""


def write(game, count):
    game.put("game/intro.json", json.dumps([{"name": "葵", "message": sentence(n)} for n in range(count)]))


@pytest.mark.parametrize("renamed_to", ["knowledge/proposals.csv", "run-*/.en.new/intro.json", "latest/en"])
def test_the_next_run_clears_what_a_kill_left_half_written(game, renamed_to):
    settings = {"input_format": "name_message", "input_path": "game"}
    game.configure(**settings, disabled=DRAFT_ONLY)
    write(game, 3)
    game.run()
    game.put("knowledge/.notes.tmp", "The user's own.")
    game.configure(**settings, config={"phases": {"context": {"agents": ["glossary_curator"]}}})
    write(game, 4)
    command = [sys.executable, "-c", _KILLED_AT_A_RENAME, game.config_path, renamed_to]
    assert subprocess.run(command, timeout=120).returncode == 9

    def hidden():
        return [path.name for name in ("out", "knowledge") for path in (game.folder / name).rglob(".*")]

    assert len(hidden()) > 1
    game.run(last_phase="ingest")
    assert hidden() == [".notes.tmp"]
    assert all((folder / "en/intro.json").is_file() for folder in (game.folder / "out").iterdir())
    assert (game.folder / "out/latest").is_dir()
