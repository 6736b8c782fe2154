import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from rentl_core.errors import ConfigError, IngestError
from rentl_core.formats.renpy import RenpyFormat
from rentl_core.formats.renpy.languages import identifiers
from rentl_core.formats.renpy.syntax import quote, statements
from tests.support.format_contract import FormatContract
from tests.support.renpy import as_files, read, renpy_format, save, written

SCRIPT = '''\
define e = Character(_("Eileen"), color="#fff")
define character.m = Character("Mum")
define n = Character(None, kind=nvl)

screen title():
    text "Not dialogue"

label start:
    e happy "Hello, [name]!"
    menu:
        "Stay" if tired:
            m "Added later."
        "Go":
            jump garden

label garden:
    n """
    First paragraph,
    in two rows.

    Second.
    """
    e "Reworded." id greeting
    "Guard" "Halt."
    extend " Please."
'''


def block(line_id, source, live=None, language="french", row=1):
    rows = [f"# {row}" for row in source.split("\n")] + (live or source).split("\n")
    body = "".join(f"    {row}\n" for row in rows)
    return f"# game/script.rpy:{row}\ntranslate {language} {line_id}:\n\n{body}\n"


def strings(*pairs, language="french"):
    body = "".join(f'    # game/{place}\n    old "{old}"\n    new "{new}"\n\n' for place, old, new in pairs)
    return f"translate {language} strings:\n\n{body}"


FRENCH = (
    block("start_0000000a", 'e happy "Hello, [name]!"', 'e happy "Bonjour, [name] !"', row=9)
    + block("start_0000000b", 'e "Cut from the game."', 'e "Coupé."', row=10)
    + block("garden_0000000c", 'n "First paragraph, in two rows."', 'n "Premier,"\nn "deux."', row=17)
    + block("garden_0000000d", 'n "Second."', 'n ""', row=17)
    + block("greeting", 'e "Old wording." id greeting', row=23)
    + block("garden_0000000e", '"Guard" "Halt."', '"Garde" "Halte."', row=24)
    + block("garden_0000000f", 'extend " Please."', "pass", row=25)
    + strings(("script.rpy:1", "Eileen", ""), ("script.rpy:10", "Stay", "Rester"), ("script.rpy:10", "Go", ""))
    + block("start_00000010", 'm "Added later."', row=12)
    + 'translate french python:\n    gui.text_font = "police.ttf"\n\ninit python:\n    accent = "aigu"\n'
)
GAME = {"script.rpy": SCRIPT, "tl/french/script.rpy": FRENCH}


class TestRenpy(FormatContract):
    format_class = RenpyFormat
    source_language = "en"
    encodings = ("utf-8", "utf-8-sig")
    has_place_for_translations = True
    samples = {
        "script.rpy": "# A remark\n"
        + block("start_0000000a", 'voice "a.ogg"\ne happy @ sad "Hm.{w=0.3} No, [name]." with fade', language="german")
        + block("start_0000000b", r'"She said \"10%% off\".\nTwice." (sound="bell")', language="german", row=2)
        + strings(("script.rpy:3", "{i}Later{/i}", "{i}Later{/i}"), language="german"),
        "ui/screens.rpy": strings(("screens.rpy:1", "Slot %s", "Slot %s"), language="german")
        + 'translate german style default:\n    font "a.ttf"\n',
    }

    def assert_survives(self, files):
        # Damage to a header makes it another language's, which an export rewrites.
        script = self.make_format().read(files)
        assert all(problem.file and problem.message for problem in script.problems)
        if not script.problems:
            self.make_format().write(files, self.language, self.translated(script.lines, "Zzz"))


@given(st.text(), st.booleans())
def test_any_text_is_written_as_one_string_that_reads_back(text, dialogue):
    [statement] = statements(f"e {quote(text, dialogue=dialogue)}", "a.rpy")
    [string] = statement.strings
    assert (string.as_dialogue if dialogue else string.as_python) == text


