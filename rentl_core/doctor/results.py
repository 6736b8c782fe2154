"""What `rentl doctor` finds."""

from collections.abc import Callable
from enum import StrEnum
from typing import Self

from rentl_core.errors import ConfigError, RentlError
from rentl_schemas.base import Record

_ONLY_CONNECTIVITY_FAILED = 30


class Status(StrEnum):
    PASS = "PASS"
    WARN = "WARN"
    FAIL = "FAIL"


class Result(Record):
    status: Status
    message: str
    fix: str = ""
    details: list[str] = []
    is_connectivity: bool = False

    @classmethod
    def passed(cls, message: str) -> Self:
        return cls(status=Status.PASS, message=message)

    @classmethod
    def warning(cls, message: str, fix: str = "") -> Self:
        return cls(status=Status.WARN, message=message, fix=fix)

    @classmethod
    def failure(cls, message: str, fix: str, *, is_connectivity: bool = False) -> Self:
        return cls(status=Status.FAIL, message=message, fix=fix, is_connectivity=is_connectivity)

    @classmethod
    def of(cls, error: RentlError) -> Self:
        info = error.info
        return cls(
            status=Status.FAIL, message=info.message, fix=info.next_action, details=list(map(str, info.problems))
        )

    def redacted(self, redact: Callable[[str], str]) -> Self:
        texts = {"message": redact(self.message), "fix": redact(self.fix), "details": list(map(redact, self.details))}
        return self.model_copy(update=texts)


def overall(results: list[Result]) -> Status:
    return max((result.status for result in results), key=list(Status).index)


def exit_code(results: list[Result]) -> int:
    failures = [result for result in results if result.status is Status.FAIL]
    if not failures:
        return 0
    return _ONLY_CONNECTIVITY_FAILED if all(result.is_connectivity for result in failures) else ConfigError.exit_code
