"""Games that have no translation files: sources, compiled scripts and archives."""

import io
import pickle
import re
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rentl_core.formats.renpy import loading, pickles
from tests.support.renpy import archive, compiled, node, read, say, written

SCRIPT = """\
define e = Character("Eileen")
default items = {"sword": "Rusty sword", "icon": "Big sword.png"}

screen shop():
    text _("Shop")
    textbutton "Buy it" action Notify("Sold out")
    text "Gold: " + str(gold)
    textbutton "Deutsch" action Language("german")
    text FileTime(1, format=_("{#file_time}%d %m, %H:%M"))

label start:
    # She is lying.
    e "All is well."
    # e "An older line."
    menu:
        "50%% off":
            jump sale
        "Leave":
            e "Bye."
    e "Anyway."

label sale:
    e "Cheap!"
"""


def code(text):
    return node("PyExpr", text)


def define(name, value):
    return node("Init", block=[node("Define", varname=name, code=code(value))])


COMPILED = compiled(
    define("e", 'Character("Eileen")'),
    node("Label", _name="start", block=[say("start_0000000a", "Hello.", "e", linenumber=3)]),
)


def texts(script):
    assert script.problems == []
    return [line.text for line in script.lines]


def test_sources_alone_give_every_kind_of_text_and_list_the_rest():
    script = read({"script.rpy": SCRIPT})
    story = ["Eileen", "All is well.", "50% off", "Leave", "Bye.", "Anyway.", "Cheap!"]
    assert [text for text in texts(script) if "{#" not in text] == [*story, "Shop", "Buy it", "Sold out"]
    skipped = {each.text: each.reason for each in script.skipped}
    assert list(skipped) == ["{#file_time}%d %m, %H:%M", "Rusty sword", "Gold: "]
    assert "Usual in de: %A, %d. %B %Y, %H:%M" in skipped["{#file_time}%d %m, %H:%M"]


@pytest.mark.parametrize(("wanted", "found"), [("none", []), ("all", ["Rusty sword", "Buy it"])])
def test_unmarked_text_is_translated_as_far_as_asked(wanted, found):
    script = read({"script.rpy": SCRIPT}, unmarked_text=wanted)
    assert [text for text in texts(script) if text in ("Rusty sword", "Buy it", "Gold: ")] == found


def test_comments_and_choices_reach_the_translator_outside_the_note():
    lines = read({"script.rpy": SCRIPT}).lines
    assert {line.text: (line.context, line.note) for line in lines if line.context} == {
        "All is well.": ("The script's comment: She is lying.", None),
        "Bye.": ('Follows the choice "Leave".', None),
        "Cheap!": ('Follows the choice "50%% off".', None),
    }


def test_a_choice_is_written_as_the_engine_looks_it_up():
    [text] = written({"script.rpy": SCRIPT}, "de", {"50% off": "50% Rabatt"}).values()
    assert 'old "50% off"\n    new "50% Rabatt"' in text
    assert "50%% off" in texts(read({"script.rpy": SCRIPT + "define config.old_substitutions = False\n"}))


def test_files_and_scenes_can_be_left_out():
    game = {"game/script.rpy": SCRIPT, "game/debug/a.rpyc": COMPILED, "game/debug/b.rpy": 'label b:\n    "Broken'}
    script = read(game, exclude_files=["debug/*"], exclude_scenes=["sal?"])
    assert {"Cheap!", "Hello."} <= {each.text for each in script.skipped} - set(texts(script))


def test_the_engines_own_prompts_come_with_the_screen_that_shows_them_but_not_for_english():
    game = {"a.rpy": "screen confirm(message, yes_action, no_action):\n    text message\n"}
    lines = {line.text: line for line in read(game, "de", "en-GB").lines}
    assert lines["Are you sure you want to quit?"].only_languages == ("de",)


def test_the_engines_tools_are_left_out_unless_the_game_uses_their_words():
    entries = [("00director.rpy", "(statement)"), ("_errorhandling.rpym", "Shop"), ("00gui.rpy", "Are you sure?")]
    rows = "".join(f'    # renpy/common/{file}:1\n    old "{old}"\n    new ""\n' for file, old in entries)
    game = {"script.rpy": SCRIPT, "tl/german/common.rpy": f"translate german strings:\n{rows}"}
    assert {old for _, old in entries} - set(texts(read(game))) == {"(statement)"}
    assert "(statement)" in texts(read(game, developer_strings=True))


