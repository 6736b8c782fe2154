import pytest

from rentl_core.markup.base import markup_for

GODOT = markup_for("godot")


@pytest.mark.parametrize(
    ("source", "answer", "written"),
    [
        ("%s wins", "<1>: 100% sicher", "%s: 100%% sicher"),
        ("Wins", "100% [ja!]", "100% [ja!]"),
        ("[b]Wins[/b]", "<1>[ja!]<2>", "[b][lb]ja!][/b]"),
        ("Path", "C:\\bin", "C:\\\\bin"),
        ("[img]res://key.png[/img] Key", "<1> Taste", "[img]res://key.png[/img] Taste"),
    ],
)
def test_what_a_model_adds_is_escaped_only_where_godot_would_read_it(source, answer, written):
    assert GODOT.restore(answer, GODOT.mask(source)) == written
