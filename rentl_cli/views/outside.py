"""Saying what a project does outside its folder, and asking before a key of the shell is sent."""

import sys

import typer

from rentl_cli.output import console
from rentl_core.config.outside import Outside, Sent


def show_outside(outside: Outside) -> None:
    if outside.actions:
        out = console()
        out.print("Outside its folder, this project:", style="bold")
        for action in outside.actions:
            out.print(f"  {action}", soft_wrap=True)


def may_send(sent: Sent) -> bool:
    """With nobody to ask, as in CI, only a variable that is named for rentl is taken to be meant for it."""
    if not (sys.stdin and sys.stdin.isatty()):
        return sent.variable.startswith("RENTL_")
    console().print(f"{sent.variable} comes from your shell, not from the project's .env.", soft_wrap=True)
    console().print(f"Send its value to {sent.host}?", end="", soft_wrap=True)
    return typer.confirm("", default=False)