def test_an_export_copied_into_the_game_changes_no_line():
    def seen(game):
        return [(line.line_id, line.text, line.speaker, line.note, line.scene_id) for line in read(game).lines]

    for game in ({"script.rpy": SCRIPT}, {"a.rpa": archive({"script.rpyc": COMPILED})}):
        assert seen(game | written(game, "de", {text: f"de {text}" for text in texts(read(game))})) == seen(game)


def test_beside_the_engines_files_a_compiled_scripts_speakers_stay_as_they_were_paid_for():
    template = {"tl/french/script.rpy": 'translate french start_0000000a:\n    # e "Hello."\n    e ""\n'}
    [before] = read(template).lines
    after = read(template | {"script.rpyc": COMPILED}).lines[-1]
    assert (after.text, after.speaker, after.note) == (before.text, before.speaker, before.note)
    assert after.context == "The speaker is Eileen."


class TestWhereEnginesDiffer:
    def ids(self, game):
        return re.findall(
            r"translate german (\w+):", written(game, "de", {"A\u3000B": "C", "A": "C"})["tl/german/a.rpy"]
        )

    def test_a_full_width_space_gets_both_ids_until_the_game_shows_its_own(self):
        game = {"a.rpy": 'label start:\n    "A\u3000B"\n'}
        usual, older = self.ids(game)
        for known in (usual, older):
            assert self.ids(game | {"a.rpyc": compiled(say(known, ""))}) == [known]

    def test_a_voice_counts_unless_the_game_shows_that_it_does_not(self):
        [unvoiced] = self.ids({"a.rpy": 'label start:\n    "A"\n'})
        game = {"a.rpy": 'label start:\n    voice "a.ogg"\n    "A"\n'}
        assert self.ids(game) != [unvoiced]
        assert self.ids(game | {"a.rpyc": compiled(say(unvoiced, "A"))}) == [unvoiced]


class TestCompiledTranslation:
    STRINGS = (node("TranslateString", language="deutsch", old=old, new=new) for old, new in [("Eileen", "Elke")])
    GERMAN = compiled(say("start_0000000a", "Hallo.", "e", "deutsch"), node("Init", block=list(STRINGS)))
    GAME = {"a.rpa": archive({"script.rpyc": COMPILED, "tl/deutsch/script.rpyc": GERMAN})}

    def test_it_counts_as_peoples_work(self):
        assert [line.existing for line in read(self.GAME).lines] == [{"de": "Elke"}, {"de": "Hallo."}]
        assert written(self.GAME, "de", {"Eileen": "Elke", "Hello.": "Hallo."}) == {}

    def test_it_is_corrected_with_no_second_old_and_no_file_that_would_hide_it(self):
        files = written(self.GAME, "de", {"Eileen": "Eileen!", "Hello.": "Moin."})
        assert sorted(files) == ["tl/deutsch/zz_rentl/_overrides.rpy", "tl/deutsch/zz_rentl/script.rpy"]
        assert 'old "' not in "".join(files.values())
        assert written(self.GAME | files, "de", {"Eileen": "Eileen!", "Hello.": "Moin."}) == files

    def test_an_old_that_a_source_file_repeats_is_taken_out_and_its_text_kept(self):
        game = self.GAME | {"tl/deutsch/more.rpy": 'translate deutsch strings:\n    old "Eileen"\n    new "Lena"\n'}
        text = "".join(written(game, "de", {"Hello.": "Hallo."}).values())
        assert ('old "' in text, 'strings["Eileen"] = "Lena"' in text) == (False, True)


