"""Errors, grouped by what the user does next. The CLI prints them without a traceback.

RentlError
├── ConfigError        exit 10: mend the config, a path or a key
├── InvalidInput       exit 11: mend an argument, or a value in the config or a team file
├── RunError           exit 20: the run cannot go on as asked
├── IngestError        exit 21: mend the script
├── ExportError        exit 22: mend the output's place or shape
├── StoreError         exit 23: mend the disk or the database
└── ModelError         exit 99: see `rentl_core.llm.errors`
"""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from rentl_schemas.errors import ErrorDetails, ErrorInfo
from rentl_schemas.lines import Problem


class RentlError(Exception):
    code = "runtime_error"
    exit_code = 99

    def __init__(
        self,
        message: str,
        next_action: str = "",
        *,
        code: str | None = None,
        details: ErrorDetails | None = None,
        problems: Sequence[Problem] = (),
    ) -> None:
        super().__init__(f"{message} {next_action}".strip())
        self.info = ErrorInfo(
            code=code or self.code,
            message=message,
            next_action=next_action,
            exit_code=self.exit_code,
            details=details,
            problems=list(problems),
        )

    @staticmethod
    def of(info: ErrorInfo) -> "RentlError":
        """The error again, after it has crossed to another process as data."""
        error = RentlError(info.message, info.next_action)
        error.info = info
        return error


class ConfigError(RentlError):
    code = "config_error"
    exit_code = 10


class InvalidInput(RentlError):
    code = "validation_error"
    exit_code = 11


class RunError(RentlError):
    code = "invalid_state"
    exit_code = 20


class IngestError(RentlError):
    code = "validation_error"
    exit_code = 21


class ExportError(RentlError):
    code = "io_error"
    exit_code = 22


class StoreError(RentlError):
    code = "io_error"
    exit_code = 23


class ModelError(RentlError):
    pass


def did_you_mean(given: str, known: Iterable[str]) -> str:
    """A sentence that suggests the nearest known word, or else lists the first few."""
    options = sorted(known)
    if nearest := get_close_matches(given, options, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {some_of(options, 12)}." if options else ""


def some_of(names: Sequence[str], most: int = 10) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
