import errno

import pytest

from rentl_core.corrections import filing
from rentl_core.corrections.reading import read_corrections
from rentl_core.errors import InvalidInput
from rentl_core.review.approving import approve
from rentl_core.review.replacing import Search, replace_text
from rentl_core.review.selecting import Selection
from rentl_core.review.session import review_status
from rentl_core.store.store import Store
from rentl_web.serving import opened
from tests.rentl_core.state.test_repeats import GREETING, configure, greetings, open_shop
from tests.support.editor import editing
from tests.support.games import DRAFT_ONLY, script
from tests.support.team import clone

TAGGED = "{b}灯台{/b}へ行こう、[player]。"


@pytest.fixture
def editor(game):
    prices = {"input_cost_per_mtok": 10.0, "output_cost_per_mtok": 10.0}
    settings = {
        "pipeline": {"default_model": prices},
        "knowledge": {"glossary": "glossary.csv"},
        "checks": {"text_box": {"width": 30, "rows": 4, "wraps": True}},
    }
    game.configure(disabled=DRAFT_ONLY, config=settings)
    game.put("glossary.csv", "note;term;en\r\nmine;港;harbour")
    lines = script(12, per_scene=6)
    lines[2]["text"] = TAGGED
    lines[4]["text"] = lines[0]["text"]
    game.write(lines)
    game.run()
    with editing(game) as opened_editor:
        yield opened_editor


def texts_on_disk(game):
    return [entry.text for entry in read_corrections(game.project)]


def test_only_its_own_page_is_answered(game, editor):
    client, origin = editor.client, editor.address.rsplit("/", 2)[0]
    page = client.get("")
    assert "<html" in page.text
    assert "script-src 'self'" in page.headers["content-security-policy"]
    row = editor.row("line_1")
    save = {"line_id": "line_1", "version": row["version"], "text": "Mine."}
    refused = [
        client.get(f"{origin}/"),
        client.get(f"{origin}/é/api/en/lines"),
        client.post(f"{origin}/api/en/save", json=save),
        client.get("", headers={"Host": "elsewhere.example"}),
        client.post("api/en/save", json=save, headers={"Origin": "http://127.0.0.1:1"}),
        client.post("api/en/save", json=save, headers={"Origin": "null"}),
    ]
    assert [each.status_code for each in refused] == [403] * 6
    assert client.get("static/app.py").status_code == 404
    assert client.post("api/en/save", json={"line_id": 1}).status_code == 400
    assert texts_on_disk(game) == []
    with pytest.raises(InvalidInput, match="cannot be used"), opened(game.project, port=client.base_url.port):
        pass


def test_saves_are_on_disk_and_the_editor_agrees_with_a_fresh_look(game, editor):
    editor.save("line_2")
    editor.save("line_5", "First try, 1000.")
    editor.save("line_5", "The key is on shelf 7.")
    assert editor.save("line_3", "To the {b}lighthouse{/b}, [player].")["row"]["state"] == "corrected"
    editor.post("comment", line_id="line_4", version=editor.row("line_4")["version"], comment="Too stiff?")
    editor.save("line_7", "A slip.")
    assert editor.post("undo") == {"line_id": "line_7", "lines": 1, "changed_since": 0}
    editor.save("line_2", "Second thoughts, 1001.")
    assert "The key is on shelf 7." in texts_on_disk(game)

    live, overview = editor.get("lines"), editor.get("overview")
    assert [finding["check"] for finding in live["rows"][4]["findings"]] == ["numbers"]
    status = review_status(game.project, "en").languages[0].model_dump()
    assert (overview["whole"], overview["scenes"]) == (status["whole"], status["scenes"])
    editor.post("refresh")
    assert editor.get("lines") == live

    game.run()
    assert game.sent() == []
    assert game.exported()["line_5"] == "The key is on shelf 7." != game.exported()["line_1"]


