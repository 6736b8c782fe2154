import re
import subprocess
import sys
from pathlib import Path

import httpx2
import jsonschema

from benchmarks.simulation.answers import Request, answer, as_text, spelled
from tests.support.models import strict


def request(reply_name, rows, **more):
    orders = {"translations": "Translate these into French (fr-CA).", "edits": "Correct these, in French (fr-CA)."}
    order = orders.get(reply_name, f'Reply with JSON on one line, like {{"{reply_name}":[]}}')
    user = "\n".join(["Background:", "- [葵] 前の行", "", "Rows:", *rows, "", order])
    return Request({"model": "any", "messages": [{"role": "user", "content": user}], **more})


def test_a_translation_shows_its_language_and_source_and_context_is_left_alone():
    asked = request("translations", ["7. [葵] <1>扉<2> 42"])
    door = spelled("扉")
    assert as_text(answer(asked, 0), asked) == f"7. fr-CA <1>{door}<2> 42"
    assert (len(door), door.isascii(), door.isalpha()) == (2, True, True)
    assert re.fullmatch("[а-я]{2}", spelled("扉", "ru"))


def test_the_editor_changes_exactly_the_lines_that_the_reviewer_flags():
    rows = [f"{number}. 行{number}\n   => ligne" for number in range(1000)]
    flagged = [review["id"] for review in answer(request("reviews", rows), 0.1)["reviews"]]
    edits = answer(request("edits", rows), 0.1)["edits"]
    assert [edit["id"] for edit in edits if edit["text"] == "ligne!"] == flagged
    assert len(edits) == 1000
    assert 70 < len(flagged) < 130


def test_a_summary_names_the_speakers_and_quotes_no_line():
    reply = answer(request("summary", ["1. [葵] 123456", "2. 雨", "3. [葵] またね"]), 0)
    assert reply["characters"] == ["葵"]
    assert "123456" not in reply["summary"]


def test_any_other_schema_gets_a_valid_answer():
    schema = strict(winner={"$ref": "#/$defs/side"}, notes={"type": "array", "items": strict(score={"type": "number"})})
    schema["$defs"] = {"side": {"enum": ["A", "B", "tie"]}}
    reply = answer(request("winner", [], tools=[{"function": {"name": "winner", "parameters": schema}}]), 0)
    assert jsonschema.Draft202012Validator(schema).is_valid(reply)


def test_the_command_serves_over_http():
    command = [sys.executable, "-m", "benchmarks.endpoint", "--key", "open-sesame"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as server:
        try:
            with httpx2.Client(base_url=server.stdout.readline().strip(), trust_env=False) as http:
                assert http.get("/models").json()["data"][0]["id"] == "simulated"
                assert http.post("/chat/completions", content="{").status_code == 400
                assert http.post("/chat/completions", json=request("terms", []).body).status_code == 401
        finally:
            server.terminate()
