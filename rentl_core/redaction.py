"""Takes keys out of what rentl logs and reports. Game text never passes through here."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Self
from urllib.parse import quote, unquote

from rentl_schemas.config import Config

REDACTED = "[REDACTED]"

_KEY_SHAPES = (
    re.compile(r"(?<![A-Za-z0-9])(?P<secret>sk-(?:[\w-]{20,}|[\w-]{0,19}(?:\*{2,}|\.{3}|…))[\w*-]*)", re.ASCII),
    re.compile(r"\bBearer\s{1,9}(?P<secret>[\w.~+/=-]{20,})", re.ASCII | re.IGNORECASE),
    re.compile(r"""(?<![a-z])(?:api)?key[\\"']{0,2} {0,9}[=:] {0,9}[\\"']{0,2}(?P<secret>[\w.-]{20,})""", re.A | re.I),
    re.compile(r"://[^\s:/@]{0,200}:(?P<secret>[^\s/]{1,200})@"),
)
_MASKED_ECHO = re.compile(r"(?<![\w*-])([\w-]*)(?:\*{2,}|\.{3}|…)([\w-]*)", re.ASCII)
_URL_PASSWORD = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)")

# Local servers get placeholders such as "x" or "none" for a key, which must not eat parts of other words.
_SHORTEST_SECRET = 4
_SHORTEST_WITHIN_A_WORD = 8


class Redactor:
    """Knows the given secrets, also where they are escaped or partly masked, and the usual shapes of keys."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._secrets = {secret.strip() for secret in secrets if len(secret.strip()) >= _SHORTEST_SECRET}
        spellings = {spelling for secret in self._secrets for spelling in _spellings(secret)}
        patterns = [_pattern(spelling) for spelling in sorted(spellings, key=len, reverse=True)]
        self._known = re.compile("|".join(patterns)) if patterns else None

    @classmethod
    def for_project(cls, config: Config, environment: Mapping[str, str]) -> Self:
        variables = [endpoint.api_key_env for endpoint in config.all_endpoints]
        variables += ["PREFECT_API_KEY", "PREFECT_API_AUTH_STRING"]
        secrets = [environment.get(variable, "") for variable in variables if variable]
        for found in _URL_PASSWORD.finditer(environment.get(config.store.url_env or "", "")):
            password = found[1] or found[2]
            secrets += [password, unquote(password)]
        return cls(secrets)

    def __call__(self, text: str) -> str:
        if self._known:
            text = _MASKED_ECHO.sub(self._hide_echo, self._known.sub(REDACTED, text))
        for shape in _KEY_SHAPES:
            text = shape.sub(_hide_secret, text)
        return text

    def _hide_echo(self, echo: re.Match[str]) -> str:
        """Providers quote a rejected key by its first and last characters."""
        head, tail = echo.groups()
        fits = any(secret.startswith(head) and secret.endswith(tail) for secret in self._secrets)
        return REDACTED if fits and len(head + tail) >= _SHORTEST_SECRET else echo[0]


def _spellings(secret: str) -> set[str]:
    return {secret, json.dumps(secret)[1:-1], repr(secret)[1:-1], quote(secret, safe="", errors="replace")}


def _pattern(spelling: str) -> str:
    exact = re.escape(spelling)
    return exact if len(spelling) >= _SHORTEST_WITHIN_A_WORD else rf"(?<![A-Za-z0-9]){exact}(?![A-Za-z0-9])"


def _hide_secret(found: re.Match[str]) -> str:
    start, end = (position - found.start() for position in found.span("secret"))
    return found[0][:start] + REDACTED + found[0][end:]
