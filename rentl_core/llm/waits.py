"""How long to wait: for a reply, and before trying again."""

import random
import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from rentl_core.llm.dialects import Dialect
from rentl_core.llm.loose import amount
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from rentl_schemas.config.pipeline import RetryConfig

LONGEST_WAIT_SECONDS = 300
"""An endpoint that asks for more counts as unavailable."""

FLEX_SECONDS = 900
FLEX_RETRY = RetryConfig(backoff_s=5.0, max_backoff_s=120.0)
# On a processor, loading a model and reading a prompt can take minutes.
_LOCAL_SILENCE_SECONDS = 600

_UNIT_SECONDS = {"ms": 0.001, "mil": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "hou": 3600}
_SPAN = r"(\d{1,9}(?:\.\d+)?) ?(milliseconds?|seconds?|minutes?|hours?|ms|s|m|h)(?![a-z])"
_WAIT_IN_BODY = re.compile(rf'(?:retryDelay\\?": ?\\?"|(?:try again|retry) (?:in|after) )((?:{_SPAN} ?)+)', re.I)
_A_TIME_NOT_A_SPAN = 1e9


def silence_seconds(endpoint: EndpointConfig, settings: ModelConfig, dialect: Dialect) -> float:
    if "timeout_s" in endpoint.model_fields_set:
        return endpoint.timeout_s
    if settings.service_tier == "flex":
        return FLEX_SECONDS
    return _LOCAL_SILENCE_SECONDS if dialect.is_local else endpoint.timeout_s


def backoff(retry: RetryConfig, failures: int, asked_seconds: float | None) -> float:
    """Jittered, so that requests that failed together do not return together. Never less than was asked."""
    own = min(retry.max_backoff_s, retry.backoff_s * 2 ** min(failures - 1, 30)) * random.uniform(0.5, 1)
    return max(own, (asked_seconds or 0) * random.uniform(1, 1.1))


def asked_wait(headers: Mapping[str, str], body: str, *, rate_limited: bool) -> float | None:
    """The seconds that the endpoint asks for, wherever it says so. Header names are in lower case."""
    if (milliseconds := amount(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    if (seconds := _seconds(headers.get("retry-after", ""), headers)) is not None:
        return seconds
    if found := _WAIT_IN_BODY.search(body):
        return _span(found[1])
    # These come with every reply, so they mean something only when the limit was hit.
    return _seconds(headers.get("x-ratelimit-reset", ""), headers) if rate_limited else None


def _seconds(value: str, headers: Mapping[str, str]) -> float | None:
    number = amount(value)
    if number is not None and number < _A_TIME_NOT_A_SPAN:
        return number
    if number is not None and number >= _A_TIME_NOT_A_SPAN * 1000:
        number /= 1000
    moment = number or _timestamp(value)
    if moment is None:
        return _span(value)
    # The server's own clock, since ours may be wrong.
    return max(0, moment - (_timestamp(headers.get("date", "")) or time.time()))


def _timestamp(value: str) -> float | None:
    for parse in (parsedate_to_datetime, datetime.fromisoformat):
        try:
            moment = parse(value)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        except (ValueError, OverflowError):
            continue
    return None


def _span(text: str) -> float | None:
    parts = re.findall(_SPAN, text.lower())
    return sum(float(number) * _UNIT_SECONDS[unit[:3]] for number, unit in parts) if parts else None
