import json

import pytest

from rentl_cli.options import Panel
from rentl_cli.output import console
from rentl_cli.views.live import LiveProgress
from rentl_schemas.events import LogLine, ProgressEvent
from tests.support.commands import envelope, in_a_process, logged, said
from tests.support.games import DRAFT_ONLY, script
from tests.support.invoking import rentl
from tests.support.projects import KEY

ESCAPES = "赤\x1b[31m\x1b]0;title\x07\x9b2J\r白"


def test_control_characters_in_a_script_never_reach_the_terminal(game):
    game.configure(disabled=DRAFT_ONLY)
    game.write([{"line_id": "a", "speaker": ESCAPES, "text": ESCAPES}, {"line_id": ESCAPES, "text": "1003番"}])
    game.endpoint.refuse_text = "1003"
    game.run()
    for arguments in (["status"], ["inspect"], ["inspect", "--line", "a"], ["inspect", "--line", "a", "--json"]):
        output = rentl(*arguments, "--config", game.config_path).output
        assert "\\u001b[31m" in output
        assert set("\x1b\x07\x9b\r").isdisjoint(output)
    assert envelope(game, "inspect", "--line", "a")["data"]["line"]["text"] == ESCAPES


def test_the_live_table_says_what_a_run_does_after_its_last_phase(game, capsys):
    game.configure(disabled=DRAFT_ONLY, config={"store": {"translations": "[team]"}})
    game.write(script(3))
    report, live = game.run(), LiveProgress()
    live.progressed(ProgressEvent(run_id=report.run_id, event="phase_completed"), report)
    for row in (game.folder / f"logs/{report.run_id}.jsonl").read_bytes().splitlines():
        live.logged(LogLine.model_validate_json(row))
    console().print(live._view())
    assert capsys.readouterr().out.rstrip().endswith("Bringing [team]/ up to date.")


def test_a_western_code_page_survives_japanese(game):
    game.write([{"line_id": "a", "text": "赤"}])

    def inspect(*arguments):
        return in_a_process("inspect", "--config", game.config_path, "--line", *arguments, PYTHONIOENCODING="cp1252")

    assert b"\\u8d64" in inspect("a").stdout
    assert b"no line '\\u8d64'" in inspect("赤").stderr
    assert json.loads(inspect("a", "--json").stdout)["data"]["line"]["text"] == "赤"


def test_commands_that_only_look_import_neither_prefect_nor_openai(game):
    game.write(script(10))
    game.run()
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    for arguments in (["--help"], ["status"], ["runs"], ["plan"], ["inspect"], ["inspect", "--line", "line_1"]):
        config = [] if arguments == ["--help"] else ["--config", game.config_path]
        done = in_a_process(*arguments, *config, before=report)
        modules = set(done.stderr.decode().split())
        assert (done.returncode, modules & {"prefect", "openai"}) == (0, set())
        assert ("pydantic" in modules) == (arguments != ["--help"])
        assert ("rentl_core.state.window" in modules) == (arguments[0] == "plan" or "--line" in arguments)


def test_a_fault_of_rentls_own_ends_with_a_next_step_and_no_key(game, monkeypatch):
    def fail(*_):
        raise KeyError(KEY)

    monkeypatch.setattr("rentl_core.inspection.runs.list_runs", fail)
    monkeypatch.delenv("RENTL_DEBUG", raising=False)
    error = envelope(game, "runs", exit_code=99)["error"]
    assert (error["code"], "RENTL_DEBUG" in error["next_action"]) == ("runtime_error", True)
    text = said(game, "runs", exit_code=99)
    assert ("KeyError" in text, KEY in text, "Traceback" in text) == (True, False, False)
    monkeypatch.setenv("RENTL_DEBUG", "1")
    assert "Traceback" in said(game, "runs", exit_code=99)


def test_help_lists_its_groups_in_the_order_of_use():
    text = rentl("--help").stdout
    places = [text.index(f"─ {panel} ─") for panel in Panel]
    assert places == sorted(places)


@pytest.mark.parametrize("sinks", [["file"], ["console"], ["console", "file"], ["noop"]])
def test_a_command_logs_its_start_and_end_to_the_configured_sinks(game, sinks):
    game.configure(config={"logging": {"sinks": [{"type": sink} for sink in sinks]}})
    game.put("en.jsonl", '{"line_id": "a", "text": "Hello"}\n')
    game.endpoint.key = "another"
    export = ["export", "-i", game.folder / "en.jsonl", "-o", game.folder / "en.csv", "-f", "csv"]
    commands = (export, [*export, "--expected-line-count", 2], ["validate-connection"])
    printed = "".join(rentl(*command, "--config", game.config_path).stderr for command in commands)
    expected = [
        ("command_started", "export", None),
        ("command_completed", "export", None),
        ("command_started", "export", None),
        ("command_failed", "export", "validation_error"),
        ("command_started", "validate-connection", None),
    ]
    for sink, lines in (
        ("console", [json.loads(line) for line in printed.splitlines()]),
        ("file", logged(game.folder)),
    ):
        found = [(line["event"], line["data"]["command"], line["data"].get("error_code")) for line in lines]
        assert found[:-1] == (expected if sink in sinks else [])
        assert all(line["event"] == "command_failed" for line in lines[-1:])
