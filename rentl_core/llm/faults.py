"""What an endpoint's error means. Status codes alone do not tell, and no two servers word it alike."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto

from pydantic import JsonValue

from rentl_core.llm.loose import amount, at, parsed
from rentl_core.llm.waits import asked_wait


class Kind(Enum):
    PASSING = auto()
    TIMEOUT = auto()
    RATE_LIMIT = auto()
    DAILY_LIMIT = auto()
    NO_CAPACITY = auto()
    REJECTED = auto()
    """The request's form is not accepted; another form may be."""
    REFUSED = auto()
    PROMPT_TOO_LONG = auto()
    CONTEXT_FULL = auto()
    """llama.cpp's slots may share one context, which then holds each request but not all of them."""
    CUT_OFF = auto()
    THOUGHT_TOO_LONG = auto()
    """Cut off before the answer began."""
    UNREADABLE = auto()
    BAD_KEY = auto()
    NO_CREDIT = auto()
    SPENDING_LIMIT = auto()
    NOT_ALLOWED = auto()
    """The key is good, but its account may not use the model."""
    NO_PROVIDER = auto()
    """OpenRouter has providers for the model, but the account's settings or the routing exclude them all."""
    WRONG_ADDRESS = auto()
    UNKNOWN_MODEL = auto()
    LIMIT_TOO_HIGH = auto()
    CONTEXT_TOO_SMALL = auto()


class Fault(Exception):
    """One call came to nothing. `said` may hold the key, so a fault never leaves the client."""

    def __init__(
        self, kind: Kind, said: str, *, wait_seconds: float | None = None, reached: bool = True, written: str = ""
    ) -> None:
        super().__init__(kind.name)
        self.kind = kind
        self.said = said
        self.wait_seconds = wait_seconds
        self.reached = reached
        """False if the request surely never got to a model."""
        self.written = written


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_FILTERED = _any_of(
    r"content[ _-]?(filter|policy|management|moderation|exists risk)",
    r"moderation|guardrail|\brefusal\b|\bflagged\b|prohibited[ _]content|data_?inspection_?failed",
    r"(inappropriate|sensitive|unsafe|harmful) content|safety (system|filter|setting|reason|check)",
    r"usage (polic|guideline)|ResponsibleAI|invalid_prompt|敏感|不安全",
)
_OVERFLOW = _any_of(
    r"context[ _](length|size|window|limit)|maximum model length|exceed_context",
    r"(prompt|input|request|messages?)( is| was)?[ _]too[ _](long|large)|reduce the length",
    r"input token count|input length|too many (input )?tokens(?! per)",
)
_CONTEXT_FULL = _any_of(r"context size has been exceeded")
_NO_CREDIT = _any_of(
    r"insufficient[ _](quota|credits?|balance|funds)|credit[ _]balance|credits are depleted",
    r"billing_(not_active|error)|余额不足",
)
_SPENDING_LIMIT = _any_of(
    r"(spend|usage)_limit_(exceeded|reached)|billing_hard_limit|key limit exceeded|API usage limits",
    r"\bbudget (limit )?(is |was |has been )?(exceeded|exhausted|reached|spent)|(workspace|monthly) budget",
    r"spend(ing)? (cap|limit)",
)
_NOT_ALLOWED = _any_of(
    r"(organization|account) must be verified to (use|access)|unsupported_country|location is not supported",
    r"not available in your (region|country)|account_deactivated",
    r"(account|organization|project)\b.{0,30}\b(deactivated|suspended|disabled|archived)",
)
_NO_PROVIDER = _any_of(
    r"no endpoints.{0,120}(data policy|guardrail)|privacy_restricted|no allowed providers|providers have been ignored"
)
_FILTERED_OUT = _any_of(r"constraint_filtered")
_COULD_NOT_FINISH = _any_of(r"could not finish the message|model output limit was reached")
_BAD_KEY = _any_of(r"(invalid|incorrect|missing)[ _](x-)?api[ _-]?key", r"api[ _]key[ _](not valid|invalid|expired)")
_UNKNOWN_MODEL = _any_of(
    r"model_(not_found|deprecated)|DeploymentNotFound|(unknown|invalid|no such|not a valid) model\b|no models? loaded",
    r"\bmodels?\b\S*( \S+)? (is |was |has been |does )?"
    r"(not found|not exist|decommissioned|deprecated|shut down|retired)",
    r"no endpoints found (for|matching)|not have access to (the )?model",
)
_LIMIT_TOO_HIGH = _any_of(
    r"max_(completion_|new_)?tokens.{0,80}(too large|at most|less than|valid range|maximum|must be <)",
    r"range of max_tokens",
)
_UNSUPPORTED = _any_of(
    r"no endpoints found that|requires --jinja|(unsupported|unknown) param",
    r"(response_format|json_schema|tool_choice|tools|grammar).{0,60}(not supported|not implemented|unsupported)",
    r"(not support|unsupported|failed to (parse|compile)).{0,40}(response_format|schema|tool|grammar)",
)
# The model wrote something that the server itself could not parse.
_GARBLED = _any_of(r"json_validate_failed|tool_use_failed|failed to parse (input at pos|tool call)")
_DAILY = _any_of(r"per[ _-]?day")
# Gemini asks to wait some seconds even when the day's quota is spent.
_DAILY_QUOTA = re.compile(r'"quotaId": ?"\w*PerDay')

