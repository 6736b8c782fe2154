import asyncio
import json

import pytest

from rentl_core.errors import IngestError
from rentl_core.script import read_script
from tests.support.games import DRAFT_ONLY


def read(game):
    return asyncio.run(read_script(game.project)).script


@pytest.fixture
def folder_game(game):
    game.configure(input_path="game", input_format="name_message", disabled=DRAFT_ONLY)
    for name in ("b/intro.json", "a/intro.json", "a/scene10.json", "a/scene2.json"):
        game.put(f"game/{name}", json.dumps([{"message": "朝だ。"}]))
    return game


def test_files_are_read_in_story_order_and_exported_as_the_same_tree(folder_game):
    names = ["a/intro.json", "a/scene2.json", "a/scene10.json", "b/intro.json"]
    assert [line.file for line in read(folder_game).lines] == names

    folder_game.run()
    (folder_game.folder / "game/a/scene2.json").unlink()
    folder_game.run()

    latest = folder_game.folder / "out/latest"
    assert {path.relative_to(latest / "en").as_posix() for path in latest.rglob("*.json")} == set(names) - {names[1]}
    assert folder_game.endpoint.asked == []


def test_an_engine_format_can_be_exported_as_a_table(folder_game):
    folder_game.configure(input_path="game", input_format="name_message", output_format="jsonl", disabled=DRAFT_ONLY)
    folder_game.run()
    assert len(folder_game.exported()) == 4


def test_routes_are_assigned_by_pattern_and_keep_their_label(folder_game):
    routes = {"project": {"routes": [{"name": "葵 route", "files": ["a/*"]}]}}
    folder_game.configure(input_path="game", input_format="name_message", config=routes)
    assert [line.route for line in read(folder_game).lines] == ["葵 route"] * 3 + [None]


@pytest.mark.parametrize("target", ["secret.json", "."])
def test_no_link_leads_a_read_out_of_the_workspace(folder_game, tmp_path, target):
    (tmp_path / "secret.json").write_text("[]")
    (folder_game.folder / "game/link.json").symlink_to(tmp_path / target)
    with pytest.raises(IngestError, match="out of the workspace"):
        read(folder_game)


def test_no_link_leads_an_export_out_of_the_workspace(folder_game, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (folder_game.folder / "out").mkdir()
    (folder_game.folder / "out/latest").symlink_to(tmp_path / "elsewhere")
    assert "outside the workspace" in folder_game.run(start_over=True).error.message
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_all_bad_rows_are_reported_at_once_before_anything_is_paid(game):
    game.put("script.jsonl", '{"line_id":"a","text":"一"}\n{oops\n{"line_id":"a","text":"二"}\n{"text":"\\u0000"}\n')
    error = game.run().error
    assert (error.exit_code, len(error.problems)) == (21, 3)
    assert game.endpoint.asked == []


def test_text_that_a_format_leaves_is_listed_with_its_reason(game):
    game.configure(input_path="data", input_format="rpgmaker")
    commands = [
        {"code": 355, "indent": 0, "parameters": ["$gameMessage.add('扉だ')"]},
        {"code": 0, "indent": 0, "parameters": []},
    ]
    game.put("data/Map001.json", json.dumps({"events": [None, {"id": 1, "pages": [{"list": commands}]}]}))

    report = game.run()

    assert "left as it is" in report.warnings[0]
    assert "扉だ" in (game.folder / f"logs/reports/{report.run_id}.skipped.csv").read_text(encoding="utf-8")
    assert (game.folder / "out/latest/en/Map001.json").read_bytes() == (game.folder / "data/Map001.json").read_bytes()


def test_a_renpy_line_that_was_set_aside_shows_its_source_rather_than_a_blank(game, endpoint):
    game.configure(input_path="tl", input_format="renpy", source_language="en", languages=("fr",), disabled=DRAFT_ONLY)
    game.put("tl/script.rpy", 'translate french start_1:\n\n    # e "The body lay there."\n    e ""\n')
    endpoint.refuse_text = "body"
    game.run()
    assert '\n    e "The body lay there."' in (game.folder / "out/latest/fr/script.rpy").read_text(encoding="utf-8-sig")
