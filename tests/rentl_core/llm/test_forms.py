import asyncio
import json

import pytest

from benchmarks.simulation.replies import Reply, error
from rentl_core.llm.errors import Fatal, Refused, TooLong, Unavailable, Unreadable
from rentl_core.llm.forms import MODES, Forms
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig, OpenRouterRouting
from tests.support.models import Recorder, client_of, question


def modes_sent(endpoint):
    return [request.mode for request in endpoint.take()]


def rejecting(endpoint, reply, when):
    endpoint.rewrite = lambda data, request: reply if when(request) else None


@pytest.mark.parametrize("mode", MODES)
async def test_the_best_mode_is_found_once_and_remembered_without_using_up_retries(endpoint, mode):
    endpoint.modes = MODES[MODES.index(mode) :]
    recorder = Recorder()
    async with client_of(endpoint.url, recorder=recorder, retry={"max_retries": 0}) as client:
        assert await client.ask("Hi") == await client.ask("Hi") == ["de Hi"]
    assert modes_sent(endpoint) == [*MODES[: MODES.index(mode) + 1], mode]
    assert recorder.usage.unknown_usage_requests == 0
    async with client_of(endpoint.url, recorder=recorder) as client:
        await client.ask()
    assert modes_sent(endpoint) == [mode]


async def test_finding_the_mode_costs_each_slot_one_rejection_a_step(endpoint):
    endpoint.modes = ["tool"]
    async with client_of(endpoint.url, max_parallel_requests=4) as client:
        await asyncio.gather(*(client.ask() for _ in range(20)))
    sent = modes_sent(endpoint)
    assert sent.count("tool") == 20
    assert len(sent) <= 24


async def test_a_mode_that_stops_working_is_replaced(endpoint):
    endpoint.modes = ["json_object"]
    async with client_of(endpoint.url) as client:
        await client.ask()
        endpoint.modes = ["json_schema"]
        assert await client.ask("Hi") == ["de Hi"]
    assert list(client.recorder.modes.values()) == ["json_schema"]


async def test_a_mode_that_is_accepted_but_brings_nothing_is_given_up(endpoint):
    rejecting(endpoint, "", lambda request: request.mode == "json_schema")
    async with client_of(endpoint.url) as client:
        for _ in range(3):
            with pytest.raises(Unreadable):
                await client.ask()
        assert await client.ask("Hi") == ["de Hi"]
    assert list(client.recorder.modes.values()) == ["tool"]


async def test_a_configured_mode_is_the_only_one_tried(endpoint):
    endpoint.modes = ["text"]
    async with client_of(endpoint.url, structured_output="tool", strict_tools=True) as client:
        with pytest.raises(Unavailable, match="structured_output"):
            await client.ask()
    assert [body["tools"][0]["function"]["strict"] for body in endpoint.requests] == [True]


@pytest.mark.parametrize(
    "reply",
    [
        Reply({"error": "'response_format.type' must be 'json_object' or 'text'"}, 400),
        Reply({"detail": [{"loc": ["body", "response_format"], "msg": "Bad", "input": "content filter"}]}, 422),
        error(404, "No endpoints found that can handle the requested parameters."),
        error(500, "Failed to parse grammar"),
        error(400, "Invalid response_format in {temperature: 0.2, max_tokens: 4096}"),
        Reply("Bad Request", 400),
    ],
)
async def test_a_mode_may_be_rejected_in_any_words(endpoint, reply):
    rejecting(endpoint, reply, lambda request: request.mode == "json_schema")
    async with client_of(endpoint.url, retry={"max_retries": 0}, model={"temperature": 0.2}) as client:
        assert await client.ask("Hi") == ["de Hi"]
    assert (endpoint.asked[-1].mode, endpoint.requests[-1]["temperature"]) == ("tool", 0.2)


