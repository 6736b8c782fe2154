"""What a call used and cost, from whichever fields its endpoint reports."""

from dataclasses import dataclass

from pydantic import JsonValue

from rentl_core.llm.loose import amount, at
from rentl_core.llm.pricing import Price
from rentl_core.llm.replies import Response
from rentl_schemas.usage import Usage

UNBILLED = Usage(request_count=1)
UNKNOWN = Usage(request_count=1, unknown_usage_requests=1, unknown_cost_requests=1)


@dataclass(frozen=True)
class Tariff:
    price: Price | None
    is_configured: bool
    """A price from the config outranks the cost that the endpoint reports. A list price does not."""

    def at_most(self, input_tokens: int, output_tokens: int) -> Usage:
        return Usage(
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            total_tokens=input_tokens + output_tokens,
            request_count=1,
            cost_usd=self.price.cost(input_tokens, output_tokens) if self.price else None,
            unknown_cost_requests=int(self.price is None),
        )

    def usage_in(self, response: Response) -> Usage:
        if response.status >= 300:
            return UNBILLED
        usage = at(response.document, "usage")
        prompt = _count(usage, "prompt_tokens", "input_tokens")
        reply = _count(usage, "completion_tokens", "output_tokens")
        total = _count(usage, "total_tokens")
        cost = _reported_cost(usage)
        if not prompt or (reply is None and total is None):  # No prompt is empty: proxies write 0 for "not counted".
            return UNKNOWN.model_copy(update={"cost_usd": cost, "unknown_cost_requests": 0}) if cost else UNKNOWN
        # Some endpoints leave reasoning out of the reply's count, but not out of the total or the bill.
        reply = max(reply or 0, (total or 0) - prompt)
        cached = _count(usage, *_CACHE_READ) or 0
        if self.price and (self.is_configured or cost is None):
            cost = self.price.cost(prompt, reply, cached)
        calls = at(response.document, "choices", 0, "message", "tool_calls")
        return Usage(
            input_tokens=prompt,
            output_tokens=reply,
            total_tokens=prompt + reply,
            cache_read_tokens=cached,
            cache_write_tokens=_count(usage, *_CACHE_WRITE) or 0,
            reasoning_tokens=_count(usage, *_REASONING) or 0,
            request_count=1,
            tool_calls=len(calls) if isinstance(calls, list) else 0,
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
