"""The pages of llama.cpp and Ollama are shaped as the real programs sent them; the others follow their manuals."""

import asyncio

import pytest

from benchmarks.simulation.replies import Reply, error
from rentl_core.llm.base import Question
from rentl_core.llm.errors import Fatal, TooLong
from tests.support.models import client_of

LLAMA_CPP = {"/props": {"default_generation_settings": {"n_ctx": 4096}, "total_slots": 3}}
ROUTER = {
    "/props": {"role": "router", "default_generation_settings": {"n_ctx": 0}},
    "/props?model=simulated": LLAMA_CPP["/props"],
}
OLLAMA = {"/api/ps": {"models": [{"name": "other:8b"}, {"name": "simulated:latest", "context_length": 4096}]}}
VLLM = {"/v1/models": {"data": [{"id": "simulated", "max_model_len": 4096}]}}
LOADED = {"id": "simulated", "config": {"context_length": 4096, "parallel": 2}}
LM_STUDIO = {"/api/v1/models": {"models": [{"loaded_instances": []}, {"loaded_instances": [LOADED]}]}}
TEMPLATE_SWITCH = {"chat_template_kwargs": {"enable_thinking": False}}


def of_tokens(count, **more):
    return Question(user="word" * count, **more)


def counted(prompt_tokens, completion_tokens=5, **more):
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}
    return Reply({"choices": [{"message": {"content": "Hallo"}, "finish_reason": "stop"}], "usage": usage, **more})


@pytest.mark.parametrize(
    ("pages", "said", "switch"),
    [
        (LLAMA_CPP, "llama.cpp, with 3 slots and a context of 4,096 tokens. Requests go 3 at", TEMPLATE_SWITCH),
        (ROUTER, "llama.cpp, with 3 slots", TEMPLATE_SWITCH),
        (OLLAMA, "Ollama, with a context of 4,096 tokens. Requests go 1 at", {"reasoning_effort": "none"}),
        (VLLM, "vLLM, with a context of 4,096 tokens. Requests go 8 at", TEMPLATE_SWITCH),
        (LM_STUDIO, "LM Studio, with 2 slots", {"reasoning_effort": "none"}),
    ],
)
async def test_a_local_server_is_recognised_and_gets_a_low_temperature_and_no_thinking(endpoint, pages, said, switch):
    endpoint.pages = pages
    async with client_of(endpoint.url) as client:
        assert await (await client.model()).context_tokens() == 4096
        await client.ask()
    (body,), (notice,) = endpoint.requests, client.recorder.notices
    assert body.items() >= {"temperature": 0, **switch}.items()
    assert said in notice.message


@pytest.mark.parametrize("page", [None, "<html>", [], {"models": 1, "data": [1]}])
async def test_another_server_gets_only_what_the_user_set(endpoint, page):
    endpoint.pages = dict.fromkeys(("/v1/models", "/props", "/api/ps", "/api/v1/models"), page)
    async with client_of(endpoint.url) as client:
        await client.ask()
        assert await (await client.model()).context_tokens() is None
    assert endpoint.requests[0].keys() == {
        "model",
        "messages",
        "max_tokens",
        "stream",
        "stream_options",
        "response_format",
    }


@pytest.mark.parametrize(
    ("pages", "options", "at_once"),
    [
        (LLAMA_CPP, {}, 3),
        (LLAMA_CPP, {"concurrency": {"max_parallel_requests": 8}}, 3),
        (LLAMA_CPP, {"concurrency": {"max_parallel_requests": 2}}, 2),
        (LLAMA_CPP, {"max_parallel_requests": 4}, 4),
        (LLAMA_CPP, {"share": 2}, 1),
        (OLLAMA, {"concurrency": {"max_parallel_requests": 2}}, 2),
    ],
)
async def test_slots_follow_the_server_within_what_the_user_set(endpoint, pages, options, at_once):
    endpoint.pages, holding = pages, []

    async def hold(model):
        async with model.slot():
            holding.append(model)
            await asyncio.Event().wait()

    async with client_of(endpoint.url, **options) as client:
        model = await client.model()
        await model.context_tokens()
        holders = [asyncio.create_task(hold(model)) for _ in range(9)]
        await asyncio.sleep(0)
        assert len(holding) == at_once
        for holder in holders:
            holder.cancel()


