"""Asks a server which program it is, how many requests it works on at once, and how much each may hold."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import JsonValue

from rentl_core.llm.dialects import LLAMA_CPP, LM_STUDIO, OLLAMA, UNKNOWN, VLLM, Dialect
from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.loose import amount, at, items_at, text_at

if TYPE_CHECKING:
    from rentl_core.llm.transport import Transport

_ANSWER_SECONDS = 10
_LOAD_SECONDS = 600
_LOCAL_OWNERS = ("llamacpp", "library")


@dataclass(frozen=True)
class Server:
    dialect: Dialect
    slots: int | None = None
    context_tokens: int | None = None
    """For one request and its reply together."""

    def __str__(self) -> str:
        slots = self.slots and f"{self.slots} slot{'s' * (self.slots > 1)}"
        context = self.context_tokens and f"a context of {self.context_tokens:,} tokens"
        facts = " and ".join(fact for fact in (slots, context) if fact)
        return f"{self.dialect.name}, with {facts}" if facts else self.dialect.name


async def examine(transport: "Transport", model_id: str) -> Server | None:
    """Uses no tokens. None while the server is down or starting, so that it can be asked again."""
    try:
        listing = await transport.models(_ANSWER_SECONDS)
    except Fault as fault:
        return Server(UNKNOWN) if fault.reached or fault.kind is Kind.TIMEOUT else None
    if listing.status == 503:
        return None
    models = items_at(listing.document, "data")
    for model in models:
        if at(model, "id") == model_id and (context := _count(model, "max_model_len")):
            return Server(VLLM, context_tokens=context)
    # A provider on the internet is not asked for pages that only local servers have.
    if not (transport.is_private or any(at(model, "owned_by") in _LOCAL_OWNERS for model in models)):
        return Server(UNKNOWN)
    found = await asyncio.gather(*(ask(transport, model_id) for ask in (_llama_cpp, _ollama, _lm_studio)))
    return next(filter(None, found), Server(UNKNOWN))


async def _llama_cpp(transport: "Transport", model_id: str) -> Server | None:
    props = await _page(transport, "props")
    if at(props, "default_generation_settings") is None:
        return None
    if at(props, "role") == "router":  # It starts a server for each model, and that one knows.
        props = await _page(transport, "props", _LOAD_SECONDS, query={"model": model_id})
    return Server(LLAMA_CPP, _count(props, "total_slots"), _count(props, "default_generation_settings", "n_ctx"))


async def _ollama(transport: "Transport", model_id: str) -> Server | None:
    def context_in(running: JsonValue) -> int | None:
        names = (model_id.lower(), f"{model_id.lower()}:latest")
        ours = (model for model in items_at(running, "models") if text_at(model, "name").lower() in names)
        return _count(next(ours, None), "context_length")

    running = await _page(transport, "api/ps")
    if not isinstance(at(running, "models"), list):
        return None
    if context_in(running) is None:
        # The context is chosen when a model is loaded, and a request without a prompt does only that.
        await _page(transport, "api/generate", _LOAD_SECONDS, body={"model": model_id})
        running = await _page(transport, "api/ps")
    return Server(OLLAMA, context_tokens=context_in(running))


async def _lm_studio(transport: "Transport", model_id: str) -> Server | None:
    models = items_at(await _page(transport, "api/v1/models"), "models")
    if all(at(model, "loaded_instances") is None for model in models):
        return None
    for model in models:
        for loaded in items_at(model, "loaded_instances"):
            if model_id in (at(loaded, "id"), at(model, "key")):
                config = at(loaded, "config")
                return Server(LM_STUDIO, _count(config, "parallel"), _count(config, "context_length"))
    return Server(LM_STUDIO)


async def _page(
    transport: "Transport",
    path: str,
    seconds: float = _ANSWER_SECONDS,
    *,
    query: dict[str, str] | None = None,
    body: JsonValue = None,
) -> JsonValue:
    try:
        response = await transport.own_page(path, seconds, query or {}, body)
    except Fault:
        return None
    return response.document if response.status == 200 else None


def _count(value: JsonValue, *path: str) -> int | None:
    return int(amount(at(value, *path)) or 0) or None
