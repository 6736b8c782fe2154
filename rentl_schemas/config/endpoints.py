"""`[endpoint]` and `[endpoints]`: the servers that answer, and the models asked there."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, model_validator

from rentl_schemas.base import Settings
from rentl_schemas.config.rules import Misfit, Variable
from rentl_schemas.primitives import Text

StructuredMode = Literal["json_schema", "tool", "json_object", "text"]


def api_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise ValueError("the address has a faulty host or port") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or port == 0:
        raise ValueError("write an address that starts with http:// or https://")
    if parts.username or parts.password:
        raise ValueError("keep keys out of the address; name a variable in api_key_env instead")
    return parts._replace(path="/v1").geturl() if parts.path in ("", "/") else url


class MaxPrice(Settings):
    prompt: float | None = Field(default=None, ge=0)
    completion: float | None = Field(default=None, ge=0)
    image: float | None = Field(default=None, ge=0)
    audio: float | None = Field(default=None, ge=0)
    request: float | None = Field(default=None, ge=0)


class OpenRouterRouting(Settings):
    """Sent to OpenRouter as its provider routing."""

    require_parameters: Literal[True] = True
    """Use only providers that support all of a request's parameters."""
    order: list[Text] | None = None
    """Providers to try first."""
    only: list[Text] | None = None
    """The only providers to use."""
    ignore: list[Text] | None = None
    """Providers never to use."""
    allow_fallbacks: bool | None = None
    """Whether other providers may stand in."""
    zdr: bool | None = None
    """Use only providers that retain no data."""
    data_collection: Literal["allow", "deny"] | None = None
    """Whether providers that may store requests are used."""
    sort: Literal["price", "throughput", "latency"] | None = None
    """What to choose a provider by."""
    quantizations: list[Literal["int4", "int8", "fp4", "fp6", "fp8", "fp16", "bf16", "fp32", "unknown"]] | None = None
    """The precisions to accept."""
    max_price: MaxPrice | None = None
    """The highest prices to accept, in OpenRouter's units."""

    @model_validator(mode="after")
    def _lists_agree(self) -> Self:
        if both := set(self.only or ()) & set(self.ignore or ()):
            raise ValueError(f"{', '.join(sorted(both))} cannot be in both `only` and `ignore`")
        return self


class EndpointConfig(Settings):
    provider_name: Text
    """A label of your choice, which `endpoint_ref` refers to."""
    kind: Literal["openai", "embedded"] = "openai"
    """`openai` is any OpenAI-compatible server. `embedded` is the small built-in translator, which needs no key."""
    base_url: Annotated[str, AfterValidator(api_url)] | None = None
    """The server's address. `/v1` is added if it has no path."""
    base_url_env: Variable | None = None
    """A variable that, where it is set, replaces `base_url`: each worker can then use its own server."""
    api_key_env: Variable | None = None
    """The variable, in the environment or `.env`, that holds the key. Leave it out for a server without keys."""
    api_key_required: bool = True
    """If false, requests go without a key while that variable is empty or not set."""
    api_key_block: Text | None = None
    """The name of a Prefect Secret block, read when the variable is not set."""
    timeout_s: float = Field(default=180, gt=0)
    """How long a model may write nothing. Unless set, a local server gets 600 and the flex tier 900."""
    max_parallel_requests: int | None = Field(default=None, ge=1)
    """This endpoint's own limit, in place of the one in `[concurrency]` and the slots that a local server reports."""
    requests_per_minute: int | None = Field(default=None, ge=1)
    """Stay under the provider's rate limit instead of running into it."""
    tokens_per_minute: int | None = Field(default=None, ge=1)
    """Likewise for tokens."""
    structured_output: Literal["auto"] | StructuredMode = "auto"
    """How to ask for JSON. `auto` finds the best way that works, once per model."""
    strict_tools: bool = False
    """Mark tool definitions as strict."""
    token_limit_name: Literal["auto", "max_tokens", "max_completion_tokens"] = "auto"
    """What this server calls the limit on a reply's length."""
    extra_body: dict[str, JsonValue] = {}
    """Further fields for every request, such as `top_k`."""
    openrouter_provider: OpenRouterRouting | None = None
    """Which of OpenRouter's providers may answer."""

    @property
    def is_openrouter(self) -> bool:
        return "openrouter.ai" in (self.base_url or "")

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "openai" and self.base_url is None:
            raise Misfit("is missing", "base_url")
        if self.openrouter_provider and not self.is_openrouter:
            raise Misfit("needs a base_url at openrouter.ai", "openrouter_provider")
        return self


class EndpointsConfig(Settings):
    default: Text
    """The `provider_name` of the endpoint for models that name none."""
    endpoints: list[EndpointConfig] = Field(min_length=1)
    """The servers, each with the keys of `[endpoint]`."""

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        names = [endpoint.provider_name for endpoint in self.endpoints]
        if len(set(names)) < len(names):
            raise ValueError("each endpoint needs its own provider_name")
        if self.default not in names:
            raise Misfit(f"is {self.default!r}, but the endpoints are {', '.join(names)}", "default")
        return self


class ModelConfig(Settings):
    model_id: Text
    """The model's name at its endpoint."""
    endpoint_ref: Text | None = None
    """The `provider_name` of its endpoint, if not the default one."""
    temperature: float = Field(default=0, ge=0, le=2)
    """Lower is more literal and more repeatable. Unless set, it is sent only to a local server."""
    top_p: float = Field(default=1.0, ge=0, le=1)
    """Sent only if set."""
    max_output_tokens: int = Field(default=4096, ge=1)
    """The limit on one reply, reasoning included."""
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    """How much the model thinks before it answers. Unless set, thinking is turned off where rentl knows how."""
    service_tier: Literal["default", "flex", "priority"] | None = None
    """`flex` is slower and costs about half, where the provider has it."""
    presence_penalty: float = Field(default=0, ge=-2, le=2)
    """Sent unless it is 0."""
    frequency_penalty: float = Field(default=0, ge=-2, le=2)
    """Sent unless it is 0."""
    input_cost_per_mtok: float | None = Field(default=None, ge=0)
    """US dollars per million prompt tokens. Without both prices, a bundled price list is consulted."""
    output_cost_per_mtok: float | None = Field(default=None, ge=0)
    """US dollars per million reply tokens."""
    cache_read_cost_per_mtok: float | None = Field(default=None, ge=0)
    """With those two: the price of prompt tokens read from the provider's cache, if it differs."""
    cache_write_cost_per_mtok: float | None = Field(default=None, ge=0)
    """Likewise for those written to it."""
