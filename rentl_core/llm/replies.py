"""Reads a chat completion, trusting none of it: a status of 200 does not mean that there is an answer."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from rentl_core.llm.base import Question
from rentl_core.llm.extraction import Data, extract, plain_text
from rentl_core.llm.faults import MOST_READ, Fault, Kind, fault_in
from rentl_core.llm.loose import at, parsed, text_at

_FILTER_REASONS = ("content_filter", "safety", "refusal", "recitation", "prohibited", "blocklist", "spii", "sensitive")
_LENGTH_REASONS = ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window")
_BROKEN_OFF_REASONS = ("error", "abort", "insufficient_system_resource", "network_error", "cancel", "timeout")


@dataclass
class Response:
    status: int
    headers: Mapping[str, str]
    content: bytes

    @cached_property
    def document(self) -> JsonValue:
        return parsed(self.content)


def answer_in(response: Response, question: Question) -> Data | str:
    """Raises a `Fault` if there is none."""
    choice = _choice(response)
    message = at(choice, "message")
    try:
        _require_finished(choice)
    except Fault as fault:
        if fault.kind is Kind.CUT_OFF and question.reply_schema is None:
            with suppress(Fault):
                fault.written = plain_text(_content(at(message, "content")))
        raise
    if refusal := text_at(message, "refusal") or text_at(message, "content", 0, "refusal"):
        raise Fault(Kind.REFUSED, refusal)
    if not isinstance(message, dict):
        raise Fault(Kind.PASSING, "the reply holds no message")
    if question.reply_schema is None:
        return plain_text(_content(message.get("content")))
    calls = message.get("tool_calls")
    if not isinstance(calls, list) or not calls:
        return extract(_content(message.get("content")), question)
    return _joined([extract(_arguments(call), question) for call in calls])


def _choice(response: Response) -> JsonValue:
    if response.status >= 300:
        raise fault_in(response.status, response.headers, response.content)
    document = response.document
    choice = at(document, "choices", 0)
    error = at(document, "error") or at(document, 0, "error") or at(choice, "error")
    if error or at(document, "object") == "error":
        raise fault_in(response.status, response.headers, response.content, error or document)
    if blocked := text_at(document, "promptFeedback", "blockReason"):
        raise Fault(Kind.REFUSED, blocked)
    if choice is None:
        start = response.content[:MOST_READ].decode(errors="replace")
        raise Fault(Kind.PASSING, f"the reply is not a chat completion: {start}")
    return choice


def _require_finished(choice: JsonValue) -> None:
    for key in ("finish_reason", "native_finish_reason"):
        reason = text_at(choice, key)
        if reason.lower().startswith(_FILTER_REASONS):
            raise Fault(Kind.REFUSED, f"the reply was blocked ({reason})")
        if reason.lower().startswith(_LENGTH_REASONS):
            silent = not at(choice, "message", "content") and not at(choice, "message", "tool_calls")
            raise Fault(Kind.CUT_OFF, "reasoning used up the token limit" if silent else "it reached the token limit")
        if reason.lower().startswith(_BROKEN_OFF_REASONS):
            raise Fault(Kind.PASSING, f"the reply was broken off ({reason})")


def _content(content: JsonValue) -> str:
    if isinstance(content, list):
        return "".join(text_at(part, "text") for part in content if at(part, "type") in ("text", "output_text"))
    return _as_text(content)


def _arguments(call: JsonValue) -> str:
    return _as_text(at(call, "function", "arguments"))


def _as_text(value: JsonValue) -> str:
    return json.dumps(value) if isinstance(value, dict) else text_at(value)


def _joined(parts: list[Data]) -> Data:
    """A model may spread its lines over several calls of the tool, or make the same call twice."""
    data = dict(parts[0])
    for part in parts[1:]:
        for key, more in part.items():
            if isinstance(items := data.get(key), list) and isinstance(more, list):
                data[key] = items + [item for item in more if item not in items]
    return data
