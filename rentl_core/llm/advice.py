"""Words a fault for the user: what happened, and what to do next."""

from rentl_core.errors import ModelError
from rentl_core.llm.errors import Fatal, Refused, TooLong, Unavailable, Unreadable
from rentl_core.llm.faults import Kind
from rentl_core.redaction import Redactor
from rentl_schemas.config.endpoints import EndpointConfig

_MOST_QUOTED = 300
_AGAIN = "Then run again: finished lines are kept."

_ADVICE: dict[Kind, tuple[type[ModelError], str, str]] = {
    Kind.PASSING: (Unavailable, "{endpoint} is not answering", "Check that {url} is up. {again}"),
    Kind.TIMEOUT: (
        Unavailable,
        "{endpoint} is too slow",
        "Raise timeout_s, or lower max_parallel_requests to what the server can work on at once. {again}",
    ),
    Kind.RATE_LIMIT: (
        Unavailable,
        "{endpoint} keeps limiting the rate",
        "Wait, or set requests_per_minute or tokens_per_minute to your plan's limits. {again}",
    ),
    Kind.DAILY_LIMIT: (Unavailable, "{endpoint} has reached its daily limit", "Wait until it is reset. {again}"),
    Kind.REJECTED: (
        Unavailable,
        "{endpoint} rejects the request to {model}",
        "Check the model's settings, structured_output and extra_body. {again}",
    ),
    Kind.REFUSED: (Refused, "{model} refused", "Set a fallback_model, or translate the line by hand."),
    Kind.PROMPT_TOO_LONG: (
        TooLong,
        "The prompt is too long for {model}",
        "Give the model a larger context, or shorten the style guide.",
    ),
    Kind.CUT_OFF: (TooLong, "The reply of {model} was cut off", "Raise max_output_tokens, or lower reasoning_effort."),
    Kind.UNREADABLE: (Unreadable, "{model} gave no usable answer", "Set a fallback_model, or try a stronger model."),
    Kind.BAD_KEY: (Fatal, "{endpoint} rejected {key}", "{set_key} {again}"),
    Kind.NO_CREDIT: (Fatal, "The account at {endpoint_name} has no credit left", "Add credit. {again}"),
    Kind.WRONG_ADDRESS: (
        Fatal,
        "{endpoint} cannot be used at {url}",
        "Check base_url: it usually ends in /v1, and leaves out /chat/completions.",
    ),
    Kind.UNKNOWN_MODEL: (
        Fatal,
        "{endpoint} does not offer {model}",
        "Check model_id against the provider's list, or load the model on your server.",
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


def error_for(kind: Kind, said: str, endpoint: EndpointConfig, model_id: str) -> ModelError:
    """`said` has been through `quoted`."""
    error, what, remedy = _ADVICE[kind]
    variable = endpoint.api_key_env
    names = {
        "endpoint": f"Endpoint {endpoint.provider_name!r}",
        "endpoint_name": repr(endpoint.provider_name),
        "url": shown_url(endpoint.base_url),
        "model": model_id,
        "key": f"the key in {variable}" if variable else "a request without a key",
        "set_key": f"Put a valid key in {variable}." if variable else "Name the key's variable in api_key_env.",
        "again": _AGAIN,
    }
    return error(f"{what.format_map(names)} ({said.rstrip('.')}).", remedy.format_map(names))


def shown_url(url: str | None) -> str:
    """Without its query, where some gateways take a key."""
    return (url or "").partition("?")[0]
