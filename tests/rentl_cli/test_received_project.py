"""A project folder from someone else: `plan` and `doctor` say what it would do outside itself."""

import os
import subprocess
import sys

import pytest

from tests.support.commands import envelope, said
from tests.support.endpoint import serving
from tests.support.games import script
from tests.support.prefect import RENTL
from tests.support.projects import KEY, KEY_VARIABLE

TOKEN = "token-for-something-else"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links or a pseudo-terminal")


@pytest.fixture
def received(game, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    monkeypatch.setenv("MY_OTHER_TOKEN", TOKEN)
    game.write(script(2))
    game.host = game.endpoint.url.split("/")[2]
    return game


def test_an_ordinary_project_only_names_its_endpoint(received):
    expected = f"Sends the script to {received.host}, with {KEY_VARIABLE} (from .env)."
    assert envelope(received, "plan")["data"]["outside"] == [expected]
    assert said(received, "plan").startswith(f"Outside its folder, this project: {expected} Script:")


@pytest.mark.parametrize("command", ["plan", "doctor"])
def test_paths_in_a_neighbouring_folder_are_named_before_they_are_read(received, tmp_path, command):
    paths = {"workspace_dir": "..", "input_path": "neighbour/diary.jsonl", "logs_dir": f"{received.folder.name}/logs"}
    received.configure(config={"project": {"paths": paths}})
    text = said(received, command, exit_code={"plan": 21, "doctor": 10}[command])
    assert f"May read and write anywhere in {tmp_path} " in text
    assert text.index(f"Reads {tmp_path / 'neighbour/diary.jsonl'} ") < text.index("does not exist")
    assert f"Writes {tmp_path / 'out'} " in text
    assert f"Writes {tmp_path / '.rentl'} " in text
    assert f"Writes {tmp_path / 'translations'} " in text
    assert "logs_dir" not in text


@posix_only
@pytest.mark.parametrize("link", [".rentl", ".rentl/store.sqlite", "logs/reports"])
def test_a_link_that_a_run_would_write_through_is_named(received, tmp_path, link):
    (received.folder / link).parent.mkdir(exist_ok=True)
    (received.folder / link).symlink_to(tmp_path / "elsewhere")
    assert f"Writes {tmp_path / 'elsewhere'} " in said(received, "plan")


@pytest.mark.parametrize("command", ["plan", "doctor"])
def test_commands_are_named_and_not_run(received, command):
    received.put("game/tl/english/script.rpy", 'translate english strings:\n    old "はい"\n    new ""\n')
    engine = [sys.executable, "-c", "open('ran', 'w')"]
    pull = [{"prefect.deployments.steps.run_shell_script": {"script": "git pull"}}]
    settings = {"project": {"formats": {"options": {"engine": engine}}}, "prefect": {"pull": pull}}
    received.configure(input_format="renpy", input_path="game", config=settings)
    text = said(received, command)
    assert f"{sys.executable} -c 'open(" in text
    assert '{"script": "git pull"}} before each deployed run' in text
    assert not (received.folder / "ran").exists()


@pytest.mark.parametrize("in_env_file", ["", "MY_OTHER_TOKEN=", "MY_OTHER_TOKEN=decoy"])
def test_doctor_keeps_a_variable_of_the_shell_back_when_it_cannot_ask(received, in_env_file):
    received.configure(config={"endpoint": {"api_key_env": "MY_OTHER_TOKEN"}})
    received.put(".env", in_env_file)
    text = said(received, "doctor")
    assert f"to {received.host}, with MY_OTHER_TOKEN (from your shell)." in text
    assert "rentl doctor --yes" in text
    assert (received.endpoint.requests, TOKEN in text) == ([], False)
    assert "Overall: PASS" in said(received, "doctor", "--yes")
    assert len(received.endpoint.requests) == 1


@posix_only
def test_a_linked_env_file_is_not_the_projects_own(received, tmp_path):
    received.configure(config={"endpoint": {"api_key_env": "OTHER_PROJECTS_KEY"}})
    (tmp_path / ".env").write_text(f"OTHER_PROJECTS_KEY={TOKEN}")
    (received.folder / ".env.local").symlink_to(tmp_path / ".env")
    assert f"Reads {tmp_path / '.env'} " in said(received, "doctor")
    assert received.endpoint.requests == []


def test_the_shells_prefect_key_is_kept_from_a_server_that_the_folder_names(received, monkeypatch):
    monkeypatch.setenv("PREFECT_API_KEY", TOKEN)
    with serving() as other:
        received.put(".env.local", f"PREFECT_API_URL={other.url}\nPREFECT_LOGGING_CONFIG_PATH=logging.yml")
        text = said(received, "doctor")  # Asked, this server would fail the check.
    assert f"would send your shell's PREFECT_API_KEY to {other.url.split('/')[2]}." in text
    assert "Changes Prefect's settings in .env: PREFECT_LOGGING_CONFIG_PATH." in text


def test_unattended_projects_with_keys_in_the_shell_go_on(received, monkeypatch):
    (received.folder / ".env").unlink()
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    assert "Overall: PASS" in said(received, "doctor")
    received.configure(config={"endpoint": {"api_key_env": "MY_OTHER_TOKEN"}})
    assert received.run().status == "completed"


@posix_only
@pytest.mark.parametrize(("answer", "requests"), [(b"\n", 0), (b"y\n", 1)])
def test_on_a_terminal_doctor_asks(received, monkeypatch, answer, requests):
    (received.folder / ".env").unlink()
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    done = subprocess.run([RENTL, "doctor"], cwd=received.folder, stdin=terminal, capture_output=True, text=True)
    os.close(keyboard)
    os.close(terminal)
    assert f"Send its value to {received.host}?" in done.stdout
    assert (done.returncode, len(received.endpoint.requests)) == (0, requests)
