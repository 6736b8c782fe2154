"""Runs a `rentl` command in this process."""

from typer.testing import CliRunner

from rentl_cli.main import build_app


def rentl(*arguments, answers=None):
    """`answers` are piped in, one a line. A traceback fails the test."""
    piped = "".join(f"{answer}\n" for answer in answers or ())
    return CliRunner().invoke(build_app(), list(map(str, arguments)), input=piped, catch_exceptions=False)
