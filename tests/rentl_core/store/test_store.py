"""What goes into the store comes out the same, on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from rentl_core.errors import StoreError
from rentl_core.store.rows import KnownLine, Result
from rentl_core.store.store import Store
from rentl_schemas.lines import Line
from rentl_schemas.phases import Phase, Step
from rentl_schemas.primitives import now
from rentl_schemas.reports import RunReport
from rentl_schemas.usage import Attempt, Usage
from tests.support.games import script

AWKWARD = [
    "",
    " \u3000edges\t\r\n",
    "か\u3099 が ｶﾞ",
    "👩‍👩‍👧\ufeff\uffff",
    "'); DROP TABLE lines; -- %s :key \\n",
    "007",
]
TRANSLATE = Step(Phase.TRANSLATE, "en")


def result(key, text="text", run_id="first"):
    return Result(key, -(2**63), 2**63 - 1, 0, "done", text, None, run_id)


def attempt(request_id, error=None, **usage):
    status = "failed" if error else "ok"
    spent = Usage(request_count=1, **usage)
    return Attempt(request_id=request_id, endpoint="e", model="m", status=status, usage=spent, seconds=1, error=error)


def report(run_id, minute, status="completed", **fields):
    started_at = now().replace(microsecond=0) + timedelta(minutes=minute)
    return RunReport(run_id=run_id, project_name="test", status=status, started_at=started_at, steps=[], **fields)


def test_looking_for_a_store_makes_none(stored_game):
    project = stored_game.project
    with pytest.raises(StoreError, match="no store yet"):
        Store.open(project, create=False)
    assert not Store.exists(project)
    Store.open(project).close()
    assert Store.exists(project)


def test_text_is_exact(store):
    lines = [(n, Line(line_id=text, text=text, speaker=text)) for n, text in enumerate(AWKWARD)]
    store.lines.save(lines, "first")
    made = [result(n, text) for n, text in enumerate(AWKWARD)]
    store.results.add("translate", "en", "agent", made)
    for text in AWKWARD:
        store.notes.put(text, text)

    assert store.lines.current() == lines
    assert store.lines.known() == {n: KnownLine(n, text, None, text, text) for n, text in enumerate(AWKWARD)}
    assert list(store.results.of_kind("translate", "en")) == made
    assert [store.notes.get(text) for text in AWKWARD] == AWKWARD


def test_a_patch_retires_lines_and_keeps_what_they_said(store):
    assert (store.lines.has_script(), store.lines.order()) == (False, [])
    store.lines.save([(key, Line(line_id=text, text=text)) for key, text in enumerate("abc", 1)], "first")
    patched = [(3, Line(line_id="moved", text="c")), (1, Line(line_id="a", text="changed"))]
    store.lines.save(patched, "second")

    assert (store.lines.has_script(), store.lines.order(), store.lines.current()) == (True, [3, 1], patched)
    assert {key: line.text for key, line in store.lines.known().items()} == {1: "changed", 2: "b", 3: "c"}
    assert store.lines.versions() == [KnownLine(1, "a", None, None, "a")]


def test_notes_are_replaced_and_forgotten_by_their_exact_prefix(store):
    for key in ("run_a/1", "run_a/2", "run-a/1", "RUN_A/1"):
        store.notes.put(key, "old")
    store.notes.put("run-a/1", "new")
    store.notes.delete_under("run_a/")
    assert [store.notes.get(key) for key in ("run_a/1", "run_a/2", "run-a/1", "RUN_A/1")] == [None, None, "new", "old"]
    assert (store.notes.has("run-a/1"), store.notes.has("run_a/1")) == (True, False)


def test_results_come_by_kind_and_language_oldest_first(store):
    assert store.results.last_row() == 0
    store.results.add("translate", "en", "agent", [result(2), result(1)])
    later = result(2, "again", "second")
    for kind, language in [("translate", "de"), ("qa/critic", "en"), ("translate", "en")]:
        store.results.add(kind, language, "agent", [later])

    assert list(store.results.of_kind("translate", "en")) == [result(2), result(1), later]


def test_results_can_be_read_for_some_lines_or_since_some_row(store):
    made = [result(key, text) for key, text in ((1, None), (2, None), (3, "text"), (-4, None))]
    store.results.add("translate", "en", "agent", made[:2])
    before = store.results.last_row()
    store.results.add("translate", "en", "agent", made[2:])

    assert store.results.by_kind("en", []) == {}
    assert store.results.by_kind("en", [-4, 2, *range(10, 40_000)]) == {"translate": [made[3], made[1]]}
    assert list(store.results.of_kind("translate", "en", with_text=True)) == [each for each in made if each.text]
    assert (store.results.keys_since(before, "en"), store.results.keys_since(0, "de")) == ({3, -4}, set())


def test_a_line_is_saved_with_its_donors_results_in_their_order(store):
    made = [result(1, "first"), result(2), result(1, "second")]
    store.results.add("translate", "en", "agent", made, "paid")
    store.lines.save([(7, Line(line_id="heir", text="a"))], "second", donors={7: 1})
    inherited = list(store.results.of_kind("translate", "en"))[len(made) :]
    assert inherited == [result(7, "first"), result(7, "second")]


def test_a_lines_history_has_its_share_of_each_request(store):
    store.requests.add("first", TRANSLATE, "agent", 4, attempt("a", total_tokens=10, cost_usd=0.5))
    store.results.add("translate", "en", "agent", [result(1), result(2)], "a")
    store.results.add("edit/repairs", "en", "repairs", [result(1, "mended")])
    assert [(each.text, each.model, each.tokens, each.cost_usd) for each in store.results.history(1)] == [
        ("text", "m", 2.5, 0.125),
        ("mended", None, None, None),
    ]


def test_spending_and_failures_are_summed_for_a_run(store):
    attempts = [
        attempt("a", total_tokens=2**31, cost_usd=0.25),
        attempt("b", total_tokens=1, unknown_cost_requests=1),
        attempt("c", "busy"),
        attempt("d", "x").model_copy(update={"error": "nul\0 half\ud800"}),
        attempt("e", "busy"),
    ]
    for each in attempts:
        store.requests.add("first", TRANSLATE, "agent", 1, each)
    store.requests.add("second", TRANSLATE, "agent", 1, attempt("f", "other"))

    assert [(group.failed, group.usage) for group in store.requests.spending("first")] == [
        (False, Usage(total_tokens=2**31 + 1, cost_usd=0.25, request_count=2, unknown_cost_requests=1)),
        (True, Usage(request_count=3)),
    ]
    assert [(each.error, each.count) for each in store.requests.failures("first")] == [("busy", 2), ("nul half?", 1)]


def test_runs_are_listed_newest_first_and_saved_over(store):
    old, new = report("old", 0, flow_run_id="flow"), report("new", 1, "running")
    for each in (new, report("old", 0, "running"), old):
        store.save_run(each)

    assert (store.runs(), store.runs(1), store.runs(status="completed")) == ([new, old], [new], [old])
    assert (store.run("old"), store.run("other")) == (old, None)
    assert (store.run_ids(), store.run_ids(flow_run_id="flow")) == (["new", "old"], ["old"])


def test_writers_side_by_side_lose_nothing_even_while_the_store_is_made(stored_game):
    project = stored_game.project

    def write(first):
        with Store.open(project) as store:
            for key in range(first, first + 10):
                store.results.add("translate", "en", "agent", [result(key)])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(write, range(0, 40, 10)))
    with Store.open(project) as store:
        assert sorted(each.key for each in store.results.of_kind("translate", "en")) == list(range(40))


def test_a_whole_run_pays_once_and_then_only_for_a_changed_line(stored_game):
    game, lines = stored_game, script(30)
    game.endpoint.flag_rate = 0.3
    game.write(lines)
    assert (game.run().status, len(game.sent())) == ("completed", 30)
    assert game.report.token_usage.request_count == len(game.endpoint.requests)
    first = game.exported()

    game.run()
    assert (game.endpoint.requests, game.exported()) == ([], first)

    lines[4]["text"] = "「今夜は海が静かだね。」"
    game.write(lines)
    game.run()
    assert game.sent() == [lines[4]["text"]]


def test_a_retired_line_keeps_its_place_and_results_are_found_by_line(store):
    lines = {key: Line(line_id=f"{key}", text="a", existing={"en": "b"} if key == 3 else None) for key in (1, 2, 3, 4)}
    for order in ((3, 1, 2), (4, 3, 2)):
        store.lines.save([(key, lines[key]) for key in order], "run")
    assert (store.lines.whole_order(), store.lines.with_translations()) == ([4, 3, 1, 2], [(3, lines[3])])

    store.results.add("translate", "en", "agent", [result(2), result(-5), result(1), result(2, "again")])
    store.results.add("qa/free", "en", "agent", [result(2)])
    found = store.results.of_lines("en", [2, 3], but=["qa/free"])
    assert {key: [each.result.text for each in own] for key, own in found.items()} == {2: ["text", "again"]}
    assert [each.result for each in store.results.beside_script("en")] == [result(-5)]
    assert (store.results.keys_by_input("translate", "en"), store.results.summaries()) == (
        {-(2**63): [-5, 1, 2, 2]},
        [],
    )
