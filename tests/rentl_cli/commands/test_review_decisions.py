"""Approving, replacing and undoing, alone and on two branches."""

import json
import tomllib

import pytest

from rentl_core.corrections.reading import read_corrections
from rentl_core.markup.base import markup_for
from rentl_core.review.replacing import Search
from tests.support.games import DRAFT_ONLY, script, sentence
from tests.support.invoking import rentl
from tests.support.team import clone, git, pull


@pytest.fixture
def drafted(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(4, per_scene=2))
    game.run()
    return game


def review(game, *arguments, exit_code=0):
    result = rentl("review", *arguments, "-c", game.config_path, "--json")
    assert result.exit_code == exit_code, result.output
    envelope = json.loads(result.stdout)
    return envelope["data"] or envelope["error"]


def current(game, line_id):
    return json.loads(rentl("inspect", "--line", line_id, "-c", game.config_path, "--json").stdout)["data"][
        "languages"
    ][0]


def test_an_approval_locks_its_line_until_the_source_changes(drafted):
    git(drafted, "init", "-q")
    git(drafted, "config", "user.name", "Aiko")
    assert review(drafted, "approve", "--scene", "scene_1", "--comment", "Reads well.")["approved"] == 2
    before = drafted.exported()
    drafted.run(redo="all")
    assert (drafted.sent(), str(drafted.report.languages[0].review)) == (
        [sentence(2), sentence(3)],
        "2 of 4 reviewed (50%)",
    )
    [entry] = current(drafted, "line_1")["entries"]
    assert (entry["kind"], entry["by"], entry["comment"]) == ("approval", "Aiko", "Reads well.")
    assert "scene_1 2 100% 2" in " ".join(rentl("review", "status", "-c", drafted.config_path).output.split())

    drafted.write([script(4, per_scene=2)[0] | {"text": sentence(9)}, *script(4, per_scene=2)[1:]])
    assert (drafted.run().needs_attention, drafted.exported()["line_1"]) == (True, before["line_1"])
    review(drafted, "replace", "1000", "1009")
    [left] = review(drafted, "approve", "--all")["left_alone"]
    assert (left["line_id"], sentence(0) in left["reason"], sentence(9) in left["reason"]) == ("line_1", True, True)
    review(drafted, "approve", "--line", "line_1")
    assert (drafted.run().needs_attention, drafted.report.languages[0].review.percent) == (False, 100)


def test_lines_must_be_named_known_and_translated_to_be_approved(drafted):
    assert "--line" in review(drafted, "approve", exit_code=11)["next_action"]
    assert "'line_1'" in review(drafted, "approve", "--line", "line1", exit_code=11)["next_action"]
    drafted.write([*script(4), {"line_id": "new", "text": "雨だ。"}])
    assert review(drafted, "approve", "--line", "new", exit_code=11)["approved"] == 0


def test_a_replacement_is_previewed_narrowed_and_undone_step_by_step(drafted):
    assert len(review(drafted, "replace", "100", "X", "--dry-run")["lines"]) == 4
    assert read_corrections(drafted.project) == []
    review(drafted, "approve", "--line", "line_1")
    approved = read_corrections(drafted.project)
    changed = review(drafted, "replace", "EN ", "[en] ", "-i", "--speaker", "葵", "--source", "1002", exit_code=11)
    assert [line["line_id"] for line in changed["left_alone"]] == ["line_3"]
    assert [line["line_id"] for line in review(drafted, "replace", "100", "X", "--speaker", "葵")["lines"]] == [
        "line_1",
        "line_3",
    ]
    drafted.run()
    assert ["X" in text for text in drafted.exported().values()] == [True, False, True, False]
    assert (review(drafted, "undo")["lines"], read_corrections(drafted.project)) == (2, approved)
    review(drafted, "undo")
    assert (review(drafted, "undo", exit_code=11)["code"], read_corrections(drafted.project)) == ("not_found", [])
    assert (drafted.run().languages[0].human, drafted.sent()) == (0, [])


@pytest.mark.parametrize(
    ("search", "text", "expected"),
    [
        (Search("name", "Ren"), "[name], your name{w}", "[name], your Ren{w}"),
        (Search("b", "B", whole_words=True), "{b}b{/b} ab", "{b}B{/b} ab"),
        (Search("a.", r"\1"), "a. ab", r"\1 ab"),
        (Search(r"(\w+)-san", r"Mr \1", is_regex=True), "Ren-san, [x]-san", "Mr Ren, [x]-san"),
        (Search("a.*z", "-", is_regex=True), "a{w}z", "a{w}z"),
        (Search("x*", "-", is_regex=True), "{w}", "-{w}-"),
    ],
)
def test_only_prose_is_searched(search, text, expected):
    assert search.applied_to(text, markup_for("renpy")) == expected


@pytest.mark.parametrize("words", [("", "a"), ("(", "a", "--regex"), ("en", r"\3", "--regex")])
def test_a_bad_search_is_refused(drafted, words):
    assert review(drafted, "replace", *words, exit_code=11)["next_action"]


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_two_branches_decisions_merge_and_only_real_disagreements_are_flagged(drafted, style):
    mate = clone(drafted)
    review(drafted, "replace", "1000", "ours", "--by", "Aiko")
    review(mate, "replace", "1001", "theirs", "--by", "Ben")
    review(drafted, "approve", "--line", "line_3")
    review(mate, "replace", "1002", "better")
    pull(drafted, mate, "-c", f"merge.conflictStyle={style}")
    assert (drafted.run().needs_attention, drafted.report.languages[0].human) == (False, 3)
    assert "better" in drafted.exported()["line_3"]

    pull(mate, drafted)
    for each, name in ((drafted, "Aiko"), (mate, "Ben")):
        review(each, "replace", "ours", f"{name}'s", "--by", name)
    pull(drafted, mate, "-c", f"merge.conflictStyle={style}")
    assert "conflicting corrections: 1" in drafted.run().message
    assert {entry["by"] for entry in current(drafted, "line_1")["entries"]} == {"Aiko", "Ben"}
    review(drafted, "approve", "--line", "line_1")
    assert not drafted.run().needs_attention
    assert len(tomllib.loads((drafted.folder / "knowledge/corrections.en.toml").read_text("utf-8"))["correction"]) == 3
