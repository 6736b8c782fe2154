import math

import pytest

from rentl_core.indexed_script import IndexedScript
from rentl_core.state.nearby import cut_between_scenes
from rentl_schemas.lines import Line
from tests.support.games import script

SCRIPT = IndexedScript.of([Line(**line) for line in script(2_000, per_scene=40)], ())


@pytest.mark.parametrize("step", [1, 5, 20, 100])
def test_a_window_draws_on_few_lines_however_scattered_its_own_are(step):
    due = range(0, 2_000, step)
    windows = list(cut_between_scenes(SCRIPT, due, 100, cuts_sceneless=True))
    assert [index for window in windows for index in window] == list(due)
    with_neighbours = ({index + step for index in window for step in range(-6, 6)} for window in windows)
    assert max(map(len, with_neighbours)) <= 3 * 100 + 40
    scenes = [scene for window in windows for scene in {SCRIPT.traits[index].scene_id for index in window}]
    assert len(scenes) == len(set(scenes))
    assert list(cut_between_scenes(SCRIPT, due, math.inf, cuts_sceneless=True)) == [due]
