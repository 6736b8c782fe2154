"""Hosted providers, as their manuals describe them."""

import json

import pytest

from benchmarks.simulation.replies import Reply, error
from rentl_core.llm import dialects, remote
from rentl_core.llm.base import Question
from rentl_core.llm.errors import Fatal, TooLong, Unavailable
from rentl_core.llm.forms import Forms
from rentl_core.llm.waits import silence_seconds
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from rentl_schemas.config.pipeline import RetryConfig
from tests.support.models import client_of, question

OPENAI, OPENROUTER = "https://api.openai.com/v1", "https://openrouter.ai/api/v1"
SHORT = Question(user="Hello", max_output_tokens=50)
FLEX = {"service_tier": "flex"}


def body(url, asked=None, extra_body=None, **settings):
    endpoint = EndpointConfig(provider_name="any", base_url=url, extra_body=extra_body or {})
    forms = Forms(ModelConfig(**{"model_id": "a/b", **settings}), endpoint)
    return json.loads(forms.body(forms.first(None), asked or question(), 99))


def tuning(sent):
    return {
        name: sent[name]
        for name in ("reasoning_effort", "reasoning", "thinking", "temperature", "top_p")
        if name in sent
    }


@pytest.fixture
def poses_as(monkeypatch):
    return lambda dialect: monkeypatch.setitem(vars(dialects)["_BY_DOMAIN"], "127.0.0.1", dialect)


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        (OPENAI, {"reasoning_effort": "none"}),
        (OPENROUTER, {"reasoning": {"effort": "none"}}),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", {"reasoning_effort": "none"}),
        ("https://api.deepseek.com/v1", {"thinking": {"type": "disabled"}}),
        ("https://api.anthropic.com/v1", {"thinking": {"type": "disabled"}}),
        ("https://notopenai.com/v1", {}),
    ],
)
def test_by_default_thinking_is_off_and_no_sampling_is_sent(url, sent):
    assert tuning(body(url)) == sent


def test_the_users_word_on_thinking_holds():
    assert tuning(body(OPENROUTER, reasoning_effort="high")) == {"reasoning": {"effort": "high"}}
    assert tuning(body(OPENAI, reasoning_effort="high")) == {"reasoning_effort": "high"}
    assert tuning(body(OPENROUTER, extra_body={"reasoning_effort": "low"})) == {"reasoning_effort": "low"}


@pytest.mark.parametrize(
    ("accepted", "message", "efforts"),
    [
        (["low"], "Unsupported value: 'reasoning_effort' does not support that.", ["none", "minimal", "low", "low"]),
        ([None], "Unrecognized request argument supplied: reasoning_effort", ["none", None, None]),
        ([None], "No endpoints found that can handle the requested parameters.", ["none", None, None]),
    ],
)
async def test_a_model_gets_the_least_thinking_that_it_takes(endpoint, poses_as, accepted, message, efforts):
    poses_as(dialects.OPENAI)
    rejection = error(400, message)
    endpoint.rewrite = lambda data, request: None if request.body.get("reasoning_effort") in accepted else rejection
    async with client_of(endpoint.url, retry={"max_retries": 0}) as client:
        await client.ask()
        await client.ask()
    assert [sent.get("reasoning_effort") for sent in endpoint.requests] == efforts
    assert [(notice.level, message in notice.message) for notice in client.recorder.notices] == [("info", True)]


async def test_an_effort_that_the_user_chose_is_dropped_with_a_warning(endpoint):
    endpoint.script(error(400, '"small" does not support thinking'))
    async with client_of(endpoint.url, model={"reasoning_effort": "low"}) as client:
        await client.ask()
    (notice,) = client.recorder.notices
    assert (notice.level, 'rejects reasoning_effort = "low"' in notice.message) == ("warn", True)


@pytest.mark.parametrize(
    "spent",
    [
        Reply({"choices": [{"finish_reason": "length", "message": {"reasoning": "Hm"}}]}),
        Reply({"choices": [{"finish_reason": "length", "message": {"content": "<think>Hm</think>Hal"}}]}),
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
async def test_a_model_that_turns_out_to_think_gets_room_for_it(endpoint, spent):
    endpoint.script(spent, "<think>Hm</think>Hallo", spent)
    async with client_of(endpoint.url) as client:
        assert (await client.put(SHORT)).text == "Hallo"
        with pytest.raises(TooLong):
            await client.put(SHORT)
    assert [sent["max_tokens"] for sent in endpoint.requests] == [50, 4096, 4096]
    (notice,) = client.recorder.notices
    assert 'try reasoning_effort = "none"' in notice.message


@pytest.mark.parametrize(
    ("url", "model_id", "mark"),
    [(OPENAI, "gpt-6-luna", "prompt_cache_breakpoint"), (OPENROUTER, "anthropic/claude", "cache_control")],
)
def test_requests_differ_only_after_the_mark_for_the_cache(url, model_id, mark):
    first, second = (body(url, question(text), model_id=model_id) for text in ("One", "Two"))
    assert first["messages"].pop() != second["messages"].pop()
    assert first == second
    assert mark in first["messages"][0]["content"][-1]


async def test_a_model_that_rejects_the_marks_is_asked_without(endpoint, poses_as):
    poses_as(dialects.OPENAI)
    endpoint.script(error(400, "prompt_cache_options is not supported on this model."))
    async with client_of(endpoint.url) as client:
        assert await client.ask("Hi") == ["de Hi"]
    assert ["prompt_cache" in json.dumps(sent) for sent in endpoint.requests] == [True, False]


async def test_flex_waits_for_capacity_without_using_up_retries(endpoint, monkeypatch):
    monkeypatch.setattr(remote, "FLEX_RETRY", RetryConfig(backoff_s=0.001, max_backoff_s=0.001))
    monkeypatch.setattr(remote, "FLEX_SECONDS", 0.01)
    busy = error(429, "Resource unavailable.")
    endpoint.script(*[busy] * 6)
    async with client_of(endpoint.url, model=FLEX, retry={"max_retries": 0}) as client:
        assert await client.ask("Hi") == ["de Hi"]
        endpoint.rewrite = lambda data, request: busy
        with pytest.raises(Unavailable, match="remove service_tier"):
            await client.ask()
    assert {sent["service_tier"] for sent in endpoint.requests} == {"flex"}


async def test_a_rejected_tier_stops_the_run_instead_of_doubling_its_price(endpoint):
    endpoint.script(Reply({"error": {"message": "Invalid value.", "param": "service_tier"}}, 400))
    async with client_of(endpoint.url, model=FLEX) as client:
        with pytest.raises(Fatal, match="Remove service_tier from the model's settings"):
            await client.ask()
    assert len(endpoint.requests) == 1


def test_slow_kinds_of_model_may_be_silent_for_longer_unless_the_user_says_otherwise():
    def seconds(dialect, settings, **options):
        endpoint = EndpointConfig(provider_name="any", base_url=OPENAI, **options)
        return silence_seconds(endpoint, ModelConfig(model_id="any", **settings), dialect)

    assert (seconds(dialects.OPENAI, {}), seconds(dialects.OLLAMA, {}), seconds(dialects.OPENAI, FLEX)) == (
        180,
        600,
        900,
    )
    assert seconds(dialects.OLLAMA, FLEX, timeout_s=180) == 180
