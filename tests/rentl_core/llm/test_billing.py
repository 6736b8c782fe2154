import json

import pytest

from benchmarks.simulation.replies import Reply
from rentl_core.llm.billing import Tariff
from rentl_core.llm.errors import TooLong
from rentl_core.llm.pricing import Price, estimate_tokens, price_of
from rentl_core.llm.replies import Response
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from tests.support.models import client_of

PRICES = {"input_cost_per_mtok": 2.0, "output_cost_per_mtok": 10.0}
COUNTS = {"prompt_tokens": 1000, "completion_tokens": 100}
LIST_PRICE = Tariff(Price(input_per_mtok=2, output_per_mtok=10, cache_read_per_mtok=1), is_configured=False)


def billed(usage, tariff=LIST_PRICE):
    return tariff.usage_in(Response(200, {}, json.dumps({"usage": usage}).encode()))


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
    found = billed(usage)
    assert (found.input_tokens, found.output_tokens, found.cache_read_tokens) == (1000, 100, 400)
    assert found.cost_usd == pytest.approx(0.0026)


@pytest.mark.parametrize("usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}, {"prompt_tokens": 5}])
def test_missing_usage_is_unknown_and_not_free(usage):
    assert (billed(usage).tokens_text, billed(usage).cost_text) == ("unknown", "unknown")


def test_a_reported_cost_outranks_the_list_price_but_not_a_configured_one():
    usage = {**COUNTS, "cost": 0.5}
    assert billed(usage).cost_usd == 0.5
    assert billed({**usage, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}).cost_usd == 2.5
    assert billed(usage, Tariff(LIST_PRICE.price, is_configured=True)).cost_usd == pytest.approx(0.003)


async def test_a_reply_that_was_cut_off_is_still_paid_for(endpoint):
    endpoint.script(Reply({"choices": [{"finish_reason": "length", "message": {}}], "usage": COUNTS}))
    async with client_of(endpoint.url, model=PRICES) as client:
        with pytest.raises(TooLong, match="reasoning used up"):
            await client.ask()
    assert client.ledger.usage.cost_usd == pytest.approx(0.003)


async def test_the_reservation_covers_what_is_spent(endpoint):
    async with client_of(endpoint.url, model=PRICES) as client:
        await client.ask(*["図書室で見つけた古い手紙"] * 20)
    (reserved,), spent = client.ledger.reserved, client.ledger.usage
    assert reserved.input_tokens >= spent.input_tokens > 0
    assert reserved.cost_usd >= spent.cost_usd > 0


async def test_a_local_model_is_not_priced_by_its_name(endpoint):
    async with client_of(endpoint.url, model={"model_id": "gpt-4o-mini"}) as client:
        await client.ask()
    assert client.ledger.usage.cost_text == client.ledger.reserved[0].cost_text == "unknown"


def test_a_known_provider_has_a_list_price_offline():
    def price(url, model_id="gpt-4o-mini"):
        return price_of(ModelConfig(model_id=model_id), EndpointConfig(provider_name="any", base_url=url))

    listed = price("https://api.openai.com/v1")
    assert 0 < listed.cache_read_per_mtok < listed.input_per_mtok < listed.output_per_mtok
    assert price("https://api.openai.com/v1", "my-own") is None
    assert price("https://reseller.example/v1") is None


def test_japanese_takes_more_tokens_a_character_than_english():
    assert [estimate_tokens(text) for text in ("", "Good morning", "おはようございます")] == [0, 3, 9]
