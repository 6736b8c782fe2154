"""What a run does about files that a person has moved, changed or left open."""

import json
import shutil
from pathlib import Path

import pytest

from rentl_core.inspection.outlook import outlook
from rentl_core.knowledge.loading import load_knowledge
from rentl_core.store.store import Store
from rentl_schemas.options import RunOptions
from tests.support.games import DRAFT_ONLY, script, sentence


def scene(game, name, *numbers):
    game.put(f"game/{name}.json", json.dumps([{"message": sentence(number)} for number in numbers]))


@pytest.fixture
def latest(game):
    game.configure(input_path="game", input_format="name_message", disabled=DRAFT_ONLY)
    scene(game, "a", 1, 2, 3)
    scene(game, "b", 4)
    game.run()
    return game.folder / "out/latest/en"


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_file_put_into_latest_stays_and_one_that_the_game_lost_goes(game, latest, is_upgraded):
    game.put("out/latest/en/fonts/mine.ttf", "mine")
    if is_upgraded:
        with Store.open(game.project) as store:
            store.latest_files.replace_all({})
    (game.folder / "game/b.json").unlink()
    assert any("fonts/mine.ttf" in warning for warning in game.run().warnings)
    assert sorted(path.name for path in latest.rglob("*.*")) == ["a.json", "mine.ttf"]
    assert game.run().message == "Everything is up to date."


def test_a_file_changed_in_latest_is_copied_aside(game, latest):
    (latest / "a.json").write_text("by hand")
    assert "en/a.json" in game.run().message
    [copy] = (game.folder / "out/changed-by-hand").rglob("a.json")
    assert (copy.read_text(), "1001" in (latest / "a.json").read_text()) == ("by hand", True)


def test_a_narrowed_run_says_when_latest_is_behind(game, latest):
    assert game.run(scenes=["b"]).warnings == []
    scene(game, "b", 5)
    assert "latest/ is behind" in game.run(scenes=["b"]).warnings[0]


def test_an_export_copied_over_the_script_is_not_translated(game, latest):
    shutil.copytree(latest, game.folder / "game", dirs_exist_ok=True)
    assert "own en translations" in outlook(game.project, RunOptions()).warnings[0]
    assert ("own en translations" in game.run().message, game.report.status, game.sent()) == (True, "failed", [])
    assert game.run(start_over=True).status == "completed"


def test_a_new_project_is_warned_of_a_script_in_another_language(game):
    game.write([f"The key is on shelf {number}." for number in range(12)])
    assert "translation already" in outlook(game.project, RunOptions()).warnings[0]


def test_proposals_are_used_while_their_file_is_locked_and_added_later(game, monkeypatch):
    game.configure(config={"phases": {"context": {"agents": ["glossary_curator"]}}}, disabled=("pretranslation", "qa"))
    game.write(script(4))
    game.put("knowledge/proposals.csv", "term,kind,language,translation\n")
    replace = Path.replace

    def as_windows_does(path, target):
        if Path(target).name == "proposals.csv":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    with monkeypatch.context() as locked:
        locked.setattr(Path, "replace", as_windows_does)
        assert (game.run().status, len(game.sent())) == ("completed", 4)
        assert "open in a spreadsheet" in game.report.warnings[0]
        assert any(term.term == "葵" for term in load_knowledge(game.project).terms)
    assert (game.run().warnings, game.endpoint.take()) == ([], [])
    assert "葵" in (game.folder / "knowledge/proposals.csv").read_text("utf-8")
