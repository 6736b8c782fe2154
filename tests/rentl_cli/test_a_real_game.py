"""From a game's folder to its endings in German. Needs Debian's renpy, renpy-thequestion and xvfb."""

import json
import shutil

import pytest

from rentl_core.formats.renpy.playing import Copy
from tests.support.prefect import RENTL
from tests.support.programs import require_program
from tests.support.renpy import as_files, engine_in, run_engine

pytestmark = pytest.mark.opt_in


def test_the_question_goes_from_its_folder_to_german_and_plays(tmp_path, prefect_server, monkeypatch):
    require_program("Xvfb")
    base = shutil.copytree("/usr/share/games/renpy/the_question", tmp_path / "question", ignore_dangling_symlinks=True)
    choices = ["--source-language", "en", "-t", "de", "--endpoint", "embedded", "--yes"]
    for arguments in (["init", base, *choices], ["run-pipeline"]):
        done = prefect_server.command(RENTL, *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    # The small model gives a few interface strings back in English. No dialogue may be left.
    [report] = (tmp_path / "logs" / "reports").glob("*.json")
    assert all(line["line_id"].startswith("string_") for line in json.loads(report.read_bytes())["set_aside"])
    shutil.copytree(tmp_path / "out" / "latest" / "de", base / "game", dirs_exist_ok=True)
    inspected = prefect_server.command(RENTL, "inspect", "--line", "start_915cb944", "--json", cwd=tmp_path)
    story = json.loads(inspected.stdout)["data"]

    monkeypatch.setenv("HOME", str(tmp_path))  # For the engine's saves.
    lint = run_engine(base, "lint", "--error-code")
    assert lint.returncode == 0, lint.stdout + lint.stderr
    german = as_files({"german.rpy": 'define config.language = "german"'})
    played = Copy(engine_in(base), base / "game", tmp_path / "played", german).play(200)
    assert (played.faults, played.stop) == ([], "done")
    assert played.lines["start_915cb944"].text == story["languages"][0]["text"] != story["line"]["text"]
