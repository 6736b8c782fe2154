"""A chat completion as server-sent events, about a token in each."""

from collections.abc import Iterator

from benchmarks.simulation.answers import Json
from benchmarks.simulation.replies import compact

_CHARACTERS_PER_EVENT = 4


def events_of(completion: Json, *, with_usage: bool) -> tuple[list[bytes], bytes]:
    """The events that hold the words, and the stream's end."""
    choice = completion["choices"][0]
    envelope = {"object": "chat.completion.chunk", "model": completion.get("model")}

    def event(choices: list[Json], **fields: object) -> bytes:
        return f"data: {compact({**envelope, 'choices': choices, **fields})}\n\n".encode(errors="backslashreplace")

    words = [event(choices=[{"index": 0, "delta": delta}]) for delta in _deltas(choice["message"])]
    end = event(choices=[{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}])
    usage = event(choices=[], usage=completion.get("usage")) if with_usage else b""
    return words, end + usage + b"data: [DONE]\n\n"


def _deltas(message: Json) -> Iterator[Json]:
    yield {"role": "assistant"}
    yield from ({"content": piece} for piece in _pieces(message["content"] or ""))
    for index, call in enumerate(message.get("tool_calls", ())):
        yield {"tool_calls": [{**call, "index": index, "function": {**call["function"], "arguments": ""}}]}
        for piece in _pieces(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _pieces(text: str) -> Iterator[str]:
    return (text[start : start + _CHARACTERS_PER_EVENT] for start in range(0, len(text), _CHARACTERS_PER_EVENT))
