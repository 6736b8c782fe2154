"""Git carries all that was paid for."""

import random
import shutil

import pytest

from rentl_core.corrections.reading import read_corrections
from rentl_core.formats.base import FORMATS
from rentl_core.translations import folder
from rentl_core.translations.rows import rows_in
from tests.rentl_core.formats.test_rpgmaker import map_of, message
from tests.rentl_core.state.test_existing import FRENCH, LOCKED, OPEN, checks, godot, run
from tests.support.games import DRAFT_ONLY, script, sentence
from tests.support.team import changed_files, clone, commit, git, pull

SCENE = "translations/en/scene_1.rentl.jsonl"
WITH_CURATOR = {"phases": {"context": {"agents": ["scene_summarizer", "glossary_curator"]}}}


@pytest.fixture
def drafted(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(4))
    game.run()
    return game


def edit(game, old, new, name=SCENE):
    text = (game.folder / name).read_text("utf-8")
    assert old in text
    game.put(name, text.replace(old, new))


def saying(endpoint, word):
    """A model that does not answer the same twice."""

    def rewrite(data, request):
        for entry in data.get("translations", ()):
            entry["text"] += word

    endpoint.rewrite = rewrite


def assert_a_clone_is_the_same(game, name="teammate", language="en", **options):
    mate = clone(game, name)
    assert mate.plan(**options).requests == 0
    mate.run(**options)
    assert (mate.report.status, mate.endpoint.take(), changed_files(mate)) == ("completed", [], [])
    assert mate.exported(language) == game.exported(language)
    assert mate.report.languages[0].findings_by_check == game.report.languages[0].findings_by_check
    return mate


def test_a_clone_and_a_pull_pay_nothing_and_a_patch_changes_only_its_rows(game, endpoint):
    endpoint.flag_rate = 0.3
    game.configure(languages=("en", "de"), config=WITH_CURATOR)
    game.write(lines := [{**line, "line_id": None} for line in script(20)])
    game.run()
    mate = assert_a_clone_is_the_same(game)
    mate.write([{**lines[0], "text": sentence(99)}, *lines])
    mate.run()
    assert (mate.sent(language="en"), mate.sent("summary")) == ([sentence(99)], [])
    assert {tuple(row.split()[:2]) for row in git(mate, "diff", "--numstat", "translations").splitlines()} == {
        ("2", "0")
    }
    pull(game, mate)
    assert game.plan().requests == 0
    game.run()
    assert (endpoint.take(), changed_files(game), game.exported("de")) == ([], [], mate.exported("de"))


def test_a_night_without_changes_touches_no_file(drafted):
    path = drafted.folder / SCENE
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    before = path.stat().st_mtime_ns
    assert (drafted.run().message, path.stat().st_mtime_ns) == ("Everything is up to date.", before)


@pytest.mark.parametrize("seed", range(2))
def test_a_clone_is_the_same_after_any_history(game, endpoint, seed):
    pick = random.Random(seed)
    endpoint.flag_rate = 0.4
    game.configure(config={"knowledge": {"glossary": "glossary.csv"}})
    game.put("glossary.csv", "term,translation\n")
    lines = [{"scene_id": f"s{at // 5}", "text": sentence(at % 4)} for at in range(10)]
    for night in range(4):
        del lines[0]
        at = pick.randrange(len(lines))
        lines[at] = {**lines[at], "text": sentence(pick.randrange(6))}
        game.write(lines)
        game.put("glossary.csv", f"term,translation\n{pick.choice(['1001,one', '1002,two'])}\n")
        saying(endpoint, pick.choice(["", " too"]))
        options = pick.choice([{}, {"redo": "all"}, {"scenes": ["s1"]}]) if night else {}
        game.run(**options)
    options = {"scenes": ["s1"]} if "scenes" in options else {}
    assert_a_clone_is_the_same(game, **options)


def test_work_on_neighbouring_lines_merges_even_where_git_has_no_rule_for_the_files(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(4))
    game.run(lines=["line_1"])
    mate = clone(game)
    game.run(lines=["line_3"])
    mate.run(lines=["line_2", "line_4"])
    game.put(".git/info/attributes", "* merge=text\n")
    pull(game, mate)
    assert (game.run().languages[0].translated, game.sent()) == (4, [])


