"""How commands speak: to people on a terminal, and to programs in an envelope."""

import os
import re
import sys
import traceback
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from typing import Any

import typer
from pydantic import BaseModel, SerializeAsAny
from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from rentl_core.unexpected import as_rentl_error
from rentl_schemas.errors import Envelope, ErrorInfo

_MOST_PROBLEMS_SHOWN = 50
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _spelt_out(text: str) -> str:
    """Control characters in the spelling of JSON, so that an envelope still says the same."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _PlainConsole(Console):
    """Only Rich's own escape codes reach the terminal, never those in a script or an endpoint's reply."""

    def render_str(self, text: str, **options: Any) -> Text:
        # Before it is measured, so that columns stay aligned.
        return super().render_str(_spelt_out(text.replace("\r\n", "\n")), **options)

    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            is_safe = segment.control or not _CONTROL.search(segment.text)
            yield segment if is_safe else Segment(_spelt_out(segment.text), segment.style)


def console(*, stderr: bool = False) -> Console:
    """Game text is full of brackets and colons, so nothing printed is read as markup or emoji."""
    return _PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def is_piped() -> bool:
    return not sys.stderr.isatty()


def _print_json(line: str, *, stderr: bool = False) -> None:
    """Always UTF-8, whatever the console's code page."""
    typer.echo(_spelt_out(line).encode(), err=stderr)


def print_log_line(line: str) -> None:
    _print_json(line, stderr=True)


def print_envelope(data: BaseModel | None = None, error: ErrorInfo | None = None) -> None:
    _print_json(Envelope[SerializeAsAny[BaseModel]](data=data, error=error).model_dump_json())


def say(out: Console, label: str, text: str, style: str = "bold") -> None:
    """A line that holds a path or an address is not broken, so that it can be copied whole."""
    is_unbroken = not out.is_terminal or "/" in text or os.sep in text
    out.print(Text.assemble((f"{label}: ", style), text), soft_wrap=is_unbroken)


def print_error(error: ErrorInfo, out: Console | None = None) -> None:
    out = out or console(stderr=True)
    say(out, f"Error ({error.code})", error.message, "bold red")
    for problem in error.problems[:_MOST_PROBLEMS_SHOWN]:
        out.print(f"  {problem}", soft_wrap=True)
    if len(error.problems) > _MOST_PROBLEMS_SHOWN:
        out.print(f"  and {len(error.problems) - _MOST_PROBLEMS_SHOWN:,} more")
    if error.next_action:
        say(out, "Next", error.next_action)


def report_error(raised: Exception, *, envelope: bool = False) -> int:
    """Gives the exit code."""
    if os.environ.get("RENTL_DEBUG"):
        traceback.print_exception(raised)
    error = as_rentl_error(raised).info
    if envelope:
        print_envelope(error=error)
    else:
        print_error(error)
    return error.exit_code


@contextmanager
def reporting_errors(*, envelope: bool = False) -> Generator[None]:
    """Ends the command with the error's message and exit code instead of a traceback."""
    try:
        yield
    except (BrokenPipeError, typer.Exit, typer.Abort, typer.BadParameter):
        raise
    except Exception as raised:
        raise typer.Exit(report_error(raised, envelope=envelope)) from None