@pytest.mark.parametrize(
    "say",
    [
        '"TEXT" (sound="bell")',
        '"Name" "TEXT"',
        'e -sad @ happy "TEXT" nointeract id x with Dissolve(0.5)',
        'Character("Name", color="#fff") "TEXT"',
        'cast["e"] "TEXT"',
        '葵 "TEXT"',
    ],
)
def test_only_the_dialogue_string_changes(say):
    contents = {"a.rpy": block("start_0000000a", say, say + "  # why")}
    expected = block("start_0000000a", say, say.replace("TEXT", "Texte") + "  # why")
    assert written(contents, "fr", {"TEXT": "Texte"}) == {"a.rpy": expected}


def test_a_game_is_read_in_story_order_with_speakers_and_scenes():
    lines = read(GAME).lines
    assert [(line.kind.value, line.scene_id, line.speaker, line.text) for line in lines] == [
        ("name", None, None, "Eileen"),
        ("name", None, None, "Mum"),
        ("name", None, None, "Guard"),
        ("dialogue", "start", "Eileen", "Hello, [name]!"),
        ("choice", "start", None, "Stay"),
        ("dialogue", "start", "Mum", "Added later."),
        ("choice", "start", None, "Go"),
        ("dialogue", "garden", None, "First paragraph, in two rows."),
        ("dialogue", "garden", None, "Second."),
        ("dialogue", "garden", "Eileen", "Reworded."),
        ("dialogue", "garden", "Guard", "Halt."),
        ("dialogue", "garden", "Guard", " Please."),
    ]


def test_a_template_that_is_behind_the_script_is_brought_up_to_date():
    game = GAME | {"script.rpy": SCRIPT + '    e "Brand new."\n'}
    assert [(each.file, each.text) for each in read(game).skipped] == [
        ("tl/french/script.rpy", "Cut from the game."),
        ("script.rpy", "Not dialogue"),
    ]
    for language, folder in (("de", "german"), ("fr", "french")):
        text = written(game, language, {"Brand new.": "Neu."})[f"tl/{folder}/script.rpy"]
        assert f'translate {folder} garden_a15490ec:\n\n    # e "Brand new."\n    e "Neu."' in text


def test_a_template_that_is_the_whole_input_is_held_against_the_scripts_beside_it(tmp_path):
    def attention(script):
        save(tmp_path / "game", as_files({"script.rpy": script, "tl/french/script.rpy": template}))
        format_ = renpy_format()
        format_.look_around(tmp_path / "game" / "tl", tmp_path)
        return format_.read(as_files({"french/script.rpy": template})).attention

    script = 'label start:\n    "One."\n'
    [template] = written({"script.rpy": script}, "fr", {"One.": "Un."}).values()
    assert attention(script) == []
    [notice] = attention(script + '    menu:\n        "Go":\n            "Two."\n')
    assert "stay untranslated: 2, the first in script.rpy" in notice


def test_a_persons_translation_follows_its_line_to_a_new_id():
    text = written(GAME, "fr", {"Go": "Partir"})["tl/french/script.rpy"]
    [line] = [line for line in read(GAME, "fr").lines if line.text == "Hello, [name]!"]
    assert f'{line.line_id}:\n\n    # e happy "Hello, [name]!"\n    e happy "Bonjour, [name] !"' in text


def test_a_persons_translation_of_an_earlier_wording_is_offered_to_the_line():
    game = GAME | {"script.rpy": SCRIPT.replace("Hello, [name]!", "Hello, [name].")}
    assert [(line.text, line.earlier["fr"].text) for line in read(game, "fr").lines if line.earlier] == [
        ("Hello, [name].", "Bonjour, [name] !")
    ]


def test_a_block_without_its_comment_is_still_a_persons_work():
    script = {"script.rpy": 'label start:\n    "One."\n'}
    [line] = read(script).lines
    game = script | {"tl/german/a.rpy": f'translate german {line.line_id}:\n    "Eins."\n'}
    assert [line.existing for line in read(game).lines] == [{"de": "Eins."}]
    assert written(game, "de", {"One.": "Erstens."}) == {
        "tl/german/a.rpy": game["tl/german/a.rpy"].replace("Eins", "Erstens")
    }


