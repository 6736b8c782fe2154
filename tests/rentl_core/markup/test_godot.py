import pytest

from rentl_core.markup.base import BrokenMarkup, markup_for

GODOT = markup_for("godot")


@pytest.mark.parametrize(
    ("source", "answer", "written"),
    [
        ("%s wins", "<1>: 100% sicher", "%s: 100%% sicher"),
        ("Wins", "100% [ja!]", "100% [ja!]"),
        ("[b]Wins[/b]", "<1>[ja!]<2>", "[b][lb]ja!][/b]"),
        ("Path", "C:\\Spiel", "C:\\\\Spiel"),
        ("Path", "C:\\neu\\tor\\bin", "C:＼neu＼tor＼bin"),
        ("One\\ntwo", "Eins\\nzwei\\ndrei", "Eins\\nzwei\\ndrei"),
        ("[img]res://key.png[/img] Key", "<1> Taste", "[img]res://key.png[/img] Taste"),
    ],
)
def test_what_a_model_adds_is_escaped_only_where_godot_would_read_it(source, answer, written):
    assert GODOT.restore(answer, GODOT.mask(source)) == written


def test_a_doubled_backslash_before_an_escapes_letter_is_found_and_mended():
    assert GODOT.faults("Path", r"C:\\neu")
    assert GODOT.repair("Path", r"C:\\neu") == "C:＼neu"


@pytest.mark.parametrize("name", ["godot", "generic"])
@pytest.mark.parametrize(
    ("source", "masked"),
    [
        ("Night.[if Stats.hunger > 20] Eat.[else] Sleep.[/if]", "Night.<1> Eat.<2> Sleep.<3>"),
        ('[if bag["key"]]Yes[/if][if tired]No[/if]', "<1>Yes<2><3>No<4>"),
        ("[[Hi|Hello]], you", "<1>Hi|Hello<2>, you"),
        ('[do Camera.shake(2, "hard")]Ow[do! wait(1)][set met = true][$> x += 1]', "<1>Ow<2><3><4>"),
        ('Hi, {{Player.title_for("inn")}}. {{ gold + 1 }}[#happy]', "Hi, <1>. <2><3>"),
        ("[do it now] [if only] [set it down.]", "[do it now] [if only] [set it down.]"),
    ],
)
def test_dialogue_managers_code_is_masked_and_comes_back(name, source, masked):
    markup = markup_for(name)
    assert markup.mask(source).text == masked
    assert markup.restore(f"Zz {masked}", markup.mask(source)) == f"Zz {source}"


def test_a_condition_keeps_its_order():
    with pytest.raises(BrokenMarkup, match="order"):
        GODOT.restore("<1>a<3>b<2>", GODOT.mask("[if x]a[else]b[/if]"))


@pytest.mark.parametrize(
    ("source", "stored", "mended"),
    [
        ("[if a > 1]Eat[else]Go[/if]", "[lb]if a > 1]Iss[else]Geh[/if]", "[if a > 1]Iss[else]Geh[/if]"),
        ("[b][[Hi|Yo]][/b]", "[b][lb][lb]Hallo|He]][/b]", "[b][[Hallo|He]][/b]"),
    ],
)
def test_tags_that_were_escaped_as_text_are_found_and_mended(source, stored, mended):
    assert GODOT.faults(source, stored)
    assert GODOT.repair(source, stored) == mended
