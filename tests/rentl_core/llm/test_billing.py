import json
from datetime import UTC, datetime

import pytest

from benchmarks.simulation.replies import Reply
from rentl_core.llm.billing import Tariff
from rentl_core.llm.errors import TooLong
from rentl_core.llm.pricing import estimate_tokens, price_of
from rentl_core.llm.replies import Response
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from tests.support.models import client_of

PRICES = {"input_cost_per_mtok": 2.0, "output_cost_per_mtok": 10.0}
COUNTS = {"prompt_tokens": 1000, "completion_tokens": 100}
CACHE_PRICES = {**PRICES, "cache_read_cost_per_mtok": 1.0, "cache_write_cost_per_mtok": 3.0}
OPENAI = "https://api.openai.com/v1"


def tariff(url=OPENAI, model_id="gpt-6-luna", **settings):
    return Tariff(ModelConfig(model_id=model_id, **settings), EndpointConfig(provider_name="any", base_url=url))


def billed(usage, at=None, when=None, **reply):
    return (at or tariff()).usage_in(Response(200, {}, json.dumps({"usage": usage, **reply}).encode()), when)


@pytest.mark.parametrize(
    "usage",
    [
        {**COUNTS, "prompt_tokens_details": {"cached_tokens": 400}},
        {**COUNTS, "prompt_cache_hit_tokens": 400, "prompt_tokens_details": None},
        {"input_tokens": 1000, "output_tokens": 100, "cache_read_input_tokens": 400},
        {"prompt_tokens": 1000, "completion_tokens": 30, "total_tokens": 1100, "prompt_cache_hit_tokens": 400},
    ],
)
def test_usage_is_read_in_every_dialect(usage):
    found = billed(usage, tariff(**CACHE_PRICES))
    assert (found.input_tokens, found.output_tokens, found.cache_read_tokens) == (1000, 100, 400)
    assert found.cost_usd == pytest.approx(0.0026)


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}, {"prompt_tokens": 5}])
def test_missing_usage_is_unknown_and_not_free(usage):
    assert (billed(usage).tokens_text, billed(usage).cost_text) == ("unknown", "unknown")


def test_a_reported_cost_outranks_the_list_price_but_not_a_configured_one():
    usage = {**COUNTS, "cost": 0.5}
    assert billed(usage).cost_usd == 0.5
    assert billed({**usage, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}).cost_usd == 2.5
    assert billed(usage, tariff(**PRICES)).cost_usd == pytest.approx(0.003)


def test_cache_writes_cost_more_and_are_reserved_for():
    usage = {**COUNTS, "prompt_tokens_details": {"cached_tokens": 200, "cache_write_tokens": 800}}
    assert billed(usage, tariff(**CACHE_PRICES)).cost_usd == pytest.approx((200 * 1 + 800 * 3 + 100 * 10) / 1e6)
    assert billed(usage).cost_usd == pytest.approx((200 * 0.01 + 800 * 0.125 + 100 * 0.5) / 1e6)
    assert tariff().at_most(1000, 100).cost_usd == pytest.approx((1000 * 0.125 + 100 * 0.5) / 1e6)


def test_a_request_costs_what_the_tier_that_served_it_costs():
    flex, full = tariff(service_tier="flex"), billed(COUNTS).cost_usd
    assert billed(COUNTS, flex, service_tier="flex").cost_usd == pytest.approx(full / 2)
    assert billed(COUNTS, flex, service_tier="default").cost_usd == pytest.approx(full)
    assert billed(COUNTS, service_tier="unheard of").cost_usd == pytest.approx(full)
    assert flex.at_most(1000, 100).cost_usd >= full


@pytest.mark.parametrize(("day", "hour", "times"), [(21, 2, 2), (21, 5, 1), (25, 9, 2), (26, 9, 1), (27, 2, 1)])
def test_deepseek_costs_double_in_the_peak_hours_of_working_days(day, hour, times):
    deepseek = tariff("https://api.deepseek.com/v1", "deepseek-flash")
    cost = billed(COUNTS, deepseek, datetime(2026, 12, day, hour, tzinfo=UTC)).cost_usd
    assert cost == pytest.approx(times * (1000 * 0.15 + 100 * 0.6) / 1e6)


@pytest.mark.parametrize(
    ("usage", "message"),
    [
        ({**COUNTS, "completion_tokens_details": {"reasoning_tokens": 75}}, {"content": "Ja"}),
        ({"prompt_tokens": 1000, "completion_tokens": 25, "total_tokens": 1100}, {"content": "Ja"}),
        (COUNTS, {"content": "Ja!!", "reasoning_content": "Hmm, well..."}),
        (COUNTS, {"content": None, "reasoning": "Hmm, well...", "tool_calls": [{"function": {"arguments": "{}"}}]}),
        (COUNTS, {"content": f"<think>{'Hmm.' * 15}</think>Ja!!!"}),
    ],
)
def test_thinking_is_part_of_the_output_however_it_is_reported(usage, message):
    found = billed(usage, choices=[{"message": message}])
    assert (found.output_tokens, found.reasoning_tokens) == (100, 75)


def test_an_empty_pair_of_think_tags_is_no_thinking():
    assert billed(COUNTS, choices=[{"message": {"content": "<think>\n\n</think>Ja"}}]).reasoning_tokens == 0


async def test_a_reply_that_was_cut_off_is_still_paid_for(endpoint):
    endpoint.script(Reply({"choices": [{"finish_reason": "length", "message": {}}], "usage": COUNTS}))
    async with client_of(endpoint.url, model=PRICES) as client:
        with pytest.raises(TooLong, match="reasoning used up"):
            await client.ask()
    assert client.recorder.usage.cost_usd == pytest.approx(0.003)


async def test_the_reservation_covers_what_is_spent(endpoint):
    async with client_of(endpoint.url, model=PRICES) as client:
        await client.ask(*["図書室で見つけた古い手紙"] * 20)
    (reserved,), spent = client.recorder.reserved, client.recorder.usage
    assert reserved.input_tokens >= spent.input_tokens > 0
    assert reserved.cost_usd >= spent.cost_usd > 0


async def test_a_local_model_is_not_priced_by_its_name(endpoint):
    async with client_of(endpoint.url, model={"model_id": "gpt-4o-mini"}) as client:
        await client.ask()
    assert client.recorder.usage.cost_text == client.recorder.reserved[0].cost_text == "unknown"


def test_a_known_provider_has_a_list_price_offline():
    def price(url, model_id="gpt-4o-mini"):
        return price_of(ModelConfig(model_id=model_id), EndpointConfig(provider_name="any", base_url=url))

    listed = price("https://api.openai.com/v1")
    assert 0 < listed.cache_read_per_mtok < listed.input_per_mtok < listed.output_per_mtok
    assert price("https://api.openai.com/v1", "my-own") is None
    assert price("https://reseller.example/v1") is None


def test_japanese_takes_more_tokens_a_character_than_english():
    assert [estimate_tokens(text) for text in ("", "Good morning", "おはようございます")] == [0, 3, 9]