def test_an_rpgs_repeats_are_reviewed_once_or_one_by_one(game):
    configure(game)
    for number in (1, 2, 3, 4):
        open_shop(game, number)
    game.run()
    machine = greetings(game)[0]
    with editing(game) as editor:
        first, second, _, last = editor.ids(q=GREETING)
        editor.post("comment", line_id=last, version=editor.row(last)["version"], comment="He is angry here.")
        assert editor.row(first)["repeats"] == 2
        editor.save(first, "A slip.")
        assert editor.post("undo")["lines"] == 3
        editor.save(first, "Welcome.")
        editor.post("save", line_id=second, version=editor.row(second)["version"], text="You again.", is_alone=True)
        editor.save(first, "Welcome!")
        live = editor.get("lines")
        editor.post("refresh")
        assert editor.get("lines") == live
    game.run()
    assert greetings(game) == ["Welcome!", "You again.", "Welcome!", machine]


def test_a_fresh_clone_is_reviewed_before_its_first_run(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(3))
    game.run()
    mate = clone(game)
    with editing(mate) as editor:
        assert [row["text"] for row in editor.get("lines")["rows"]] == list(game.exported().values())
        assert editor.get("details", line="line_1")["similar"] == []
        assert editor.post("ask", line_id="line_1", instruction="shorter")["text"].startswith("en ")
        editor.save("line_2", "Fixed, 1001.")
        mate.run()
    assert (mate.sent(), mate.exported()) == ([], game.exported() | {"line_2": "Fixed, 1001."})


def test_a_text_that_would_break_the_game_is_refused(game, editor):
    for text in ("To the {b}lighthouse, [player].", "To the {b}lighthouse{/b}.", " "):
        fault = editor.post("check", line_id="line_3", text=text)["fault"]
        assert fault
        assert editor.save("line_3", text)["message"] == fault
    assert texts_on_disk(game) == []
    checked = editor.post("check", line_id="line_3", text="Let us go to the {b}lighthouse{/b} tonight[player].")
    assert checked["box"]["rows"] == ["Let us go to the lighthouse", "tonight."]


def test_a_failed_save_says_why_and_changes_nothing(game, editor, monkeypatch):
    replace_file, before = filing.replace_file, editor.row("line_1")

    def full_disk(path, data):
        if path.suffix == ".toml":
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        replace_file(path, data)

    with monkeypatch.context() as patched:
        patched.setattr(filing, "replace_file", full_disk)
        assert "No space left" in editor.save(before, "Mine.")["message"]
    assert editor.row("line_1") == before
    assert filing.undo_steps(game.project, "en") == []
    assert editor.save(before, "Mine.")["row"]["text"] == "Mine."


def test_a_line_changed_elsewhere_is_a_conflict(game, editor):
    by_person, by_run, untouched = map(editor.row, ("line_1", "line_2", "line_4"))
    game.endpoint.script("1. Redone, on shelf 1001.")
    game.run(lines=["line_2"], redo="all")
    assert editor.save(by_run)["is_conflict"]
    replace_text(game.project, "en", Search("1000", "999"), Selection(lines=["line_1"]), by="Aiko")
    conflict = editor.save(by_person, "Mine.")
    assert (conflict["is_conflict"], conflict["row"]["by"]) == (True, "Aiko")
    assert "Mine." not in texts_on_disk(game)

    assert not editor.save(untouched)["is_conflict"]
    assert editor.save(conflict["row"], "Mine.")["row"]["state"] == "corrected"
    approve(game.project, "en", Selection(lines=["line_8"]))
    assert "not made here" in editor.post("undo")["message"]