class TestArchives:
    @pytest.mark.parametrize(("key", "protocol"), [(0, 2), (7, 2), (7, 5)])
    def test_both_versions_are_read(self, key, protocol):
        assert texts(read({"a.rpa": archive({"s.rpyc": COMPILED, "x.png": b"?"}, key, protocol)})) == [
            "Eileen",
            "Hello.",
        ]

    def test_a_loose_file_wins_and_then_the_last_archive(self):
        def version(text):
            return compiled(say("a", text))

        game = {name: archive({"s.rpyc": version(name)}) for name in ("b.rpa", "a.rpa")}
        assert texts(read(game)) == ["b.rpa"]
        assert texts(read(game | {"s.rpyc": version("loose")})) == ["loose"]

    @pytest.mark.parametrize("name", ["../../up.rpyc", "/etc/a.rpyc", "C:\\a.rpyc", "a\ninit python.rpyc", ".rpyc"])
    def test_a_members_name_never_becomes_a_path_or_a_statement(self, name):
        game = {"a.rpa": archive({name: COMPILED})}
        [(path, text)] = written(game, "de", {"Hello.": "Hallo."}).items()
        assert re.fullmatch(r"tl/german/\w+\.rpy", path)
        assert "\ninit" not in text
        assert all(re.fullmatch(r"[\w ]+\.rpy", line.file) for line in read(game).lines)

    def test_only_the_index_and_the_scripts_are_read(self):
        class Counting(io.BytesIO):
            total = 0

            def read(self, size):
                self.total += len(data := super().read(size))
                return data

        file = Counting(archive({"big.webm": bytes(1_000_000), "s.rpyc": COMPILED}))
        assert [each.name for each in loading.unpack("a.rpa", file)] == ["a.rpa/s.rpyc"]
        assert file.total < 2_000

    @pytest.mark.parametrize(
        ("data", "cause"),
        [
            (b"ZiX-12B 0000", "neither RPA-3.0 nor RPA-2.0"),
            (archive({"s.rpyc": COMPILED})[:60], "cut short"),
            (archive({"s.rpyc": b"scrambled"}), "of s.rpyc in it"),
            (archive({"s.rpyc": compiled(pickled=b"\x80\x02K\x01.")}), "not as Ren'Py 7 or 8 writes"),
            (b"RPA-2.0 %016x\n" % 25 + zlib.compress(pickle.dumps({"s.rpyc": [(0, 2**40)]})), "past its end"),
        ],
        ids=["other-format", "cut", "scrambled", "no-script", "too-long"],
    )
    def test_one_that_cannot_be_read_stops_the_run_unless_a_template_stands_in(self, data, cause):
        [problem] = read({"a.rpa": data}).problems
        assert (problem.file, cause in problem.message) == ("a.rpa", True)
        script = read({"a.rpa": data, "tl/french/a.rpy": 'translate french a:\n    # "Hi"\n    ""\n'})
        assert (texts(script), cause in script.attention[0]) == (["Hi"], True)
        assert texts(read({"a.rpa": data, "s.rpyc": COMPILED}, exclude_files=["a.rpa"])) == ["Eileen", "Hello."]


def test_what_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pickles, "MAX_PICKLE_BYTES", 100)
    [problem] = read({"s.rpyc": COMPILED}).problems
    assert "more than the limit" in problem.message


def test_nothing_that_a_compiled_script_names_is_run(tmp_path):
    class Toucher:
        def __reduce__(self):
            return open, (str(tmp_path / "touched"), "w")

    assert texts(read({"s.rpyc": compiled(Toucher(), say("a", "Hello."))})) == ["Hello."]
    assert not (tmp_path / "touched").exists()


def test_a_block_that_holds_itself_is_read_once():
    block = [say("a", "Hello.")]
    block.append(node("Label", name="again", block=block))
    assert texts(read({"s.rpyc": compiled(*block)})) == ["Hello."]


@given(st.data())
def test_a_damaged_script_is_reported_or_read_and_never_crashes(data):
    def damaged(whole):
        at = data.draw(st.integers(0, len(whole)))
        return whole[:at] + data.draw(st.binary(max_size=4)) + whole[at + data.draw(st.integers(0, 4)) :]

    for game in (
        {"s.rpyc": compiled(pickled=damaged(zlib.decompress(COMPILED[46:])))},
        {"a.rpa": damaged(archive({"s.rpyc": COMPILED}))},
        {"s.rpy": damaged(SCRIPT.encode())},
    ):
        if not read(game).problems:
            written(game, "de", {"Hello.": "Hallo."})
