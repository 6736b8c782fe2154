import os
from zipfile import ZipFile

import pytest

from rentl_core.demo.setting_up import demo_project
from rentl_core.llm.embedded import weights
from rentl_core.llm.errors import Fatal
from tests.support.invoking import rentl
from tests.support.prefect import RENTL


def test_the_demo_never_runs_or_touches_another_project(game, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "todo.txt").write_text("mine")
    before = set(tmp_path.rglob("*"))
    for place in (game.folder, tmp_path / "notes", tmp_path / "notes" / "todo.txt"):
        result = rentl("demo", place)
        assert (result.exit_code, "something other than the demo" in result.stderr) == (11, True)
    assert set(tmp_path.rglob("*")) == before


def test_changes_to_the_demo_are_kept(tmp_path):
    knowledge = demo_project(tmp_path).workspace / "knowledge"
    (knowledge / "synopsis.md").write_text("Mine.")
    (knowledge / "style.de.md").unlink()
    demo_project(tmp_path)
    assert ((knowledge / "synopsis.md").read_text(), (knowledge / "style.de.md").exists()) == ("Mine.", False)


def test_without_the_extra_the_demo_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "find_spec", lambda _: None)
    result = rentl("demo", tmp_path)
    assert (result.exit_code, "--extra embedded" in result.stderr) == (10, True)


@pytest.mark.slow
def test_the_demo_translates_its_game_and_asks_nothing_the_second_time(tmp_path, prefect_server):
    try:
        weights.converted_model("google-t5/t5-small")
    except Fatal as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    first, second = (prefect_server.command(RENTL, "demo", cwd=tmp_path, COLUMNS=200) for _ in range(2))
    assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
    latest = tmp_path / "rentl-demo" / "out" / "latest"
    for language, folder, word in (("fr", "french", "phare"), ("de", "german", "Leuchtturm")):
        assert word in ZipFile(latest / f"The-Night-Post-{language}.zip").read(f"tl/{folder}/script.rpy").decode()
        assert f"The-Night-Post-{language}.zip" in first.stdout
        assert word in first.stdout
    assert ("nothing is paid twice" in first.stdout, "nothing is paid twice" in second.stdout) == (False, True)