def test_a_fix_saved_during_a_run_is_kept(game, editor):
    seen = []

    def save_meanwhile(data, request):
        if not seen:
            seen.append(editor.get("pulse")["is_running"])
            editor.save("line_1", "Saved during the run.")

    game.endpoint.rewrite = save_meanwhile
    game.run(redo="all")
    assert seen == [True]
    assert not editor.get("pulse")["is_running"]
    assert editor.row("line_1")["text"] == "Saved during the run."
    assert "line_1" not in (redone := editor.ids(since=game.report.run_id))
    assert len(redone) == 11
    game.run()
    assert game.exported()["line_1"] == "Saved during the run."


def test_filters_pages_and_a_changing_script(game, editor):
    editor.save("line_8", "Ｓhelf 1007.")
    assert editor.ids(q="shelf") == editor.ids(show="reviewed") == ["line_8"]
    assert editor.ids(scene="scene_2", speaker="蓮", show="unreviewed") == ["line_10", "line_12"]
    assert editor.get("details", line="line_9")["similar"][0]["line_id"] == "line_8"

    game.put("script.jsonl", "{broken")
    assert "script.jsonl" in editor.get("pulse")["message"]
    assert editor.save("line_1")["row"]["state"] == "approved"
    game.write(script(230))
    editor.get("pulse")
    page = editor.get("lines", line="line_150")
    assert (page["total"], page["before"], page["previous"], page["next"]) == (230, 100, 0, 200)
    first = editor.get("lines", show="untranslated")
    editor.save(first["rows"][-1], "By hand.")
    following = editor.ids(show="untranslated", start=first["next"])[0]
    assert int(following[5:]) == int(first["rows"][-1]["line_id"][5:]) + 1


def test_replace_saves_what_was_previewed_and_can_be_undone(game, editor):
    wanted = {"old": "en ", "new": "EN ", "filters": {"scene": "scene_2"}}
    stale = editor.post("replace/preview", **wanted)
    assert (stale["total"], texts_on_disk(game)) == (6, [])
    editor.save("line_1")
    assert editor.post("replace", **wanted, revision=stale["revision"])["code"] == "conflict"
    revision = editor.post("replace/preview", **wanted)["revision"]
    assert editor.post("replace", **wanted, revision=revision, skipped=["line_7"]) == {"lines": 5}
    editor.get("pulse")
    assert editor.ids(show="unreviewed", scene="scene_2") == ["line_7"]
    assert editor.post("undo")["lines"] == 5
    assert len(texts_on_disk(game)) == 1


def test_the_model_is_asked_with_the_instruction_and_nothing_is_saved(game, editor):
    before = editor.row("line_3")
    game.endpoint.take()
    assert editor.post("quote", line_id="line_3", instruction="more formal")["cost"].startswith("$0.0")
    assert game.endpoint.asked == []
    game.endpoint.script("1. Pray come to the <1>lighthouse<2>, <3>.", "1. Come.")
    suggestion = editor.post("ask", line_id="line_3", instruction="more formal")
    assert suggestion["text"] == "Pray come to the {b}lighthouse{/b}, [player]."
    assert "more formal" in game.endpoint.asked[0].user
    assert "cannot be used" in editor.post("ask", line_id="line_3")["message"]
    assert "more formal" not in game.endpoint.asked[1].user
    assert editor.row("line_3") == before
    with Store.open(game.project) as store:
        assert store.requests.spending("editor")[0].usage.request_count == 2


def test_an_accepted_term_redoes_as_many_lines_as_was_said(game, editor):
    game.put("knowledge/proposals.csv", "term,kind,language,translation,note\n鍵,term,en,lock,for doors\n")
    editor.save("line_2")
    editor.get("pulse")
    assert editor.get("details", line="line_1")["terms"][0]["proposed"]
    assert editor.post("term/preview", term="鍵", translation="key") == {"lines": 10}
    assert "formula" in editor.post("term", term="鍵", translation="=1+1")["message"]
    editor.post("term", term="鍵", translation="key")
    assert (game.folder / "glossary.csv").read_bytes().decode().endswith("harbour\r\nfor doors;鍵;key\r\n")
    game.run()
    assert len(game.sent()) == 10
