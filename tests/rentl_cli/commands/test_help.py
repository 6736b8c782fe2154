import os
import subprocess
import sys

import pytest

from tests.support.invoking import rentl


def test_help_shows_what_the_option_shows():
    assert rentl("help").stdout == rentl("--help").stdout
    assert rentl("help", "migrate").stdout == rentl("migrate", "--help").stdout
    assert rentl("help", "review", "export").stdout == rentl("review", "export", "--help").stdout


def test_an_unknown_command_gets_the_nearest_one():
    result = rentl("help", "migrat")
    assert (result.exit_code, "Did you mean 'migrate'" in result.stderr) == (11, True)


def complete(line):
    words = {"_RENTL_COMPLETE": "complete_bash", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    code = "from rentl_cli.main import build_app; build_app()(prog_name='rentl')"
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | words, text=True).split()


def test_the_shell_completes_commands_and_phases():
    assert complete("rentl mig") == ["migrate"]
    assert complete("rentl explain pre") == ["pretranslation"]


@pytest.mark.parametrize("command", [[], ["run-pipeline"], ["init"], ["review", "export"]])
def test_flags_are_shown_without_a_value(command):
    for arguments in ([*command, "--help"], ["help", *command]):
        shown = rentl(*arguments).stdout
        assert ("--help" in shown, "<bool>" in shown) == (True, False)


def test_export_says_where_a_game_is_exported():
    shown = " ".join(rentl("export", "--help").stdout.split())
    assert "not how a game is exported" in shown
    assert "run-pipeline" in shown