async def test_a_server_is_asked_once_and_only_when_there_is_work(endpoint):
    paths, page = [], endpoint.page
    endpoint.page = lambda path: paths.append(path) or page(path)
    async with client_of(endpoint.url) as client:
        await client.model()
        assert paths == []
        await asyncio.gather(*(client.ask() for _ in range(5)))
    assert sorted(paths) == ["/api/ps", "/api/v1/models", "/props", "/v1/models"]


async def test_a_server_that_is_still_loading_is_asked_again(endpoint):
    endpoint.pages, page, loading = LLAMA_CPP, endpoint.page, error(503, "Loading model")
    endpoint.page = lambda path: page(path) if endpoint.asked else loading
    endpoint.script(loading)
    async with client_of(endpoint.url) as client:
        await client.ask()
    assert [body.get("temperature") for body in endpoint.requests] == [None, 0]


async def test_ollama_is_made_to_load_the_model_so_that_it_tells_the_context(endpoint):
    endpoint.pages, page = {"/api/ps": {"models": []}}, endpoint.page

    def load(path):
        endpoint.pages = OLLAMA if path == "/api/generate" else endpoint.pages
        return page(path)

    endpoint.page = load
    async with client_of(endpoint.url) as client:
        assert await (await client.model()).context_tokens() == 4096


@pytest.mark.parametrize(
    ("pages", "reply"),
    [
        (OLLAMA, counted(4096)),
        (OLLAMA, counted(2050)),
        (OLLAMA, counted(3900, 300)),
        ({}, counted(2050, system_fingerprint="fp_ollama")),
    ],
    ids=["to the context", "to half of it", "during the reply", "behind a gateway"],
)
async def test_an_answer_to_a_prompt_that_ollama_cut_is_not_used(endpoint, pages, reply):
    endpoint.pages = pages
    endpoint.script(reply)
    async with client_of(endpoint.url) as client:
        with pytest.raises(TooLong, match="Ollama"):
            await client.put(of_tokens(3500))
    assert client.recorder.usage.input_tokens > 2000


@pytest.mark.parametrize(("estimate", "read"), [(2000, 2050), (3500, 2400), (3000, 4000)])
async def test_a_poor_estimate_is_not_taken_for_a_cut(endpoint, estimate, read):
    endpoint.pages = OLLAMA
    endpoint.script(counted(read))
    async with client_of(endpoint.url) as client:
        assert (await client.put(of_tokens(estimate))).text == "Hallo"
    assert endpoint.requests[0]["max_tokens"] == 4096 - estimate


async def test_ollama_is_not_sent_what_it_would_cut(endpoint):
    endpoint.pages = OLLAMA
    async with client_of(endpoint.url) as client:
        with pytest.raises(TooLong, match="OLLAMA_CONTEXT_LENGTH"):
            await client.put(of_tokens(5000))
        with pytest.raises(Fatal, match=r"no room for the instructions.*OLLAMA_CONTEXT_LENGTH"):
            await client.put(of_tokens(10, system="word" * 5000))
    assert endpoint.requests == []


async def test_slots_that_share_too_small_a_context_are_used_fewer_at_a_time(endpoint):
    endpoint.pages, full = LLAMA_CPP, error(500, "Context size has been exceeded.")
    endpoint.script(full, full)
    async with client_of(endpoint.url, retry={"max_retries": 0}) as client:
        with pytest.raises(TooLong):  # Alone, it is simply too long.
            await client.ask()
        assert len(endpoint.requests) == 2
        endpoint.base_seconds = 0.02
        await asyncio.gather(*(client.ask() for _ in range(3)))
    assert endpoint.peak_in_flight == 1
    assert "--ctx-size to use them all" in client.recorder.notices[-1].message


async def test_vllm_gets_no_limit_that_might_not_fit(endpoint):
    endpoint.pages = VLLM
    endpoint.script("Hallo", "Hallo")
    async with client_of(endpoint.url) as client:
        await client.put(of_tokens(500))
        await client.put(of_tokens(500, max_output_tokens=100))
    assert [body.get("max_tokens") for body in endpoint.requests] == [None, 100]


@pytest.mark.parametrize(
    ("theirs", "sent"),
    [({"enable_thinking": True}, {"enable_thinking": True}), ({"a": 1}, {"enable_thinking": False, "a": 1})],
)
async def test_extra_body_is_joined_with_the_thinking_switch(endpoint, theirs, sent):
    endpoint.pages = LLAMA_CPP
    async with client_of(endpoint.url, extra_body={"chat_template_kwargs": theirs}) as client:
        await client.ask()
    assert endpoint.requests[0]["chat_template_kwargs"] == sent
