"""From a game's folder to its first line in German. Needs Debian's renpy, renpy-thequestion, xvfb and Mesa."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.prefect import RENTL
from tests.support.programs import require_program
from tests.support.renpy import engine_command, run_engine

pytestmark = pytest.mark.opt_in

_PLAYER = """
label main_menu:
    return

init python:
    def note_and_quit():
        import os
        renpy.screenshot(os.path.join(config.basedir, "first-line.png"))
        with open(os.path.join(config.basedir, "first-line.txt"), "wb") as file:
            file.write(renpy.get_widget("say", "what").get_all_text().encode("utf-8"))
        renpy.quit()

    config.performance_test = False
    config.overlay_screens.append("onlooker")

screen onlooker():
    if renpy.get_screen("say") and _last_say_what:
        timer 3.0 action Function(note_and_quit)
"""


def test_the_question_goes_from_its_folder_to_german_and_plays(tmp_path, prefect_server, monkeypatch):
    xvfb = require_program("xvfb-run")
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
    (base / "game" / "player.rpy").write_text(_PLAYER, encoding="utf-8")
    environment = os.environ | {"RENPY_LANGUAGE": "german", "SDL_AUDIODRIVER": "dummy"}
    # After an exception the game waits for a click.
    subprocess.run([xvfb, "-a", "timeout", "120", *engine_command(), base], env=environment, check=True)
    shown = (base / "first-line.txt").read_text(encoding="utf-8")
    assert shown == story["languages"][0]["text"] != story["line"]["text"]
