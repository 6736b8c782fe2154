import asyncio
import json
from contextlib import asynccontextmanager, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulation.replies import Reply, error
from rentl_core.llm.base import Question
from rentl_core.llm.errors import Refused, TooLong, Unavailable
from rentl_core.llm.faults import Fault
from rentl_core.llm.replies import Response, answer_in
from rentl_core.llm.streaming import Assembly
from tests.support.models import client_of, question

HELLO = Question(user="Hello")
ONCE = {"max_retries": 0}
USAGE = {"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish_reason}]}


def events(*parts):
    return "".join(part if isinstance(part, str) else f"data: {json.dumps(part)}\n\n" for part in parts).encode()


def stream(*parts):
    return Reply(events(*parts), headers={"Content-Type": "text/event-stream; charset=utf-8"})


START, END = chunk(content="Hal"), (chunk("stop", content="lo"), USAGE, "data: [DONE]\n\n")


def assembled(chunks, asked=HELLO):
    assembly = Assembly()
    for each in chunks:
        assembly.add(json.dumps(each))
    return answer_in(Response(200, {}, assembly.completion()), asked)


@asynccontextmanager
async def server_that_repeats(first, again, content_type="text/event-stream"):
    """It never ends its reply."""

    async def serve(reader, writer):
        if await reader.read(3) == b"GET":
            writer.write(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
        else:
            writer.write(f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode() + first)
            await reader.read(2**16)
            while not (writer.is_closing() or reader.at_eof()):
                writer.write(again)
                await asyncio.sleep(0.01)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


@given(st.lists(st.text(min_size=1), min_size=1))
def test_text_comes_out_exactly_wherever_the_events_split_it(lines):
    whole = json.dumps({"translations": lines}, ensure_ascii=False).encode("utf-16-le")
    halves = [whole[start : start + 2].decode("utf-16-le", "surrogatepass") for start in range(0, len(whole), 2)]
    assert assembled([chunk(content=half) for half in halves], question()) == {"translations": lines}


@pytest.mark.parametrize("indexes", [(0, 1), (0, 0), (None, None)])
def test_several_tool_calls_are_kept_apart(indexes):
    parts = (
        chunk(tool_calls=[{"index": index, "function": function}])
        for number, index in enumerate(indexes)
        for function in ({"name": "translations"}, {"arguments": '{"translations":'}, {"arguments": f"[{number}]}}"})
    )
    assert assembled(parts, question()) == {"translations": [0, 1]}


keys = st.sampled_from(["choices", "delta", "content", "tool_calls", "function", "name", "error", "finish_reason"])
values = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
)


@given(values)
def test_no_event_causes_anything_but_a_fault(value):
    with suppress(Fault):
        assert isinstance(assembled([value, {"choices": [value]}, {"choices": [{"delta": value}]}]), str)


@pytest.mark.parametrize(
    "reply",
    [
        stream(": OPENROUTER PROCESSING\n\n", chunk(role="assistant", content=None), START, ":\n\n", *END),
        stream(chunk(reasoning_content="Hm."), START, *END),
        stream(START, *END[:2]),
        stream(START, chunk(content="lo"), USAGE, END[2]),
    ],
)
async def test_a_stream_gives_its_text_and_usage(endpoint, reply):
    endpoint.script(reply)
    async with client_of(endpoint.url) as client:
        assert (await client.put(HELLO)).text == "Hallo"
    assert client.recorder.usage.total_tokens == 12


@pytest.mark.parametrize(
    ("reply", "raised"),
    [
        (stream(START), Unavailable),
        (stream(START, chunk(content="")), Unavailable),
        (stream(START, 'data: {"choices":[{"delta":{"cont\n\n', *END), Unavailable),
        (stream(START, {"error": {"code": 502, "message": "Gone."}, **chunk("error")}, END[2]), Unavailable),
        (stream(START, {"error": {"code": 500, "message": "The prompt is too long."}}), TooLong),
        (stream(START, chunk("content_filter"), END[2]), Refused),
        (stream(chunk(refusal="No"), *END), Refused),
    ],
)
async def test_a_stream_that_went_wrong_is_never_an_answer(endpoint, reply, raised):
    endpoint.script(reply)
    async with client_of(endpoint.url, retry=ONCE) as client:
        with pytest.raises(raised):
            await client.put(HELLO)


@pytest.mark.parametrize(
    ("first", "again", "content_type"),
    [
        (b"", b"\n", "application/json"),
        (b"", b": keep-alive\n\n", "text/event-stream"),
        (events(START), events(chunk(content="")), "text/event-stream"),
    ],
)
async def test_keeping_the_connection_open_is_still_silence(first, again, content_type):
    async with (
        server_that_repeats(first, again, content_type) as url,
        client_of(url, timeout_s=0.1, retry=ONCE) as client,
    ):
        with pytest.raises(Unavailable, match="timeout_s"):
            await client.put(HELLO)
    assert client.recorder.usage.tokens_text == "unknown"


async def test_a_finished_reply_is_kept_though_its_connection_is_never_closed():
    async with (
        server_that_repeats(events(START, *END[:2]), b":\n\n") as url,
        client_of(url, timeout_s=0.5, retry=ONCE) as client,
    ):
        assert (await client.put(HELLO)).text == "Hallo"


async def test_a_server_that_ignores_the_limit_cannot_write_for_ever():
    async with (
        server_that_repeats(b"", events(chunk(content="ah" * 50))) as url,
        client_of(url, model={"max_output_tokens": 10}) as client,
    ):
        with pytest.raises(TooLong, match="cut off"):
            await client.put(HELLO)


async def test_neither_a_slow_reply_nor_the_wait_behind_it_is_silence(endpoint):
    endpoint.slots, endpoint.seconds_per_byte = 1, 0.0004
    endpoint.script("ah" * 1500, "Hallo")
    async with client_of(endpoint.url, timeout_s=0.8, retry=ONCE) as client:
        await asyncio.gather(client.put(HELLO), client.put(HELLO))
    assert min(attempt.seconds for attempt in client.recorder.attempts) > 0.8


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("stream_options", "Extra inputs are not permitted: stream_options"),
        ("stream", "Your organization must be verified to stream this model."),
        ("stream", "Bad request."),
    ],
)
async def test_a_server_that_rejects_streaming_is_asked_without(endpoint, field, message):
    endpoint.rewrite = lambda data, request: error(400, message) if field in request.body else None
    async with client_of(endpoint.url, retry=ONCE) as client:
        assert await client.ask("Hi") == ["de Hi"]
    assert endpoint.asked[-1].mode == "json_schema"


async def test_streams_that_report_no_usage_are_given_up_for_whole_replies(endpoint):
    endpoint.script(stream(START, END[0], END[2]), "Hallo", "Hallo")
    async with client_of(endpoint.url) as client:
        for _ in range(3):
            await client.put(HELLO)
    assert [body.get("stream") for body in endpoint.requests] == [True, None, None]
    assert client.recorder.usage.unknown_usage_requests == 1


async def test_extra_body_can_turn_streaming_off(endpoint):
    async with client_of(endpoint.url, extra_body={"stream": False}) as client:
        await client.ask()
    assert (endpoint.requests[0]["stream"], "stream_options" in endpoint.requests[0]) == (False, False)
