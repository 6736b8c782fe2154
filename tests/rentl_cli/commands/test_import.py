import json
import shutil

import pytest

from rentl_core.formats.table import read_translated
from rentl_core.store.lock import holding
from rentl_core.store.store import Store
from rentl_schemas.plan import Reason
from tests.support.commands import envelope, said
from tests.support.games import DRAFT_ONLY, script, sentence
from tests.support.invoking import rentl

OLD_RUN = "out/run-019b0000-0000-7000-8000-000000000001"


def export(game, rows, name="old.jsonl"):
    """Each row is (id, source, translation)."""
    keys = ("line_id", "source_text", "text")
    game.put(name, "".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows))
    return game.folder / name


def imported(game, path, *arguments):
    return envelope(game, "import", path, *arguments)["data"]


def old_rows(count):
    return [(f"line_{n + 1}", sentence(n), f"“The key is on shelf {1000 + n}.”") for n in range(count)]


@pytest.mark.parametrize("translators", [1, 2])
def test_imported_lines_are_reviewed_but_never_translated_or_prepared_again(game, translators):
    if translators == 2:
        profile = (
            '[meta]\nname = "polisher"\nversion = "1.0.0"\nphase = "translate"\ndescription = "Polishes."\n'
            'output_schema = "TranslationResultList"\n[prompts.agent]\ncontent = "Polish."\n'
            '[prompts.user_template]\ncontent = "{{annotated_source_lines}}"\n'
        )
        game.put("agents/translate/polisher.toml", profile)
        (game.folder / "prompts").mkdir()
        team = {"translate": {"agents": ["direct_translator", "polisher"]}}
        game.configure(config={"agents": {"agents_dir": "agents", "prompts_dir": "prompts"}, "phases": team})
    game.write(script(20))
    game.endpoint.flag_rate = 0
    assert imported(game, export(game, old_rows(20)))["imported"] == 20
    game.run()
    assert {request.reply_name for request in game.endpoint.asked} == {"reviews"}
    assert game.exported() == {line_id: text for line_id, _, text in old_rows(20)}
    translator = next(agent for agent in game.plan().agents if agent.agent == "direct_translator")
    assert translator.held_back == {Reason.OUTDATED: 20}
    assert "imported" in said(game, "inspect", "--line", "line_1")
    game.run(redo="outdated")
    assert len(set(game.sent())) == 20


def test_each_row_that_is_left_has_its_reason_and_the_run_translates_just_those(game):
    game.configure(disabled=DRAFT_ONLY)
    texts = [
        "\u3000朝だ。 ",
        "移った行。",
        "変わった行。",
        "{b}強い{/b}",
        "はい。",
        "はい。",
        "そのまま。",
        "空。",
        "壊れた。",
    ]
    game.write([{"line_id": f"n{number}", "text": text} for number, text in enumerate(texts)])
    rows = [
        ("n0", "朝だ。", "Morning."),
        ("n0_old", "移った行。", "Moved."),
        ("n2", "前の行。", "Before."),
        ("n3", "{b}強い{/b}", "{b}Strong"),
        ("gone_1", "はい。", "Yes."),
        ("n6", "そのまま。", "そのまま。"),
        ("n7", "空。", " "),
        ("n8", "壊れた。", "Bro\0ken"),
        ("gone_2", "消えた。", "Gone."),
    ]
    result = imported(game, export(game, rows))
    assert {row["line_id"]: row["code"] for row in result["left_out"]} == {
        "n2": "source_changed",
        "n3": "broken_markup",
        "gone_1": "ambiguous",
        "n8": "bad_text",
        "gone_2": "not_in_script",
    }
    assert (result["imported"], result["untranslated"], result["to_do"]) == (2, 2, 7)
    assert "Left out: n2: The line's source has changed" in said(game, "import", game.folder / "old.jsonl")
    game.run()
    assert len(game.sent()) == 7
    assert (game.exported()["n0"], game.exported()["n1"]) == ("\u3000Morning. ", "Moved.")


def test_a_stored_translation_is_never_replaced_but_a_line_set_aside_is_filled(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write(script(10))
    game.endpoint.refuse_text = "1003"
    game.run()
    before = game.exported()
    result = imported(game, export(game, old_rows(10)))
    assert (result["imported"], result["already_translated"]) == (1, 9)
    assert not game.run().set_aside
    assert (game.exported(), game.sent()) == (before | {"line_4": old_rows(4)[3][2]}, [])


@pytest.mark.parametrize("table", ["jsonl", "csv", "xlsx", "txt"])
def test_a_lost_store_is_rebuilt_from_an_export(game, table):
    game.configure(disabled=DRAFT_ONLY, output_format=table)
    game.write([*script(5), {"line_id": "dots", "text": "……"}, {"line_id": "edge", "text": "  朝だ。"}])
    game.run()
    path = game.folder / "out" / "latest" / f"en.{table}"

    def content():  # A workbook's bytes hold the time when it was written.
        return read_translated(path.read_bytes(), path.name) if table == "xlsx" else path.read_bytes()

    before = content()
    shutil.rmtree(game.folder / ".rentl")
    assert imported(game, path)["to_do"] == 0
    assert game.run().status == "completed"
    assert (game.endpoint.requests, content()) == ([], before)


def test_a_file_that_does_not_fit_is_refused_and_changes_nothing(game):
    game.configure(languages=("en", "de"))
    game.write(script(3))
    game.put("en.txt", "One\nTwo\n")
    assert "has 2 lines and the script 3" in said(game, "import", game.folder / "en.txt", exit_code=11)
    assert "No row" in said(game, "import", export(game, [("x", "他。", "Other.")]), "-t", "en", exit_code=11)
    assert "-t" in said(game, "import", export(game, old_rows(3)), exit_code=11)
    assert "named for de" in said(game, "import", export(game, old_rows(3), "de.jsonl"), "-t", "en", exit_code=11)
    assert "nowhere.csv" in said(game, "import", game.folder / "nowhere.csv", "-t", "en", exit_code=11)
    with Store.open(game.project) as store:
        with holding(store):
            assert "still working" in said(game, "import", game.folder / "de.jsonl", exit_code=20)
        assert not store.lines.has_script()


def test_an_export_of_the_old_release_is_pointed_out_before_anything_is_paid(game):
    game.configure(languages=("en", "de"))
    game.write(script(5))
    english, german = (export(game, old_rows(5), f"{OLD_RUN}/{language}.jsonl") for language in ("en", "de"))
    refusal = rentl("run-pipeline", "--config", game.config_path)
    assert (refusal.exit_code, game.endpoint.requests) == (20, [])
    assert f'rentl import "{english}" -t en' in json.loads(refusal.stdout)["error"]["next_action"]
    imported(game, english)
    [warning] = envelope(game, "plan")["data"]["warnings"]
    assert (str(german) in warning, str(english) in warning) == (True, False)
    imported(game, german)
    assert envelope(game, "plan")["data"]["warnings"] == []
