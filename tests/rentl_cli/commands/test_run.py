import json
from pathlib import Path

import pytest

from benchmarks.simulation import replies
from rentl_core.inspection.outlook import embedded_model_needed
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from tests.support.commands import logged
from tests.support.games import DRAFT_ONLY, script
from tests.support.invoking import rentl
from tests.support.prefect import RENTL

RUN_ID = "019b0000-0000-7000-8000-000000000001"


@pytest.mark.parametrize(
    ("arguments", "exit_code", "cause"),
    [
        (["run-pipeline", "--run-id", "7"], 11, "UUID"),
        (["run-pipeline", "-t", "fr"], 11, "not a target language"),
        (["run-pipeline", "--redo-phase", "qa"], 11, "--redo"),
        (["run-pipeline", "--max-cost", "1"], 10, "price"),
        (["run-phase", "--phase", "context", "-t", "en"], 11, "all languages"),
        (["run-phase", "--phase", "qa"], 20, "disabled"),
        (["run-phase", "--phase", "translate", "--output-path", "a.jsonl"], 11, "export phase"),
        (["run-phase", "--phase", "ingest", "--input-path", "../a.jsonl"], 10, "outside the workspace"),
    ],
)
def test_a_bad_request_gets_an_envelope_before_anything_starts(game, arguments, exit_code, cause):
    game.configure(disabled=["qa"])
    result = rentl(*arguments, "--config", game.config_path)
    error = json.loads(result.stdout)["error"]
    assert (result.exit_code, error["exit_code"], cause in error["message"]) == (exit_code, exit_code, True)
    assert not (game.folder / ".rentl").exists()


def test_a_run_that_cannot_start_logs_why(game):
    (game.folder / ".env").unlink()
    assert rentl("run-pipeline", "--limit", 5, "--config", game.config_path).exit_code == 10
    started, failed = logged(game.folder)
    assert (started["data"]["args"]["limit"], failed["data"]["error_code"]) == (5, "config_error")


def test_a_setting_that_the_model_rejects_is_a_warning_of_the_run(game):
    game.configure(disabled=DRAFT_ONLY, config={"pipeline": {"default_model": {"temperature": 0.5}}})
    game.write(script(2))
    rejection = replies.error(400, "Unsupported value: 'temperature' does not support 0.5 with this model.")
    game.endpoint.rewrite = lambda _, request: rejection if "temperature" in request.body else None
    [warning] = game.run().warnings
    assert warning.startswith("simulated rejects temperature, so requests go without it.")


def test_the_embedded_model_is_fetched_only_for_a_run_that_will_translate(game):
    embedded = {"endpoint": {"kind": "embedded", "base_url": None, "api_key_env": None}}
    game.configure(source_language="en", languages=["fr"], disabled=DRAFT_ONLY, config=embedded)
    game.write(["Good morning.", "..."])
    assert embedded_model_needed(game.project, RunOptions()) == "simulated"
    assert embedded_model_needed(game.project, RunOptions(last_phase=Phase.INGEST)) is None
    game.write(["..."])
    assert embedded_model_needed(game.project, RunOptions()) is None


@pytest.mark.slow
def test_piped_a_run_prints_one_envelope_and_its_events_and_strict_fails_on_a_line_set_aside(game, prefect_server):
    game.configure(disabled=DRAFT_ONLY, config={"logging": {"sinks": [{"type": "console"}, {"type": "file"}]}})
    game.write(script(10))
    game.endpoint.refuse_text = "1003"
    done = prefect_server.command(RENTL, "run-pipeline", "--strict", "--run-id", RUN_ID, cwd=game.folder)
    [line] = done.stdout.splitlines()
    data, error = json.loads(line)["data"], json.loads(line)["error"]
    assert (done.returncode, error["code"]) == (20, "needs_attention")
    assert (data["run_id"], data["status"], data["set_aside"][0]["line_id"]) == (RUN_ID, "completed", "line_4")
    events = [json.loads(line)["event"] for line in done.stderr.splitlines()]
    assert events == ["run_started", *["phase_started", "phase_completed"] * 3, "run_completed"]
    log = [line["event"] for line in logged(game.folder) if line["run_id"] == RUN_ID]
    assert log[:2] + log[-2:] == ["command_started", "run_started", "run_completed", "command_failed"]

    arguments = ["run-phase", "--phase", "export", "--output-path", "english.jsonl"]
    done = prefect_server.command(RENTL, *arguments, cwd=game.folder)
    assert (done.returncode, json.loads(done.stdout)["data"]["phase_record"]["phase"]) == (0, "export")
    assert len((game.folder / "english.jsonl").read_bytes().splitlines()) == 10
    flow_run = json.loads(Path(json.loads(done.stdout)["data"]["report_file"]["path"]).read_bytes())["flow_run_id"]
    assert prefect_server.flow_run(flow_run)["parameters"]["output_path"] == "english.jsonl"