# Not `input` and the like, where servers quote the prompt: a game's text must not be taken for the error.
_TELLING_KEYS = ("error", "message", "detail", "msg", "loc", "param", "code", "type", "error_type", "status")
MOST_READ = 20_000


def may_be_billed(status: int, content: bytes) -> bool:
    """Whether an HTTP error came after the model had worked: a gateway gave up waiting, or the reply hit its limit."""
    return status == 524 or bool(_COULD_NOT_FINISH.search(content[:MOST_READ].decode(errors="replace")))


def fault_in(status: int, headers: Mapping[str, str], content: bytes, error: JsonValue = None) -> Fault:
    """Reads an HTTP error, or the `error` that came inside a successful reply."""
    body = content[:MOST_READ].decode(errors="replace")
    document = error or parsed(content)
    said = " ".join(dict.fromkeys(_words(document)))[:MOST_READ] or re.sub(r"<[^<>]*>", " ", body)
    if status < 300:
        inner = amount(at(document, "code")) or amount(at(document, "status")) or 0
        status = int(inner) if 400 <= inner < 600 else 200
    wait = asked_wait(headers, body, rate_limited=status == 429)
    may_pass = True in (at(document, "availability", "retryable"), at(document, "error", "availability", "retryable"))
    kind = Kind.PASSING if may_pass and status == 404 else _kind(status, said, wait)
    if kind is Kind.RATE_LIMIT and (_DAILY_QUOTA.search(body) or (_DAILY.search(body) and wait is None)):
        kind = Kind.DAILY_LIMIT
    if 300 <= status < 400:
        said = f"moved to {headers.get('location', 'another address')}"
    return Fault(kind, f"HTTP {status}: {said}" if said.strip() else f"HTTP {status}", wait_seconds=wait)


def _kind(status: int, said: str, wait: float | None) -> Kind:
    if status == 401 or (status < 500 and _BAD_KEY.search(said)):
        return Kind.BAD_KEY
    if status == 402 and (wait is not None or "in_flight" in said):
        return Kind.RATE_LIMIT
    if status < 500 and _SPENDING_LIMIT.search(said):
        return Kind.SPENDING_LIMIT
    if status == 402 or _NO_CREDIT.search(said):
        return Kind.NO_CREDIT
    if status == 429:
        return Kind.PROMPT_TOO_LONG if "request too large" in said.lower() else Kind.RATE_LIMIT
    if status in (408, 502, 503, 504):  # A gateway's trouble, even if it is the moderation service that is down.
        return Kind.PASSING
    return _kind_by_words(status, said) or _kind_by_status(status, said)


def _kind_by_words(status: int, said: str) -> Kind | None:
    meanings = (
        (_NO_PROVIDER, Kind.NO_PROVIDER),
        (_COULD_NOT_FINISH, Kind.THOUGHT_TOO_LONG),
        (_FILTERED, Kind.REFUSED),
        (_NOT_ALLOWED, Kind.NOT_ALLOWED),
        (_CONTEXT_FULL, Kind.CONTEXT_FULL),
        (_OVERFLOW, Kind.PROMPT_TOO_LONG),
        (_LIMIT_TOO_HIGH, Kind.LIMIT_TOO_HIGH),
        (_GARBLED, Kind.UNREADABLE),
        (_UNSUPPORTED, Kind.REJECTED),
        (_FILTERED_OUT, Kind.NO_PROVIDER),
    )
    known = next((kind for pattern, kind in meanings if pattern.search(said)), None)
    return known or (Kind.UNKNOWN_MODEL if status < 500 and _UNKNOWN_MODEL.search(said) else None)


def _kind_by_status(status: int, said: str) -> Kind:
    if status == 404 and "model" in said.lower():
        return Kind.UNKNOWN_MODEL
    if 300 <= status < 400 or status in (404, 405, 407, 410):
        return Kind.WRONG_ADDRESS
    if status in (400, 415, 422, 501):
        return Kind.REJECTED
    return {403: Kind.BAD_KEY, 413: Kind.PROMPT_TOO_LONG, 451: Kind.REFUSED}.get(status, Kind.PASSING)


def _words(value: JsonValue, depth: int = 0) -> Iterator[str]:
    if depth > 8:
        return
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _words(item, depth + 1)
    elif isinstance(value, dict):
        for key in _TELLING_KEYS:
            yield from _words(value.get(key), depth + 1)
        # OpenRouter passes on what the provider behind it said.
        raw = at(value, "metadata", "raw")
        yield from _words((parsed(raw) or raw) if isinstance(raw, str) else raw, depth + 1)
        yield from _words(at(value, "metadata", "error_type"), depth + 1)
        yield from _words([at(value, "availability", "code"), at(value, "details", "error_code")], depth + 1)
        if at(value, "metadata", "flagged_input"):
            yield "(flagged)"
