"""Identifiers, languages and times."""

import os
import time
import uuid
from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, StringConstraints

ROUTE_ID_PATTERN = r"^[a-z]+_[0-9]+$"


def _known_language(code: str) -> str:
    import langcodes  # Slow to import, and most commands never get here twice.

    if "_" in code or not langcodes.tag_is_valid(code):
        raise ValueError(f"{code!r} is not a BCP 47 language code; write one like 'ja', 'pt-BR' or 'zh-Hans'")
    return code


def _iso_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


Text = Annotated[str, StringConstraints(min_length=1)]
Language = Annotated[str, AfterValidator(_known_language)]
RouteId = Annotated[str, StringConstraints(pattern=ROUTE_ID_PATTERN)]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=64)]
Timestamp = Annotated[datetime, PlainSerializer(_iso_utc, return_type=str, when_used="json")]


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    """A UUID of version 7, which sorts by time."""
    milliseconds, nanoseconds = divmod(time.time_ns(), 1_000_000)
    fraction = nanoseconds * 4096 // 1_000_000
    tail = int.from_bytes(os.urandom(8)) >> 2
    return str(uuid.UUID(int=milliseconds << 80 | 7 << 76 | fraction << 64 | 2 << 62 | tail))
