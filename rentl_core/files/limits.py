"""Limits far above any real game. Past them a file is refused before it can use up memory or time."""

import re
import stat
from collections.abc import Iterator
from pathlib import Path

from rentl_core.files.errors import BadFile
from rentl_schemas.lines import Problem

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 256 * MEGABYTE
MAX_UNPACKED_BYTES = 512 * MEGABYTE
MAX_LINE_CHARACTERS = 100_000
"""For one unit of text, not for a file's physical line: RPG Maker writes a whole map on one."""
MAX_NESTING = 100
MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_CELLS = 30_000_000
MAX_CELL_CHARACTERS = 32_767

_JSON_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(str(path), "This is not a file.", "Give the path of a file.", code="io_error")
        if status.st_size > MAX_FILE_BYTES:
            message = f"The file is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB."
            raise BadFile(str(path), message, "Check that it is the right file, or split it.", code="validation_error")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise BadFile(str(path), "There is no such file.", "Check the path.", code="io_error") from error
    except OSError as error:
        mend = "Check its permissions, and close any program that has it open."
        raise BadFile(str(path), f"It cannot be read: {error.strerror or error}.", mend, code="io_error") from error


def read_in_parts(path: Path) -> Iterator[bytes]:
    """For rentl's own files, which may be of any size."""
    with path.open("rb") as file:
        while part := file.read(MEGABYTE):
            yield part


def length_problem(text: str, name: str, row: int | None = None) -> Problem | None:
    if len(text) <= MAX_LINE_CHARACTERS:
        return None
    message = f"The text has {len(text):,} characters; the limit is {MAX_LINE_CHARACTERS:,}. Split it into lines."
    return Problem(file=name, row=row, message=message)


def refuse_deep_json(text: str, name: str, first_row: int = 1) -> None:
    """Call before parsing: parsers and validators recurse, and would overflow the stack."""
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return
    depth = 0
    for token in _JSON_STRING_OR_BRACKET.finditer(text):
        character = text[token.start()]
        depth += (character in "[{") - (character in "]}")
        if depth > MAX_NESTING:
            row = first_row + text.count("\n", 0, token.start())
            raise BadFile(name, f"The JSON is nested more than {MAX_NESTING} levels deep.", "Flatten it.", row)