def test_two_translations_of_one_line_merge_into_one_that_both_then_use(drafted, endpoint):
    mate = clone(drafted)
    for each, word in ((drafted, " ours"), (mate, " theirs")):
        each.write([*script(4), {**script(5)[4], "scene_id": "scene_1"}])
        saying(endpoint, word)
        each.run()
    pull(drafted, mate)
    drafted.run()
    pull(mate, drafted)
    mate.run()
    assert (mate.exported(), mate.sent(), changed_files(mate)) == (drafted.exported(), [], [])
    assert mate.exported()["line_5"].endswith(" ours")


def test_lines_that_only_a_teammates_copy_of_the_game_has_are_free_when_they_arrive(drafted):
    mate = clone(drafted)
    mate.write(script(4)[:3])
    mate.run()
    mate.write(script(4))
    mate.run()
    assert (mate.sent(), mate.exported()) == ([], drafted.exported())


def test_a_text_changed_by_hand_becomes_a_correction(drafted):
    edit(drafted, f'"{drafted.exported()["line_2"]}"', '"By hand."')
    assert (drafted.plan().requests, read_corrections(drafted.project)) == (0, [])
    mate = clone(drafted)
    for each in (drafted, mate):
        assert "now corrections: 1" in each.run(redo="all").warnings[0]
        assert each.exported()["line_2"] == "By hand."
    edit(drafted, "By hand.", "Better.")
    drafted.run()
    [entry] = read_corrections(drafted.project)
    assert (entry.text, entry.via, drafted.report.needs_attention) == ("Better.", SCENE, False)


@pytest.mark.parametrize("becomes", [sentence(77), None])
def test_a_hand_edit_is_kept_and_shown_when_its_line_changes_or_goes_meanwhile(drafted, becomes):
    edit(drafted, f'"{drafted.exported()["line_4"]}"', '"By hand."')
    drafted.write([*script(4)[:3], *([{**script(4)[3], "text": becomes}] if becomes else [])])
    assert drafted.run().needs_attention
    assert [(each.source, each.text) for each in read_corrections(drafted.project)] == [(sentence(3), "By hand.")]


def test_a_file_that_is_changed_during_a_run_is_left_for_the_next(drafted, endpoint):
    old = f'"{drafted.exported()["line_1"]}"'
    endpoint.rewrite = lambda data, request: edit(drafted, old, '"By hand."')
    drafted.write([*script(4), {**script(5)[4], "scene_id": "scene_1"}])
    assert "Changed during the run" in drafted.run().warnings[0]
    endpoint.rewrite = None
    drafted.run()
    assert (drafted.exported()["line_1"], drafted.sent()) == ("By hand.", [])
    assert_a_clone_is_the_same(drafted)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("<<<<<<< HEAD", f"{SCENE}, line 2: a merge has left conflict marks"),
        ('{"text":"an "open" quote"}', f"{SCENE}, line 2: Invalid JSON"),
        ('{"line":"zz"}', f"{SCENE}, line 2: line:"),
        ('{"line":"00","results":[{"by":"qa/critic","data":"[{"}]}', f"{SCENE}, line 2: results:"),
        ('{"rentl":2}', "newer rentl"),
    ],
)
def test_a_file_that_cannot_be_read_stops_the_run_and_stays(drafted, mistake, words):
    edit(drafted, '"}\n\n', f'"}}\n{mistake}\n')
    assert (words in drafted.run().message, drafted.report.status) == (True, "failed")
    assert mistake in (drafted.folder / SCENE).read_text("utf-8")


def test_a_lost_store_is_rebuilt_and_lost_files_are_written_again(drafted):
    before = (drafted.folder / SCENE).read_bytes()
    for lost in (".rentl", "translations"):
        shutil.rmtree(drafted.folder / lost)
        assert (drafted.run().status, drafted.sent()) == ("completed", [])
        assert (drafted.folder / SCENE).read_bytes() == before


