import shutil
from fnmatch import fnmatch

from rentl_core.config.loading import load_project
from rentl_core.demo import DEMO_PROJECT
from rentl_core.knowledge.loading import load_knowledge
from tests.support.renpy import files_in, renpy_format


def test_the_demos_game_is_read_whole_and_has_no_translation():
    script = renpy_format(["fr", "de"]).read(files_in(DEMO_PROJECT / "game"))
    assert (script.problems, script.skipped) == ([], [])
    assert script.lines
    assert not any(line.existing for line in script.lines)


def test_the_demos_routes_and_cast_are_those_of_its_game(tmp_path):
    project = load_project(shutil.copytree(DEMO_PROJECT, tmp_path / "demo") / "rentl.toml")
    lines = renpy_format().read(files_in(project.input_path)).lines
    for route in project.config.project.routes:
        assert any(fnmatch(line.scene_id or "", route.scenes[0]) for line in lines)
    cast = {character.name for character in load_knowledge(project).characters}
    assert cast == {line.speaker for line in lines if line.speaker}
