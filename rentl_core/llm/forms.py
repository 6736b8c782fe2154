"""The form of a request, and which other form to try when a model rejects it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args
from urllib.parse import urlsplit

from pydantic import JsonValue

from rentl_core.llm.base import Question
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig, OpenRouterRouting, StructuredMode

MODES: tuple[StructuredMode, ...] = get_args(StructuredMode)
"""Best first."""

_OTHER_LIMIT_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_ABOUT_THE_MODE = re.compile(
    r"response[_ ]?format|schema|json[_ ](object|mode)|structured|\btool|function[_ ]call|grammar|guided", re.I
)


@dataclass(frozen=True)
class Form:
    mode: StructuredMode
    limit_name: str
    left_out: frozenset[str] = frozenset()


class Forms:
    """All the ways to put a question to one model."""

    def __init__(self, settings: ModelConfig, endpoint: EndpointConfig) -> None:
        self._settings = settings
        self._endpoint = endpoint
        self.modes: tuple[StructuredMode, ...] = (
            MODES if endpoint.structured_output == "auto" else (endpoint.structured_output,)
        )
        tuning: dict[str, JsonValue] = {
            "temperature": settings.temperature,
            "top_p": settings.top_p,
            "presence_penalty": settings.presence_penalty or None,
            "frequency_penalty": settings.frequency_penalty or None,
            "reasoning_effort": settings.reasoning_effort,
        }
        self._tuning = {name: value for name, value in tuning.items() if value is not None}
        self._extra: dict[str, JsonValue] = dict(endpoint.extra_body)
        if endpoint.is_openrouter:
            routing = (endpoint.openrouter_provider or OpenRouterRouting()).model_dump(exclude_none=True)
            more = self._extra.get("provider")
            self._extra["provider"] = routing | (more if isinstance(more, dict) else {})

    def first(self, mode: StructuredMode | None) -> Form:
        name = self._endpoint.token_limit_name
        if name == "auto":
            # Servers that lack the newer name ignore it silently, and a loop would then run unchecked.
            host = urlsplit(self._endpoint.base_url or "").hostname or ""
            name = "max_completion_tokens" if host.endswith((".openai.com", ".openai.azure.com")) else "max_tokens"
        return Form(mode if mode in self.modes else self.modes[0], name)

    def body(self, form: Form, question: Question) -> bytes:
        messages: list[JsonValue] = [{"role": "system", "content": question.system}] if question.system else []
        body: dict[str, JsonValue] = {
            "model": self._settings.model_id,
            "messages": [*messages, {"role": "user", "content": question.user}],
            form.limit_name: self.limit(question),
            **{name: value for name, value in self._tuning_for(question).items() if name not in form.left_out},
            **self._structure(form.mode, question),
            **self._extra,
        }
        # backslashreplace turns a lone surrogate into its JSON escape.
        return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")

    def limit(self, question: Question) -> int:
        return min(self._settings.max_output_tokens, question.max_output_tokens or self._settings.max_output_tokens)

    def _tuning_for(self, question: Question) -> dict[str, JsonValue]:
        given = self._settings.model_fields_set
        return self._tuning | {name: value for name, value in question.sampling.items() if name not in given}

    def alternatives(self, form: Form, question: Question, said: str, *, guess: bool) -> Iterator[Form]:
        """Forms that avoid what the rejection names. If it names nothing, and `guess` allows it, all others."""
        tuning = self._tuning_for(question)
        modes = self.modes if question.reply_schema is not None else (form.mode,)
        named = {name for name in tuning.keys() - form.left_out if _names(said, name)}
        # The mode comes first: some servers quote the whole request, and so name every parameter.
        if about_the_mode := _ABOUT_THE_MODE.search(said):
            after = modes.index(form.mode) + 1
            yield from (replace(form, mode=mode) for mode in modes[after:] + modes[:after])
        if named:
            yield replace(form, left_out=form.left_out | named)
        elif _names(said, form.limit_name):
            if self._endpoint.token_limit_name == "auto":
                yield replace(form, limit_name=_OTHER_LIMIT_NAME[form.limit_name])
        elif guess and not about_the_mode and not self.blamed_extra(said):
            # Reasoning effort goes last: without it, a model may think at length at the user's expense.
            sampling = frozenset(tuning.keys() - {"reasoning_effort"})
            for mode in modes:
                for left_out in (frozenset[str](), sampling, frozenset(tuning)):
                    yield replace(form, mode=mode, left_out=left_out)

    def blamed_extra(self, said: str) -> str | None:
        """The key of `extra_body` that a rejection quotes."""
        quoted = (name for name in self._endpoint.extra_body if re.search(rf"[\"'`:] ?{re.escape(name)}\b", said))
        return next(quoted, None)

    def _structure(self, mode: StructuredMode, question: Question) -> dict[str, JsonValue]:
        name, schema = question.reply_name, question.reply_schema
        if schema is None:
            return {}
        match mode:
            case "json_schema":
                return {"response_format": {"type": mode, mode: {"name": name, "strict": True, "schema": schema}}}
            case "tool":
                function: dict[str, JsonValue] = {"name": name, "description": "Give the reply.", "parameters": schema}
                if self._endpoint.strict_tools:
                    function["strict"] = True
                # More servers take "required" than a named tool, and with one tool they mean the same.
                return {"tools": [{"type": "function", "function": function}], "tool_choice": "required"}
            case "json_object":
                return {"response_format": {"type": mode}}
            case "text":
                return {}


def _names(said: str, parameter: str) -> bool:
    """Also as `topP`, `reasoning.effort` or `presence penalty`."""
    return bool(re.search(rf"\b{parameter.replace('_', '[_. ]?')}\b", said, re.I))
