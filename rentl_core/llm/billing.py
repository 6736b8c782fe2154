"""What a call used and cost, from whichever fields its endpoint reports."""

from datetime import datetime

from pydantic import JsonValue

from rentl_core.llm.faults import may_be_billed
from rentl_core.llm.loose import amount, at, items_at, text_at
from rentl_core.llm.pricing import configured_price, price_of
from rentl_core.llm.replies import Response
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from rentl_schemas.usage import Usage

UNBILLED = Usage(request_count=1)
UNKNOWN = Usage(request_count=1, unknown_usage_requests=1, unknown_cost_requests=1)


class Tariff:
    """Making one blocks: it reads the price list."""

    def __init__(self, settings: ModelConfig, endpoint: EndpointConfig) -> None:
        self._settings, self._endpoint = settings, endpoint
        price_of(settings, endpoint)

    def at_most(self, input_tokens: int, output_tokens: int) -> Usage:
        # A provider may serve a flex request in its usual tier, at the usual price.
        tier = "default" if self._settings.service_tier == "flex" else None
        price = price_of(self._settings, self._endpoint, tier)
        costs = [price.cost(input_tokens, output_tokens, 0, written) for written in (0, input_tokens)] if price else []
        return Usage(
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            total_tokens=input_tokens + output_tokens,
            request_count=1,
            cost_usd=max(costs, default=None),
            unknown_cost_requests=int(price is None),
        )

    def usage_in(self, response: Response, sent_at: datetime | None = None) -> Usage:
        if response.status >= 300:
            return UNKNOWN if may_be_billed(response.status, response.content) else UNBILLED
        usage = at(response.document, "usage")
        prompt = _count(usage, "prompt_tokens", "input_tokens")
        reply = _count(usage, "completion_tokens", "output_tokens")
        total = _count(usage, "total_tokens")
        cost = _reported_cost(usage)
        if not prompt or (reply is None and total is None):  # No prompt is empty: proxies write 0 for "not counted".
            return UNKNOWN.model_copy(update={"cost_usd": cost, "unknown_cost_requests": 0}) if cost else UNKNOWN
        # Some endpoints leave reasoning out of the reply's count, but not out of the total or the bill.
        output = max(reply or 0, (total or 0) - prompt)
        left_out = 0 if reply is None else output - reply
        # Local servers show the thinking, but do not count it apart.
        reasoning = _count(usage, *_REASONING) or left_out or round(output * response.thinking_share)
        read, written = _count(usage, *_CACHE_READ) or 0, _count(usage, *_CACHE_WRITE) or 0
        # A price from the config outranks the cost that the endpoint reports. A list price does not.
        if cost is None or configured_price(self._settings):
            price = price_of(self._settings, self._endpoint, text_at(response.document, "service_tier"), sent_at)
            cost = price.cost(prompt, output, read, written) if price else None
        return Usage(
            input_tokens=prompt,
            output_tokens=output,
            total_tokens=prompt + output,
            cache_read_tokens=read,
            cache_write_tokens=written,
            reasoning_tokens=reasoning,
            request_count=1,
            tool_calls=len(items_at(response.document, "choices", 0, "message", "tool_calls")),
            cost_usd=cost,
            unknown_cost_requests=int(cost is None),
        )


_CACHE_READ = ("prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cache_read_input_tokens")
_CACHE_WRITE = ("prompt_tokens_details.cache_write_tokens", "cache_creation_input_tokens")
_REASONING = ("completion_tokens_details.reasoning_tokens", "reasoning_tokens")


def _count(usage: JsonValue, *paths: str) -> int | None:
    counts = (amount(at(usage, *path.split("."))) for path in paths)
    return next((int(count) for count in counts if count is not None), None)


def _reported_cost(usage: JsonValue) -> float | None:
    cost = amount(at(usage, "cost"))
    if cost is not None and at(usage, "is_byok"):  # With the user's own key, `cost` is only OpenRouter's fee.
        return cost + (amount(at(usage, "cost_details", "upstream_inference_cost")) or 0)
    return cost
