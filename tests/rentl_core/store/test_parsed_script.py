"""A table that has not changed is not parsed again, and whatever could change its lines has it parsed."""

import asyncio
import os

import pytest

from rentl_core import script as script_module
from rentl_core.script import read_script
from rentl_core.sequences import PAGE
from rentl_core.store.store import Store
from tests.support.games import DRAFT_ONLY, script, sentence
from tests.support.invoking import rentl

TABLE = "id,scene,text,other,de\na,s1,灯台の鍵だ。,別の文,Der Schlüssel.\nb,s2,[key]@@名@@,もう一つ,\n"


@pytest.fixture
def parses(monkeypatch):
    """The scripts that have been parsed."""
    parsed, parse = [], script_module._parse

    def noting(*arguments):
        parsed.append(parse(*arguments))
        return parsed[-1]

    monkeypatch.setattr(script_module, "_parse", noting)
    return parsed


def facts(script):
    columns = (script.unit_of, script.place_of, script.fingerprints, script.text_fingerprints, script.line_traits)
    return list(script.lines), list(script.plain), *columns, script.skipped, script.attention, script.warnings


def read(game, *, through_store):
    with Store.open(game.project) as store:
        return facts(asyncio.run(read_script(game.project, store if through_store else None)).script)


def configure(game, languages=("en",), source_language="ja", **project):
    settings = {"input_path": "tables", "input_format": "csv", "disabled": DRAFT_ONLY}
    game.configure(**settings, languages=languages, source_language=source_language, config={"project": project})


def test_the_stored_script_is_the_parsed_one(stored_game, parses):
    metadata = {"voice": None, "take": [1.0, 2**70, {"ÿ": "\n"}]}
    lines = [
        *script(PAGE + 1),
        {"line_id": "odd", "text": " {b}朝{/b}\t[key]\u2028", "metadata": metadata, "route_id": "葵 route"},
        {"line_id": "theirs", "text": "夜", "en": "Night", "note": "A sign.", "max_length": 9},
        *({"line_id": f"back{number}", "kind": "interface", "text": "戻る"} for number in range(2)),
    ]
    stored_game.write(lines)
    stored_game.run()
    parses.clear()

    stored = read(stored_game, through_store=True)

    assert parses == []
    assert stored == read(stored_game, through_store=False)
    assert (len(stored[0]), len(stored[1]), stored[0][PAGE + 1].metadata) == (len(lines), len(lines) - 1, metadata)


def test_a_night_without_a_change_parses_nothing_and_says_and_exports_the_same(game, parses):
    configure(game)
    game.put("tables/a.csv", "")
    (game.folder / "tables/a.csv").write_bytes(TABLE.replace("ü", "u").encode("cp932"))
    first, export = game.run(), (game.folder / "out/latest/en.csv").read_bytes()
    parses.clear()

    game.plan()
    second = game.run()

    assert (parses, second.script.any, second.script.total) == ([], False, 2)
    assert (game.folder / f"out/run-{second.run_id}/en.csv").read_bytes() == export
    assert "cp932" in " ".join(second.warnings)
    assert [each.replace(second.run_id, first.run_id) for each in second.warnings] == first.warnings


def same_size_and_time(game):
    path = game.folder / "tables/a.csv"
    before = path.stat()
    game.put("tables/a.csv", TABLE.replace("鍵", "窓"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "text": same_size_and_time,
    "new file": lambda game: game.put("tables/b.csv", "text\n朝だ。\n"),
    "file's name": lambda game: (game.folder / "tables/a.csv").rename(game.folder / "tables/c.csv"),
    "encoding": lambda game: configure(game, formats={"output_encoding": "cp932"}),
    "columns": lambda game: configure(game, formats={"columns": {"text": "other"}}),
    "markup patterns": lambda game: configure(game, formats={"markup_patterns": ["@@[^@]+@@"]}),
    "options": lambda game: configure(game, formats={"options": {"bracketed_words": "tags"}}),
    "target languages": lambda game: configure(game, languages=("en", "de")),
    "routes": lambda game: configure(game, routes=[{"name": "aoi", "scenes": ["s1"]}]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_is_hidden_by_the_stored_script(game, change):
    configure(game)
    game.put("tables/a.csv", TABLE)
    game.run()
    before = read(game, through_store=True)
    CHANGES[change](game)
    assert read(game, through_store=True) == read(game, through_store=False) != before


def test_another_release_or_a_rebuild_parses_again(game, parses, monkeypatch):
    game.write(script(3))
    game.run()
    assert rentl("store", "rebuild", "--config", game.config_path).exit_code == 0
    game.run()
    monkeypatch.setattr(script_module, "version", lambda _: "99.0")
    game.run()
    game.run()
    assert (len(parses), game.endpoint.requests) == (3, [])


def test_an_earlier_script_that_returns_is_matched_with_the_last_one(game):
    lines = script(12)
    game.write(lines)
    game.run()
    before = game.exported()
    game.configure(input_path="script.json", input_format="name_message", output_format="jsonl")
    game.put("script.json", f'[{{"message": "{sentence(500)}"}}]')
    game.run(accept_shrink=True)
    game.configure()

    assert game.run().script.any
    assert (game.exported(), game.sent()) == (before, [])
