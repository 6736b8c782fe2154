"""A run's limit on money and tokens, which no request may be able to pass."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from rentl_core.errors import ConfigError, RunError
from rentl_core.llm.pricing import price_of
from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import ModelConfig
from rentl_schemas.config.operations import BudgetConfig
from rentl_schemas.options import RunOptions
from rentl_schemas.usage import Usage


class BudgetReached(RunError):
    code = "budget_reached"


class _Amount(NamedTuple):
    tokens: float = 0
    dollars: float = 0

    @staticmethod
    def of(usage: Usage) -> "_Amount":
        return _Amount(usage.total_tokens, usage.cost_usd or 0)

    def plus(self, other: "_Amount", times: int = 1) -> "_Amount":
        return _Amount(self.tokens + times * other.tokens, self.dollars + times * other.dollars)


def limits_of(config: Config, options: RunOptions) -> BudgetConfig:
    return BudgetConfig(
        max_cost_usd=options.max_cost_usd or config.budget.max_cost_usd,
        max_tokens=options.max_tokens or config.budget.max_tokens,
    )


def require_price(config: Config, model: ModelConfig) -> None:
    """Blocks."""
    if price_of(model, config.endpoint_for(model)) is None:
        raise ConfigError(
            f"The budget is in dollars, but the price of {model.model_id} is not known.",
            "Set input_cost_per_mtok and output_cost_per_mtok on the model, or budget in tokens.",
        )


class Budget:
    """Each request holds its worst case until its real cost is known, and one that is never told counts as that.

    Where `share` processes spend at once, each counts its own holds that many times, and asks `spent` for the total.
    """

    def __init__(self, limits: BudgetConfig, spent: Callable[[], Awaitable[Usage]], share: int = 1) -> None:
        self._limits, self._ask_spent, self._share = limits, spent, share
        self._spent: _Amount | None = None
        self._assumed = self._held = _Amount()
        self._in_flight = 0
        self._settled = asyncio.Event()
        self.reached: BudgetReached | None = None

    async def reserve(self, worst_case: Usage) -> None:
        if self._limits.max_cost_usd is None and self._limits.max_tokens is None:
            return
        while not self.reached:
            if self._spent is None or self._share > 1:
                stored = _Amount.of(await self._ask_spent())
                self._spent = stored if self._spent is None or self._share > 1 else self._spent
            held = self._held.plus(_Amount.of(worst_case))
            passed = self._passed(self._spent.plus(self._assumed).plus(held, self._share))
            if passed is None:
                self._held, self._in_flight = held, self._in_flight + 1
                return
            if self._in_flight:
                self._settled.clear()
                await self._settled.wait()
            else:
                self.stop(f"The next request could have passed the budget of {passed}.")
        raise self.reached

    def settle(self, worst_case: Usage, usage: Usage) -> None:
        if self._spent is None:
            return
        worst = _Amount.of(worst_case)
        self._held, self._in_flight = self._held.plus(worst, -1), self._in_flight - 1
        self._spent = self._spent.plus(_Amount.of(usage))
        unknown = _Amount(worst.tokens * usage.unknown_usage_requests, worst.dollars * usage.unknown_cost_requests)
        self._assumed = self._assumed.plus(unknown)
        self._settled.set()

    def stop(self, why: str) -> None:
        self.reached = self.reached or BudgetReached(why, "Run again to go on, or raise the budget.")

    def _passed(self, amount: _Amount) -> str | None:
        if self._limits.max_tokens is not None and amount.tokens > self._limits.max_tokens:
            return f"{self._limits.max_tokens:,} tokens"
        if self._limits.max_cost_usd is not None and amount.dollars > self._limits.max_cost_usd:
            return f"${self._limits.max_cost_usd:g}"
        return None