def test_translations_in_a_folder_count_only_for_its_language():
    lines = {line.text: line for line in read(GAME, "fr", "de").lines}
    assert {text: line.existing for text, line in lines.items() if line.existing} == {
        "Hello, [name]!": {"fr": "Bonjour, [name] !"},
        "Stay": {"fr": "Rester"},
        "First paragraph, in two rows.": {"fr": "Premier,\ndeux."},
        "Halt.": {"fr": "Halte."},
    }
    assert lines[" Please."].only_languages == ("de",)
    assert not any(line.existing for line in read(GAME, "fr", keep_existing=False).lines)


def test_nothing_of_one_language_leaks_into_anothers_export():
    [(name, text)] = written(GAME, "de", {"Halt.": "Stopp.", "Mum": "Mama"}).items()
    assert name == "tl/german/script.rpy"
    french = ["french", "Bonjour", "Coupé", "Premier", "deux", "Garde", "Rester", "police", "aigu", "pass"]
    assert [word for word in french if word in text] == []
    assert '\n    "Guard" "Stopp."\n' in text
    assert 'old "Mum"\n    new "Mama"' in text


def test_a_line_that_a_translator_split_stays_until_it_is_corrected():
    source = "First paragraph, in two rows."
    assert 'n "Premier,"\n    n "deux."' in written(GAME, "fr", {source: "Premier,\ndeux."})["tl/french/script.rpy"]
    assert '."\n    n "Un."\n\n' in written(GAME, "fr", {source: "Un."})["tl/french/script.rpy"]


def test_a_folder_older_than_the_template_gets_the_lines_that_it_lacks():
    older = block("start_0000000a", 'e happy "Hello, [name]!"', 'e happy "Hallo, [name]!"', language="german")
    export = written(GAME | {"tl/german/script.rpy": older}, "de", {"Second.": "Zweitens.", "Go": "Los"})
    assert export["tl/german/script.rpy"].startswith(older)
    existing = {line.existing["de"] for line in read(GAME | export).lines if line.existing}
    assert existing == {"Hallo, [name]!", "Zweitens.", "Los"}


def test_a_folder_that_the_engine_refreshes_takes_nothing_obsolete_from_others():
    fresh = {"tl/german/script.rpy": strings(("script.rpy:10", "Go", "Go"), language="german")}
    game = GAME | fresh | {"tl/french/old.rpy": strings(("screens.rpy:1", "Gallery", ""))}
    assert "Gallery" in [line.text for line in read(game).lines]
    assert "Gallery" not in [line.text for line in read(game, engine="renpy.sh").lines]


def test_a_string_translated_outside_tl_is_not_defined_twice():
    game = GAME | {"extra.rpy": strings(("script.rpy:10", "Go", "Los"), language="german")}
    text = written(game, "de", {"Go": "Geh", "Stay": "Bleib"})["tl/german/script.rpy"]
    assert 'old "Go"' not in text
    assert 'new "Bleib"' in text


def test_kept_names_are_skipped_and_never_left_blank():
    assert "Eileen" in [each.text for each in read(GAME, speaker_names="keep").skipped]
    export = written(GAME, "fr", {"Eileen": "Hélène", "Go": "Partir"}, speaker_names="keep")
    assert 'new "Eileen"' in export["tl/french/script.rpy"]


def test_a_persons_bare_percent_and_no_break_space_reach_the_player():
    export = written(GAME, "fr", {"Second.": "10\u00a0%  de remise"})
    assert r'n "10\u00a0%% \ de remise"' in export["tl/french/script.rpy"]


@pytest.mark.parametrize("parent", ["game/tl/{}/", "tl/{}/", "{}/", ""])
def test_the_export_mirrors_the_input_wherever_it_starts(parent):
    assert list(written({parent.format("french") + "a/b.rpy": FRENCH}, "de", {})) == [
        parent.format("german") + "a/b.rpy"
    ]


def test_languages_get_the_games_own_names_or_the_customary_ones():
    codes = ["de", "pt", "pt-BR", "zh-TW", "zh-Hans", "ja", "ko"]
    assert identifiers(codes, {"ko": "hangul"}, ["Deutsch", "portuguese"]) == {
        "de": "Deutsch",
        "pt": "portuguese",
        "pt-BR": "portuguese_br",
        "zh-TW": "tchinese",
        "zh-Hans": "schinese",
        "ja": "japanese",
        "ko": "hangul",
    }


