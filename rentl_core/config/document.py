"""A config file as it is on disk, before anything in it is believed."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from rentl_core.config.faults import Fault
from rentl_core.config.positions import key_lines
from rentl_core.errors import ConfigError, RentlError, some_of
from rentl_core.files.decoding import Decoded, decode
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.redaction import REDACTED, Redactor
from rentl_schemas.config.rules import KeyPath
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.lines import Problem

_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_MAY_BE_A_KEY = re.compile(r"[\w-]*(?=[A-Za-z]*\d)[A-Za-z0-9]{20}[\w-]*", re.ASCII)
_LONGEST_MESSAGE = 600


@dataclass(frozen=True)
class Document:
    path: Path
    decoded: Decoded = field(repr=False)
    data: dict[str, Any] = field(repr=False)

    def at(self, *path: str | int) -> object:
        """The value at that place, or None, whatever shape the file has."""
        value: object = self.data
        for step in path:
            if isinstance(value, dict):
                value = cast("dict[object, object]", value).get(step)
            elif isinstance(value, list) and isinstance(step, int):
                value = next(iter(cast("list[object]", value)[step:]), None)
            else:
                return None
        return value

    def problems(self, faults: Sequence[Fault], code: str) -> list[Problem]:
        lines = key_lines(self.decoded.text)
        problems: list[Problem] = []
        for path, cause in faults:
            row = next((lines[path[:depth]] for depth in range(len(path), 0, -1) if path[:depth] in lines), None)
            message = _without_keys(f"{dotted(path)}: {cause}" if path else cause)
            ending = "" if message.endswith((".", "?")) else "."
            problems.append(Problem(file=self.path.name, row=row, message=message + ending, code=code))
        return sorted(problems, key=lambda problem: problem.row or 0)

    def refusal(self, faults: Sequence[Fault], kind: type[RentlError]) -> RentlError:
        keys = list(dict.fromkeys(_without_keys(dotted(fault.path)) for fault in faults if fault.path))
        count = "a problem" if len(faults) == 1 else f"{len(faults)} problems"
        return kind(
            f"{self.path.name} has {count}{f' at {some_of(keys, 3)}' if keys else ''}.",
            f"Mend {self.path} and run the command again.",
            details=ErrorDetails(field=keys[0]) if keys else None,
            problems=self.problems(faults, kind.code),
        )


def dotted(path: KeyPath) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def read_document(path: Path, unreadable: type[RentlError] = ConfigError) -> Document:
    """`unreadable` is raised for a missing file or bad TOML, since commands differ in their exit code for that."""
    path = path.parent.resolve() / path.name
    if path.is_dir():
        path = path.resolve() / "rentl.toml"
    if not path.is_file():
        raise unreadable(
            f"There is no config file at {path}.",
            "Run `rentl init` to start a project here, or name your project's file with --config.",
        )
    try:
        return parse_document(path, read_bytes(path), unreadable)
    except BadFile as error:
        raise unreadable(error.info.message, f"Save {path} as UTF-8 text, where you may read it.") from error


def parse_document(path: Path, content: bytes, unreadable: type[RentlError] = ConfigError) -> Document:
    # A config in a Windows code page has few words to recognise it by, but they are mostly the game's.
    language = re.search(rb"""source_language *= *["']([A-Za-z-]+)""", content)
    decoded = decode(content, path.name, language=language[1].decode() if language else None)
    try:
        return Document(path, decoded, tomllib.loads(decoded.text))
    except (ValueError, RecursionError) as error:
        problem = _syntax_problem(path.name, decoded.text, error, unreadable.code)
        raise unreadable(
            f"{path.name} is not valid TOML.", f"Mend {path} and run the command again.", problems=[problem]
        ) from None


def _syntax_problem(name: str, text: str, error: Exception, code: str) -> Problem:
    if isinstance(error, RecursionError):
        return Problem(file=name, message="Its lists or tables are nested too deeply.", code=code)
    lines = text.rstrip().split("\n")
    place = _PLACE.search(str(error))
    row = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
    cause = _PLACE.sub("", str(error))
    message = f"{_without_keys(cause)}. {_syntax_hint(cause, lines[row - 1])}".strip()
    return Problem(file=name, row=row, message=message, code=code)


def _syntax_hint(cause: str, line: str) -> str:
    if re.search("[“”‘’„＂]", line):
        return 'Use straight quotes ("), not curly ones.'
    if re.search("[\u3000\u00a0＝，]", line):
        return "The line has a full-width or no-break character; type its spaces and signs in ASCII."
    if re.search(r'"[^"]*\\', line):
        return "A backslash in double quotes starts an escape: write paths with /, or in single quotes."
    if "twice" in cause or "overwrite" in cause:
        return "This key or table is already given further up."
    if cause == "Invalid value":
        return "Text needs quotes, and true and false are lower-case."
    return ""


def _without_keys(message: str) -> str:
    return _MAY_BE_A_KEY.sub(REDACTED, Redactor()(message)[:_LONGEST_MESSAGE])