@pytest.mark.parametrize(
    ("message", "raised"),
    [
        ("The response_format request was blocked by the content filter.", Refused),
        ("The messages, tools and schema exceed the context length.", TooLong),
    ],
)
async def test_a_filter_or_an_overflow_is_never_taken_for_an_unsupported_mode(endpoint, message, raised):
    endpoint.script(error(400, message))
    async with client_of(endpoint.url) as client:
        with pytest.raises(raised):
            await client.ask()
        await client.ask()
    assert modes_sent(endpoint) == ["json_schema", "json_schema"]


async def test_an_unexplained_rejection_of_one_request_does_not_change_the_mode(endpoint):
    rejecting(endpoint, Reply("No.", 400), lambda request: "odd" in request.user)
    async with client_of(endpoint.url) as client:
        with pytest.raises(Unavailable):
            await client.ask("odd")
        endpoint.take()
        await client.ask()
        with pytest.raises(Unavailable):
            await client.ask("odd")
    assert modes_sent(endpoint) == ["json_schema", "json_schema"]


async def test_a_reasoning_model_gets_only_the_parameters_it_takes(endpoint):
    complaints = {
        "max_tokens": "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
        "temperature": "Unsupported value: 'temperature' does not support 0.2 with this model.",
    }
    endpoint.rewrite = lambda data, request: next(
        (error(400, words) for name, words in complaints.items() if name in request.body), None
    )
    settings = {"reasoning_effort": "low", "temperature": 0.2, "top_p": 1.0}
    async with client_of(endpoint.url, retry={"max_retries": 0}, model=settings) as client:
        await client.ask()
        endpoint.take()
        await client.ask()
    (body,) = endpoint.requests
    assert (body["max_completion_tokens"], body["reasoning_effort"], body["top_p"]) == (4096, "low", 1)
    assert body["response_format"]["type"] == "json_schema"
    (notice,) = client.recorder.notices
    assert (notice.level, notice.message[:56]) == ("warn", "simulated rejects temperature, so requests go without it")
    assert [attempt.error for attempt in client.recorder.attempts] == [None] * 4


async def test_a_parameter_that_is_rejected_without_being_named_does_not_cost_the_schema(endpoint):
    unnamed = error(404, "No endpoints found that can handle the requested parameters.")
    rejecting(endpoint, unnamed, lambda request: "temperature" in request.body)
    async with client_of(endpoint.url, model={"temperature": 0.2}) as client:
        await client.ask()
    assert modes_sent(endpoint) == ["json_schema", "json_schema"]


async def test_the_settings_reach_the_endpoint(endpoint):
    settings = {"temperature": 0.0, "frequency_penalty": 0.5, "max_output_tokens": 99}
    options = {"extra_body": {"thinking": {"type": "disabled"}}, "token_limit_name": "max_completion_tokens"}
    async with client_of(endpoint.url, model=settings, **options) as client:
        await client.ask()
    (body,) = endpoint.requests
    del body["messages"], body["response_format"]
    assert body == {
        "model": "simulated",
        "max_completion_tokens": 99,
        "temperature": 0,
        "stream": True,
        "stream_options": {"include_usage": True},
        "frequency_penalty": 0.5,
        "thinking": {"type": "disabled"},
    }


async def test_a_rejected_extra_field_is_named(endpoint):
    endpoint.script(error(400, "Unrecognized request argument supplied: thinking"))
    async with client_of(endpoint.url, extra_body={"thinking": False}) as client:
        with pytest.raises(Fatal, match="Remove thinking from extra_body"):
            await client.ask()
    assert len(endpoint.requests) == 1


def test_openrouter_gets_its_routing_and_openai_its_own_name_for_the_limit():
    def body(url, **options):
        forms = Forms(ModelConfig(model_id="a/b"), EndpointConfig(provider_name="any", base_url=url, **options))
        return json.loads(forms.body(forms.first(None), question(), 99))

    routed = body("https://openrouter.ai/api/v1", openrouter_provider=OpenRouterRouting(sort="price"))
    assert routed["provider"] == {"require_parameters": True, "sort": "price"}
    assert "max_completion_tokens" in body("https://api.openai.com/v1")
