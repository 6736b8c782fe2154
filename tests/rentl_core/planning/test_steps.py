import pytest

from rentl_core.planning.steps import earlier_steps
from rentl_schemas.phases import Phase, Step


def edges(game, step):
    return {str(earlier): blocks for earlier, blocks in earlier_steps(game.project.config, step).items()}


@pytest.mark.parametrize(
    ("disabled", "phase", "expected"),
    [
        ((), Phase.TRANSLATE, {"pretranslation": True}),
        (("pretranslation",), Phase.TRANSLATE, {"context": True}),
        (("context", "pretranslation"), Phase.TRANSLATE, {"ingest": True}),
        ((), Phase.EDIT, {"qa en": False}),
        ((), Phase.EXPORT, {"edit en": False}),
        (("edit",), Phase.EXPORT, {"qa en": False}),
        (("qa", "edit"), Phase.EXPORT, {"translate en": True}),
    ],
)
def test_the_graph_has_only_the_edges_that_no_path_implies(game, disabled, phase, expected):
    game.configure(disabled=disabled)
    assert edges(game, Step(phase, "en")) == expected
