"""Tokens and money."""

from typing import Literal, Self

from rentl_schemas.base import Record


class Usage(Record):
    """A sum over requests. What an endpoint did not report is counted as unknown, never as zero."""

    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    request_count: int = 0
    tool_calls: int = 0
    cost_usd: float | None = None
    """The cost of the requests whose price is known; None if there is no such request."""
    unknown_usage_requests: int = 0
    """Requests that may have been billed, but whose tokens were not reported."""
    unknown_cost_requests: int = 0
    """Requests that may have been billed, but are not in `cost_usd`."""

    def __add__(self, other: Self) -> "Usage":
        counts = {name: getattr(self, name) + getattr(other, name) for name in _COUNTS}
        costs = [cost for cost in (self.cost_usd, other.cost_usd) if cost is not None]
        return Usage(**counts, cost_usd=sum(costs) if costs else None)

    def __sub__(self, earlier: Self) -> "Usage":
        counts = {name: getattr(self, name) - getattr(earlier, name) for name in _COUNTS}
        return Usage(**counts, cost_usd=None if self.cost_usd is None else self.cost_usd - (earlier.cost_usd or 0))

    @property
    def tokens_text(self) -> str:
        if not self.unknown_usage_requests:
            return f"{self.total_tokens:,}"
        return f"{self.total_tokens:,} + unknown" if self.total_tokens else "unknown"

    @property
    def cost_text(self) -> str:
        if self.cost_usd is None:
            return "unknown" if self.unknown_cost_requests else "$0.00"
        amount = f"${self.cost_usd:,.4f}" if 0 < self.cost_usd < 0.1 else f"${self.cost_usd:,.2f}"
        return f"{amount} + unknown" if self.unknown_cost_requests else amount


_COUNTS = [name for name in Usage.model_fields if name != "cost_usd"]


class Attempt(Record):
    """One call to a model, whether or not anything came of it."""

    request_id: str
    endpoint: str
    model: str
    status: Literal["ok", "failed"]
    is_retry: bool = False
    usage: Usage
    seconds: float
    error: str | None = None
    """What the endpoint said, with keys removed."""
