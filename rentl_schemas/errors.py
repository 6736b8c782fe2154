"""Errors as data, and the envelope that commands print when they are piped."""

from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from rentl_schemas.base import Record
from rentl_schemas.lines import Problem
from rentl_schemas.primitives import Timestamp, now

Data = TypeVar("Data", bound=BaseModel)


class ErrorDetails(Record):
    field: str | None = None
    provided: str | None = None
    valid_options: list[str] | None = None


class ErrorInfo(Record):
    code: str
    message: str
    details: ErrorDetails | None = None
    exit_code: int
    next_action: str
    problems: list[Problem] = []

    def __str__(self) -> str:
        return f"{self.message} {self.next_action}"


class Meta(Record):
    timestamp: Timestamp = Field(default_factory=now)
    request_id: str | None = None


class Envelope(Record, Generic[Data]):
    data: Data | None = None
    error: ErrorInfo | None = None
    meta: Meta = Field(default_factory=Meta)
