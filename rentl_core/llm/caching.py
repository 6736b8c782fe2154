"""Tells a provider that the system prompt will come again, and that the rest will not."""

import hashlib

from pydantic import JsonValue

from rentl_core.llm.dialects import OPENAI, OPENROUTER, Dialect, Fields

# The others at OpenRouter cache unasked, or not at all.
_VENDORS_THAT_NEED_A_MARK = ("anthropic/", "openai/", "qwen/")


def for_the_cache(dialect: Dialect, model_id: str, system: str) -> tuple[JsonValue, Fields]:
    """The system message's content, and further fields of the request."""
    if dialect not in (OPENAI, OPENROUTER):
        return system, {}
    # Requests with the same key go to the same machine, which has the cache.
    key = f"rentl-{hashlib.sha256(system.encode(errors='replace')).hexdigest()[:16]}"
    if dialect is OPENAI:
        # Left to itself, it stores each whole prompt at a surcharge, and never reads one.
        marked: JsonValue = [{"type": "text", "text": system, "prompt_cache_breakpoint": {"mode": "explicit"}}]
        return marked, {"prompt_cache_options": {"mode": "explicit"}, "prompt_cache_key": key}
    marked = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
    return marked if model_id.startswith(_VENDORS_THAT_NEED_A_MARK) else system, {"session_id": key}
