"""What tokens cost, and how many a text is likely to take. Nothing here uses the network."""

import ipaddress
from datetime import UTC, datetime
from functools import lru_cache
from urllib.parse import urlsplit

from rentl_core.llm.dialects import DEEPSEEK, dialect_at
from rentl_schemas.base import Record
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig

_MILLION = 1_000_000
# Below every provider's threshold for dearer long prompts.
_SAMPLE_TOKENS = 1_000
_SATURDAY = 5
_OFF_PEAK_HOUR = 12


class Price(Record):
    """US dollars per million tokens."""

    input_per_mtok: float
    output_per_mtok: float
    cache_read_per_mtok: float | None = None
    """None if cached tokens cost as much as others."""
    cache_write_per_mtok: float | None = None

    def cost(
        self, input_tokens: int, output_tokens: int, cache_read_tokens: int = 0, cache_write_tokens: int = 0
    ) -> float:
        """`input_tokens` includes those read from the cache and those written to it."""
        read = min(cache_read_tokens, input_tokens)
        written = min(cache_write_tokens, input_tokens - read)
        parts = (
            (input_tokens - read - written, None),
            (read, self.cache_read_per_mtok),
            (written, self.cache_write_per_mtok),
        )
        prompt = sum(tokens * (self.input_per_mtok if rate is None else rate) for tokens, rate in parts)
        return (prompt + output_tokens * self.output_per_mtok) / _MILLION


def estimate_tokens(text: str) -> int:
    """A rule of thumb: four ASCII characters make a token, and so does one Chinese or Japanese character."""
    extra_bytes = 0 if text.isascii() else len(text.encode(errors="replace")) - len(text)
    return -(-(2 * len(text) + 3 * extra_bytes) // 8)


def price_of(
    settings: ModelConfig, endpoint: EndpointConfig, tier: str | None = None, when: datetime | None = None
) -> Price | None:
    """The configured price, else the provider's list price, by default now and in the model's own tier.

    Its first look at the list blocks for a moment.
    """
    if price := configured_price(settings):
        return price
    if endpoint.kind == "embedded":
        return Price(input_per_mtok=0, output_per_mtok=0)
    if endpoint.base_url is None or is_private(endpoint.base_url):
        return None
    minute = (when or datetime.now(UTC)).astimezone(UTC).replace(second=0, microsecond=0)
    if dialect_at(endpoint.base_url) is DEEPSEEK and minute.weekday() >= _SATURDAY:
        minute = minute.replace(hour=_OFF_PEAK_HOUR)  # The list knows the peak hours, but not that weekends have none.
    return _list_price(settings.model_id, endpoint.base_url, tier or settings.service_tier, minute)


def configured_price(settings: ModelConfig) -> Price | None:
    if settings.input_cost_per_mtok is None or settings.output_cost_per_mtok is None:
        return None
    return Price(
        input_per_mtok=settings.input_cost_per_mtok,
        output_per_mtok=settings.output_cost_per_mtok,
        cache_read_per_mtok=settings.cache_read_cost_per_mtok,
        cache_write_per_mtok=settings.cache_write_cost_per_mtok,
    )


def is_private(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal", ".lan"))


@lru_cache(maxsize=64)
def _list_price(model_id: str, url: str, tier: str | None, when: datetime) -> Price | None:
    """The provider is told by its address alone: the same model costs something else at a reseller."""
    import genai_prices

    def rate(**tokens: int) -> float:
        total = genai_prices.calc_price(
            genai_prices.Usage(**tokens),
            model_id,
            provider_api_url=url,
            genai_request_timestamp=when,
            price_context={"service_tier": tier} if tier else None,
        ).total_price
        return float(total * _MILLION / _SAMPLE_TOKENS)

    try:
        return Price(
            input_per_mtok=rate(input_tokens=_SAMPLE_TOKENS),
            output_per_mtok=rate(output_tokens=_SAMPLE_TOKENS),
            cache_read_per_mtok=rate(input_tokens=_SAMPLE_TOKENS, cache_read_tokens=_SAMPLE_TOKENS),
            cache_write_per_mtok=rate(input_tokens=_SAMPLE_TOKENS, cache_write_tokens=_SAMPLE_TOKENS),
        )
    except (LookupError, ValueError):
        return None
