"""The form of a request, and which other form to try when a model rejects it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

from pydantic import JsonValue

from rentl_core.llm.base import Question, Sampling
from rentl_core.llm.caching import for_the_cache
from rentl_core.llm.dialects import LEAST_THINKING, LLAMA_CPP, OPENAI, OPENROUTER, VLLM, Fields, dialect_at
from rentl_core.llm.pricing import estimate_tokens
from rentl_core.llm.servers import Server
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig, OpenRouterRouting, StructuredMode

MODES: tuple[StructuredMode, ...] = get_args(StructuredMode)
"""Best first."""

STREAM, _STREAM_OPTIONS, _CACHE = "stream", "stream_options", "prompt_cache"
_OTHER_LIMIT_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_ABOUT_THE_MODE = re.compile(
    r"response[_ ]?format|schema|json[_ ](object|mode)|structured|\btool|function[_ ]call|grammar|guided", re.I
)
_ABOUT_THINKING = re.compile(r"reasoning|thinking|\beffort\b|chat_template_kwargs|\bthink\b", re.I)
_ABOUT_THE_CACHE = re.compile(r"prompt_cache|cache_control|session_id")
_NO_SUCH_FIELD = re.compile(r"(unrecognized|unknown|unsupported) (request )?(param|argument|field)", re.I)


@dataclass(frozen=True)
class Form:
    mode: StructuredMode
    limit_name: str
    left_out: frozenset[str] = frozenset()
    thinking_step: int = 0
    """How many ways to set the model's thinking have been rejected."""


