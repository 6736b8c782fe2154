"""Reads a chat completion, trusting none of it: a status of 200 does not mean that there is an answer."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from rentl_core.llm.base import Question
from rentl_core.llm.extraction import Data, extract, plain_text, thinking_in
from rentl_core.llm.faults import MOST_READ, Fault, Kind, fault_in
from rentl_core.llm.loose import at, items_at, parsed, text_at
from rentl_core.llm.pricing import estimate_tokens

THINKING_KEYS = ("reasoning", "reasoning_content")
_FILTER_REASONS = ("content_filter", "safety", "refusal", "recitation", "prohibited", "blocklist", "spii", "sensitive")
_LENGTH_REASONS = ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window")
_BROKEN_OFF_REASONS = ("error", "abort", "insufficient_system_resource", "network_error", "cancel", "timeout")


@dataclass
class Response:
    status: int
    headers: Mapping[str, str]
    content: bytes
    was_streamed: bool = False

    @cached_property
    def document(self) -> JsonValue:
        return parsed(self.content)

    @cached_property
    def thinking(self) -> str:
        """As far as the endpoint shows it."""
        message = at(self.document, "choices", 0, "message")
        apart = next(filter(None, (text_at(message, key).strip() for key in THINKING_KEYS)), "")
        return apart or thinking_in(text_of(at(message, "content")))

    @property
    def thinking_share(self) -> float:
        """Of all that the model wrote."""
        message = at(self.document, "choices", 0, "message")
        thought, content = estimate_tokens(self.thinking), text_of(at(message, "content"))
        calls = "".join(map(_arguments, items_at(message, "tool_calls")))
        return thought and thought / (thought + estimate_tokens(content.replace(self.thinking, "", 1) + calls))


def answer_in(response: Response, question: Question) -> Data | str:
    """Raises a `Fault` if there is none."""
    choice = _choice(response)
    message = at(choice, "message")
    try:
        _require_finished(choice)
    except Fault as fault:
        if fault.kind is Kind.CUT_OFF and question.reply_schema is None:
            with suppress(Fault):
                fault.written = plain_text(text_of(at(message, "content")))
        raise
    if refusal := text_at(message, "refusal") or text_at(message, "content", 0, "refusal"):
        raise Fault(Kind.REFUSED, refusal)
    if not isinstance(message, dict):
        raise Fault(Kind.PASSING, "the reply holds no message")
    if question.reply_schema is None:
        return plain_text(text_of(message.get("content")))
    calls = message.get("tool_calls")
    if not isinstance(calls, list) or not calls:
        return extract(text_of(message.get("content")), question)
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
            if not at(choice, "message", "content") and not at(choice, "message", "tool_calls"):
                raise Fault(Kind.THOUGHT_TOO_LONG, "reasoning used up the token limit")
            raise Fault(Kind.CUT_OFF, "it reached the token limit")
        if reason.lower().startswith(_BROKEN_OFF_REASONS):
            raise Fault(Kind.PASSING, f"the reply was broken off ({reason})")


def text_of(content: JsonValue) -> str:
    if isinstance(content, list):
        return "".join(text_at(part, "text") for part in content if at(part, "type") in ("text", "output_text"))
    return json.dumps(content) if isinstance(content, dict) else text_at(content)


def _arguments(call: JsonValue) -> str:
    return text_of(at(call, "function", "arguments"))


def _joined(parts: list[Data]) -> Data:
    """A model may spread its lines over several calls of the tool, or make the same call twice."""
    data = dict(parts[0])
    for part in parts[1:]:
        for key, more in part.items():
            if isinstance(items := data.get(key), list) and isinstance(more, list):
                data[key] = items + [item for item in more if item not in items]
    return data
