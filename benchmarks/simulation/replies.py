"""The HTTP replies of an OpenAI-compatible server, good and bad."""

import json
from dataclasses import dataclass, field
from typing import Any

from benchmarks.simulation.answers import Json, Request

FAULTS = ("429", "500", "503-html", "dropped", "error-in-200", "cut-short", "empty", "prose")


@dataclass(frozen=True)
class Reply:
    body: Any
    """Bytes and text are sent as they are, and anything else as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict[str, str])

    def encoded(self) -> bytes:
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else compact(self.body)).encode()


DROPPED = Reply(b"", status=0)
"""The connection is closed without a word."""


def compact(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def error(status: int, message: str, code: str = "", headers: dict[str, str] | None = None) -> Reply:
    return Reply({"error": {"message": message, "code": code}}, status, headers or {})


def completion(text: str, request: Request | None = None, finish_reason: str = "") -> Reply:
    """A successful reply that holds `text`, as a tool call if the request offered a tool."""
    message: Json = {"role": "assistant", "content": text}
    if request and request.mode == "tool":
        function = {"name": request.body["tools"][0]["function"]["name"], "arguments": text}
        message |= {"content": None, "tool_calls": [{"id": "call", "type": "function", "function": function}]}
    asked, said = _tokens(request.prompt if request else ""), _tokens(text)
    reason = finish_reason or ("tool_calls" if "tool_calls" in message else "stop")
    return Reply(
        {
            "object": "chat.completion",
            "model": request.body["model"] if request else "simulated",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said},
        }
    )


def faulty(kind: str, text: str, request: Request) -> Reply:
    """What is sent in place of `text` when one of `FAULTS` strikes."""
    return {
        "429": error(429, "Slow down.", "rate_limit_exceeded", {"Retry-After": "0.1"}),
        "500": error(500, "Something went wrong.", "server_error"),
        "503-html": Reply("<html><h1>Service Unavailable</h1></html>", 503, {"Content-Type": "text/html"}),
        "dropped": DROPPED,
        "error-in-200": Reply({"error": {"code": 502, "message": "The provider returned an error."}}),
        "cut-short": completion(text[: len(text) // 2], request, "length"),
        "empty": completion("", request),
        "prose": completion("Here is what you asked for.", request),
    }[kind]


def _tokens(text: str) -> int:
    return -(-len(text.encode()) // 4)