class Forms:
    """All the ways to put a question to one model."""

    def __init__(self, settings: ModelConfig, endpoint: EndpointConfig, server: Server | None = None) -> None:
        self.settings, self.endpoint = settings, endpoint
        self.server = server or Server(dialect_at(endpoint.base_url))
        self.modes: tuple[StructuredMode, ...] = (
            MODES if endpoint.structured_output == "auto" else (endpoint.structured_output,)
        )
        self.given: Fields = {
            name: getattr(settings, name) for name in get_args(Sampling) if name in settings.model_fields_set
        }
        self._extra: Fields = dict(endpoint.extra_body)
        if endpoint.is_openrouter:
            routing = (endpoint.openrouter_provider or OpenRouterRouting()).model_dump(exclude_none=True)
            self._extra = _merged({"provider": routing}, self._extra)
        self._thinking = self._thinking_steps()

    def first(self, mode: StructuredMode | None) -> Form:
        name = self.endpoint.token_limit_name
        # Servers that lack the newer name ignore it silently, and a loop would then run unchecked.
        name = self.server.dialect.limit_name if name == "auto" else name
        return Form(mode if mode in self.modes else self.modes[0], name)

    def wants_thinking(self) -> bool:
        """Whether the user has asked for it, or has taken it in hand with `extra_body`."""
        return self.settings.reasoning_effort not in (None, "none") or self._extra_sets_thinking()

    def thinking(self, form: Form) -> Fields:
        return self._thinking[form.thinking_step] if form.thinking_step < len(self._thinking) else {}

    def limit(self, question: Question, *, thinks: bool) -> int:
        """The most tokens that the reply may take."""
        limits = [self.settings.max_output_tokens, None if thinks else question.max_output_tokens]
        if context := self.server.context_tokens:
            limits.append(max(context - estimate_tokens(question.prompt), context // 8, 1))
        return min(filter(None, limits))

    def body(self, form: Form, question: Question, limit: int) -> bytes:
        system, caching = question.system, {}
        if _CACHE not in form.left_out:
            system, caching = for_the_cache(self.server.dialect, self.settings.model_id, question.system)
        messages: list[JsonValue] = [{"role": "system", "content": system}] if question.system else []
        for each in question.earlier:
            messages.append({"role": "user", "content": each.user})
            messages.append({"role": "assistant", "content": each.assistant})
        body: Fields = {
            "model": self.settings.model_id,
            "messages": [*messages, {"role": "user", "content": question.user}],
            **({} if self._might_overflow(question, limit) else {form.limit_name: limit}),
            **{name: value for name, value in self._sampling(question).items() if name not in form.left_out},
            **self.thinking(form),
            **({"service_tier": self.settings.service_tier} if self.settings.service_tier else {}),
            **self._streaming(form),
            **caching,
            **self._structure(form.mode, question),
        }
        text = json.dumps(_merged(body, self._extra), ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")  # That turns a lone surrogate into its JSON escape.

    def alternatives(self, form: Form, question: Question, said: str, *, guess: bool) -> Iterator[Form]:
        """Forms that avoid what the rejection names. After those, if `guess` allows it, all others."""
        modes = self.modes if question.reply_schema is not None else (form.mode,)
        # The mode comes first: some servers quote the whole request, and so name every parameter.
        if about_the_mode := _ABOUT_THE_MODE.search(said):
            after = modes.index(form.mode) + 1
            yield from (replace(form, mode=mode) for mode in modes[after:] + modes[:after])
        yield from self._avoiding(form, question, said)
        if guess and not (about_the_mode or self.blamed_setting(said)):
            for mode in modes:
                yield from self._ever_plainer(replace(self.first(mode), limit_name=form.limit_name), question)

    def blamed_setting(self, said: str) -> str | None:
        """What a rejection quotes of the fields that only the user may take away."""
        names = [*self.endpoint.extra_body, *(["service_tier"] if self.settings.service_tier else [])]
        return next((name for name in names if re.search(rf"[\"'`: ]{re.escape(name)}\b", said)), None)

    def _avoiding(self, form: Form, question: Question, said: str) -> Iterator[Form]:
        named = {name for name in (*self._sampling(question), _STREAM_OPTIONS) if _names(said, name)}
        named |= {_CACHE} if _ABOUT_THE_CACHE.search(said) else set()
        if not named <= form.left_out:
            yield replace(form, left_out=form.left_out | named)
            return
        if STREAM not in form.left_out and re.search(r"\bstream(ing)?\b", said, re.I):
            yield replace(form, left_out=form.left_out | {STREAM})
        if _names(said, form.limit_name) and self.endpoint.token_limit_name == "auto":
            yield replace(form, limit_name=_OTHER_LIMIT_NAME[form.limit_name])
        if self.thinking(form) and _ABOUT_THINKING.search(said):
            step = len(self._thinking) if _NO_SUCH_FIELD.search(said) else form.thinking_step + 1
            yield replace(form, thinking_step=step)

    def _ever_plainer(self, form: Form, question: Question) -> Iterator[Form]:
        sampling, no_thinking = frozenset(self._sampling(question)), len(self._thinking)
        extras = {_STREAM_OPTIONS, STREAM, *([_CACHE] if self.server.dialect in (OPENAI, OPENROUTER) else [])}
        yield form
        yield replace(form, left_out=sampling)
        # Thinking goes late: without that field, a model may think at length at the user's expense.
        yield replace(form, thinking_step=no_thinking)
        yield replace(form, left_out=sampling, thinking_step=no_thinking)
        yield replace(form, left_out=frozenset(extras))
        yield replace(form, left_out=sampling | extras, thinking_step=no_thinking)

    def _sampling(self, question: Question) -> Fields:
        # Long thinking tends to loop at a low temperature.
        is_usual = self.server.dialect.is_local and self.settings.reasoning_effort in (None, "none")
        usual: Fields = {"temperature": self.settings.temperature} if is_usual else {}
        chosen: Fields = {**usual, **question.sampling, **self.given}
        # No penalty is every server's default, and some refuse the field.
        return {name: value for name, value in chosen.items() if value or not name.endswith("penalty")}

    def _thinking_steps(self) -> tuple[Fields, ...]:
        effort, dialect = self.settings.reasoning_effort, self.server.dialect
        if effort is None:
            return () if self._extra_sets_thinking() else dialect.least_thinking
        if effort == "none":
            return dialect.least_thinking or LEAST_THINKING
        return ({"reasoning": {"effort": effort}} if dialect is OPENROUTER else {"reasoning_effort": effort},)

    def _extra_sets_thinking(self) -> bool:
        template = self._extra.get("chat_template_kwargs")
        names = [*self._extra.keys() - {"chat_template_kwargs"}, *(template if isinstance(template, dict) else ())]
        return any(_ABOUT_THINKING.search(name) for name in names)

    def _might_overflow(self, question: Question, limit: int) -> bool:
        """vLLM rejects a limit that does not fit beside the prompt. Without one, it takes the room that is left."""
        context = self.server.context_tokens if self.server.dialect is VLLM else None
        return bool(context) and limit + 2 * estimate_tokens(question.prompt) > context

    def _streaming(self, form: Form) -> Fields:
        if STREAM in form.left_out or self._extra.get(STREAM) is False:
            return {}
        fields: Fields = {STREAM: True}
        if _STREAM_OPTIONS not in form.left_out:
            fields[_STREAM_OPTIONS] = {"include_usage": True}
        if self.server.dialect is LLAMA_CPP:  # Reading a long prompt is then no silence.
            fields["return_progress"] = True
        return fields

    def _structure(self, mode: StructuredMode, question: Question) -> Fields:
        name, schema = question.reply_name, question.reply_schema
        if schema is None:
            return {}
        match mode:
            case "json_schema":
                return {"response_format": {"type": mode, mode: {"name": name, "strict": True, "schema": schema}}}
            case "tool":
                function: Fields = {"name": name, "description": "Give the reply.", "parameters": schema}
                if self.endpoint.strict_tools:
                    function["strict"] = True
                # More servers take "required" than a named tool, and with one tool they mean the same.
                return {"tools": [{"type": "function", "function": function}], "tool_choice": "required"}
            case "json_object":
                return {"response_format": {"type": mode}}
            case "text":
                return {}


def _merged(ours: Fields, theirs: Fields) -> Fields:
    """The user's fields replace ours, except in the two tables that hold unrelated settings."""
    merged = ours | theirs
    for name in ("provider", "chat_template_kwargs"):
        if isinstance(own := ours.get(name), dict) and isinstance(more := theirs.get(name), dict):
            merged[name] = own | more
    return merged


def _names(said: str, parameter: str) -> bool:
    """Also as `topP` or `presence penalty`."""
    return bool(re.search(rf"\b{parameter.replace('_', '[_. ]?')}\b", said, re.I))
