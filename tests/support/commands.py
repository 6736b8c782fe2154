"""Commands on a `Game`, in this process or in one of their own."""

import json
import os
import subprocess
import sys

from tests.support.invoking import rentl


def said(game, *arguments, exit_code=0):
    """What the command printed, as one line with single spaces."""
    result = rentl(*arguments, "--config", game.config_path)
    assert result.exit_code == exit_code, result.output
    return " ".join(result.output.split())


def envelope(game, *arguments, exit_code=0):
    result = rentl(*arguments, "--json", "--config", game.config_path)
    assert result.exit_code == exit_code, result.output
    return json.loads(result.stdout)


def in_a_process(*arguments, before="", **variables):
    """`before` is Python that runs first. The output is bytes."""
    code = f"{before}\nfrom rentl_cli.main import main\nmain()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, timeout=120)


def logged(folder):
    """The lines of every log in a project."""
    files = sorted((folder / "logs").glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
