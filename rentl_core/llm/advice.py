"""Words a fault for the user: what happened, and what to do next."""

from rentl_core.errors import ModelError
from rentl_core.llm.dialects import Dialect
from rentl_core.llm.errors import Fatal, Refused, TooLong, Unavailable, Unreadable
from rentl_core.llm.faults import Kind
from rentl_core.redaction import Redactor
from rentl_schemas.config.endpoints import EndpointConfig

_MOST_QUOTED = 300
_AGAIN = "Then run again: finished lines are kept."
# Models that `rentl init` once wrote into configs.
_SUCCESSORS = {"gpt-5-nano": " OpenAI has replaced it with gpt-6-luna. Changing the model keeps finished lines."}

_ADVICE: dict[Kind, tuple[type[ModelError], str, str]] = {
    Kind.PASSING: (Unavailable, "{endpoint} is not answering", "Check that {url} is up. {again}"),
    Kind.TIMEOUT: (
        Unavailable,
        "{endpoint} went silent",
        "Check that the server is working, or raise timeout_s. {again}",
    ),
    Kind.RATE_LIMIT: (
        Unavailable,
        "{endpoint} keeps limiting the rate",
        "Wait, or set requests_per_minute or tokens_per_minute to your plan's limits. {again}",
    ),
    Kind.DAILY_LIMIT: (Unavailable, "{endpoint} has reached its daily limit", "Wait until it is reset. {again}"),
    Kind.NO_CAPACITY: (
        Unavailable,
        "{endpoint} has no capacity to spare for the flex tier",
        "Try at another hour, or remove service_tier to pay the full price. {again}",
    ),
    Kind.REJECTED: (
        Unavailable,
        "{endpoint} rejects the request to {model}",
        "Check the model's settings, structured_output and extra_body. {again}",
    ),
    Kind.REFUSED: (Refused, "{model} refused", "Set a fallback_model, or translate the line by hand."),
    Kind.PROMPT_TOO_LONG: (
        TooLong,
        "The prompt is too long for {model}",
        "{more_context}, or shorten the style guide.",
    ),
    Kind.CONTEXT_TOO_SMALL: (
        Fatal,
        "The context of {model} has no room for the instructions and a line",
        "{more_context}, or shorten the style guide. {again}",
    ),
    Kind.CUT_OFF: (TooLong, "The reply of {model} was cut off", "Raise max_output_tokens."),
    Kind.THOUGHT_TOO_LONG: (
        TooLong,
        "The reply of {model} was cut off",
        "Raise max_output_tokens, or lower reasoning_effort.",
    ),
    Kind.UNREADABLE: (Unreadable, "{model} gave no usable answer", "Set a fallback_model, or try a stronger model."),
    Kind.BAD_KEY: (Fatal, "{endpoint} rejected {key}", "{set_key} {again}"),
    Kind.NO_CREDIT: (Fatal, "The account at {endpoint_name} has no credit left", "Add credit. {again}"),
    Kind.SPENDING_LIMIT: (
        Fatal,
        "The account at {endpoint_name} has reached a spending limit",
        "Raise the limit of the key, project or workspace on the provider's site, or wait until it is reset. {again}",
    ),
    Kind.NOT_ALLOWED: (
        Fatal,
        "The account at {endpoint_name} may not use {model}",
        "Settle that with the provider, or choose another model or endpoint. {again}",
    ),
    Kind.NO_PROVIDER: (
        Fatal,
        "Your settings at {endpoint_name} exclude every provider of {model}",
        "Allow one at https://openrouter.ai/settings/privacy or in openrouter_provider, or change the model. {again}",
    ),
    Kind.WRONG_ADDRESS: (
        Fatal,
        "{endpoint} cannot be used at {url}",
        "Check base_url: it usually ends in /v1, and leaves out /chat/completions.",
    ),
    Kind.UNKNOWN_MODEL: (
        Fatal,
        "{endpoint} does not offer {model}",
        "Check model_id against the provider's list, or load the model on your server.{successor}",
    ),
    Kind.LIMIT_TOO_HIGH: (
        Fatal,
        "max_output_tokens is more than {model} has room for",
        "Lower max_output_tokens, or give the model a larger context.",
    ),
}


def quoted(said: str, redact: Redactor) -> str:
    """What an endpoint said, fit for a log: one short line without keys or terminal codes."""
    # Keys go first, since the cut could leave half of one.
    words = " ".join(redact(said).split())
    line = "".join(filter(str.isprintable, words))
    return line if len(line) <= _MOST_QUOTED else f"{line[:_MOST_QUOTED]}..."


def error_for(
    kind: Kind, said: str, endpoint: EndpointConfig, model_id: str, dialect: Dialect, *, has_key: bool
) -> ModelError:
    """`said` has been through `quoted`."""
    error, what, remedy = _ADVICE[kind]
    variable = endpoint.api_key_env
    names = {
        "endpoint": f"Endpoint {endpoint.provider_name!r}",
        "endpoint_name": repr(endpoint.provider_name),
        "url": shown_url(endpoint.base_url),
        "model": model_id,
        "key": f"the key in {variable}" if has_key else "a request without a key",
        "set_key": f"Put a valid key in {variable}." if variable else "Name the key's variable in api_key_env.",
        "more_context": dialect.more_context,
        "successor": _SUCCESSORS.get(model_id, ""),
        "again": _AGAIN,
    }
    return error(f"{what.format_map(names)} ({said.rstrip('.')}).", remedy.format_map(names))


def shown_url(url: str | None) -> str:
    """Without its query, where some gateways take a key."""
    return (url or "").partition("?")[0]