@pytest.mark.parametrize("languages", [{"de": "../x"}, {"de": "None"}, {"de": "a", "fr": "a"}])
def test_an_unusable_identifier_is_refused(languages):
    with pytest.raises(ValidationError):
        RenpyFormat.Options.model_validate({"languages": languages})


@pytest.mark.parametrize(
    ("content", "row", "cause"),
    [
        (block("a_0000000a", 'e "Hi"', 'e "Salut') + block("a_0000000b", 'e "Ho"', 'e "Ho'), 5, "never closed"),
        (block("a_0000000a", 'e "Hi"', 'e "Dis "salut" ici"'), 5, "not escaped"),
        ('translate french strings:\n    old "Hi"\n', 2, "no `new`"),
        (strings(("a.rpy:1", "Hi", ""), ("a.rpy:2", "Hi", "")), 8, "also in a.rpy, line 4"),
        ('translate french a_0000000a\n    # e "Hi"\n    e ""\n', 1, "opens no block"),
        (FRENCH.replace("\n", "\r"), None, "CR alone"),
        ("".join(f"{' ' * depth}if x:\n" for depth in range(200)), 102, "nested more than 100"),
    ],
)
def test_what_the_engine_would_refuse_is_reported_with_its_line(content, row, cause):
    [problem] = read({"a.rpy": content}).problems
    assert (problem.file, problem.row) == ("a.rpy", row)
    assert cause in problem.message


def test_a_broken_file_of_a_language_that_is_not_used_stops_nothing():
    assert read(GAME | {"tl/polish/script.rpy": 'translate polish strings:\n    old "'}).problems == []


@pytest.mark.parametrize("file", ["script.rpy", "story/one.rpyc", "archive.rpa"])
@pytest.mark.parametrize("folder", ["game", "Rain.app/Contents/Resources/autorun/game"])
def test_a_game_is_recognised_however_it_ships(tmp_path, folder, file):
    assert RenpyFormat.detect(tmp_path) is None
    save(tmp_path / folder, as_files({file: ""}))
    assert RenpyFormat.detect(tmp_path) == RenpyFormat.detect(tmp_path / folder) == tmp_path / folder


class TestRefresh:
    MAKES_THE_FOLDER = (
        "import os, sys; os.makedirs(os.path.join(sys.argv[1], 'game', 'tl', sys.argv[3]), exist_ok=True)"
    )

    @pytest.fixture
    def game(self, tmp_path):
        save(tmp_path / "my; game" / "game", as_files(GAME))
        return tmp_path / "my; game" / "game"

    def refresh(self, input_path, program, **options):
        renpy_format(["de", "ja"], engine=[sys.executable, "-c", program], **options).refresh(input_path, input_path)

    def test_each_target_is_generated_unless_the_input_is_one_language(self, game):
        self.refresh(game / "tl" / "french", self.MAKES_THE_FOLDER)
        assert {folder.name for folder in game.glob("tl/*")} == {"french"}
        self.refresh(game, self.MAKES_THE_FOLDER)
        assert {folder.name for folder in game.glob("tl/*")} == {"french", "german", "japanese"}

    def test_an_engine_that_only_tries_patches_leaves_the_game_alone(self, game):
        before = sorted(game.rglob("*"))
        self.refresh(game, self.MAKES_THE_FOLDER, engine_refreshes=False)
        assert sorted(game.rglob("*")) == before

    def test_the_engines_complaint_is_passed_on(self, game):
        with pytest.raises(IngestError, match="line 3: expected statement"):
            self.refresh(game, "raise SystemExit('line 3: expected statement')")

    def test_an_engine_that_hangs_is_stopped(self, game):
        with pytest.raises(IngestError, match="engine_timeout_s"):
            self.refresh(game, "import time; time.sleep(60)", engine_timeout_s=0.1)

    def test_a_missing_engine_names_the_setting(self, game):
        with pytest.raises(ConfigError, match=r"options\.engine"):
            renpy_format(engine="sdk/renpy.sh").refresh(game, game)
