"""How commands speak: to people on a terminal, and to programs in an envelope."""

import sys
from collections.abc import Generator
from contextlib import contextmanager

import typer
from pydantic import BaseModel, SerializeAsAny
from rich.console import Console
from rich.text import Text

from rentl_core.errors import RentlError, StoreError
from rentl_schemas.errors import Envelope, ErrorInfo

_MOST_PROBLEMS_SHOWN = 50


def console(*, stderr: bool = False) -> Console:
    """Game text is full of brackets and colons, so nothing printed is read as markup or emoji."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def is_piped() -> bool:
    return not sys.stderr.isatty()


def print_envelope(data: BaseModel | None = None, error: ErrorInfo | None = None) -> None:
    typer.echo(Envelope[SerializeAsAny[BaseModel]](data=data, error=error).model_dump_json().encode())


def print_error(error: ErrorInfo) -> None:
    out = console(stderr=True)
    out.print(Text.assemble((f"Error ({error.code}): ", "bold red"), error.message), soft_wrap=True)
    for problem in error.problems[:_MOST_PROBLEMS_SHOWN]:
        out.print(f"  {problem}", soft_wrap=True)
    if len(error.problems) > _MOST_PROBLEMS_SHOWN:
        out.print(f"  and {len(error.problems) - _MOST_PROBLEMS_SHOWN:,} more")
    if error.next_action:
        out.print(Text.assemble(("Next: ", "bold"), error.next_action), soft_wrap=True)


@contextmanager
def reporting_errors(*, envelope: bool = False) -> Generator[None]:
    """Ends the command with the error's message and exit code instead of a traceback."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (RentlError, OSError) as raised:
        error = raised if isinstance(raised, RentlError) else _from_the_system(raised)
        if envelope:
            print_envelope(error=error.info)
        else:
            print_error(error.info)
        raise typer.Exit(error.info.exit_code) from None


def _from_the_system(error: OSError) -> RentlError:
    place = f"{error.filename}: " if error.filename else ""
    return StoreError(f"{place}{error.strerror or error}.", "Check the path, its permissions and the free space.")