def test_a_clone_knows_the_line_of_a_correction_whose_source_and_id_have_changed(drafted):
    drafted.put("knowledge/corrections.en.toml", f'[[correction]]\nsource = "{sentence(1)}"\ntext = "Ours."\n')
    edit(drafted, "source", 'speaker = "蓮"\nscene = "scene_1"\nsource', "knowledge/corrections.en.toml")
    drafted.run()
    drafted.write(
        [line | {"text": sentence(55), "line_id": "x"} if line["line_id"] == "line_2" else line for line in script(4)]
    )
    drafted.run()
    assert assert_a_clone_is_the_same(drafted).exported()["x"] == "Ours."


def test_a_clone_knows_which_of_the_games_translations_are_stale_and_which_a_model_made(game):
    run(game, "godot", godot(LOCKED, FRENCH))
    shutil.copy(game.folder / "out/latest/fr/text.csv", game.folder / "game")
    run(game, "godot", {})
    edit(game, LOCKED, OPEN, "game/text.csv")
    before_the_run = clone(game, "early")
    run(game, "godot", {})
    for mate in (before_the_run, clone(game)):
        lines = run(mate, "godot", {})
        assert (checks(lines[OPEN]), lines["The well is dry."].origin) == (["correction_outdated"], "model")
        assert mate.sent() == []
    assert changed_files(mate) == []


def test_any_scene_has_a_safe_file_and_the_folder_can_be_moved_or_switched_off(game):
    game.write([{"scene_id": scene, "text": sentence(1)} for scene in ("../up", "CON", "Park", "park", "?" * 300)])
    game.configure(disabled=DRAFT_ONLY, config={"store": {"translations": False}})
    game.run()
    game.configure(disabled=DRAFT_ONLY, config={"store": {"translations": "team/texts"}})
    game.run()
    names = sorted(path.relative_to(game.folder).as_posix() for path in game.folder.rglob("*.rentl.jsonl"))
    assert names == [f"team/texts/en/{stem}.rentl.jsonl" for stem in ("con-", "park", "script", "up")]


def test_a_huge_script_without_scenes_is_cut_where_a_new_line_moves_no_other(game, monkeypatch):
    monkeypatch.setattr(folder, "_MOST_LINES", 10)
    monkeypatch.setattr(folder, "_LINES_PER_PART", 8)
    game.configure(disabled=DRAFT_ONLY)
    game.write(lines := [sentence(number) for number in range(40)])
    game.run()
    commit(game)
    game.write([sentence(100), *lines])
    game.run()
    assert len(list((game.folder / "translations/en").glob("*.jsonl"))) > 2
    assert len(changed_files(game)) == 2


def test_rows_of_the_first_version_of_the_format_are_read():
    row = (
        '{"source":"朝だ。","text":"Morning.","check":"38a1ffb3","line":"ffffffffffffff00","later":1,'
        '"results":[{"by":"translate","terms":"0000000000000002","recipe":"000000000000000a","final":true}]}'
    )
    [read] = rows_in(f'{{"rentl":1}}\n\n{row}\n'.encode(), "a")
    assert not read.is_changed_by_hand
    assert read.results[0].result(read, 7, "run") == (7, -256, 2, 10, "done", "Morning.", None, "run")


def test_a_clone_of_an_rpg_maker_game_with_repeats_sends_nothing_and_exports_the_same_bytes(game, endpoint):
    def files(each):
        return {path.name: path.read_bytes() for path in (each.folder / "out/latest/en").rglob("*.json")}

    endpoint.flag_rate = 0.5
    game.configure(input_path="data", input_format="rpgmaker")
    for number in (1, 2, 3):
        game.put(f"data/Map00{number}.json", map_of(*message(sentence(0)), *message(sentence(number))))
    game.run()
    assert game.sent() == [sentence(number) for number in range(4)]
    mate = clone(game)
    mate.run()
    assert (endpoint.take(), changed_files(mate), len(files(mate))) == ([], [], 3)
    assert files(mate) == files(game)


def test_a_repeat_keeps_its_translation_when_the_line_that_was_paid_for_is_gone(game, monkeypatch):
    monkeypatch.setattr(FORMATS.load("jsonl"), "shares_repeats", True)
    game.write(lines := [{"line_id": name, "scene_id": name, "text": sentence(1)} for name in "abc"])
    game.run()
    assert len(game.sent()) == 1
    game.write(lines[1:])
    game.run()
    assert_a_clone_is_the_same(game)
