"""How asking a model fails, grouped by what the caller does next. No provider's exception gets past the client."""

from rentl_core.errors import ModelError
from rentl_core.llm.base import Answer


class Refused(ModelError):
    """A filter or the model objects to the content: find the line that causes it."""

    code = "model_refused"


class TooLong(ModelError):
    """The prompt does not fit, or the reply was cut off: ask for less."""

    code = "model_output_too_long"
    partial: Answer | None = None
    """The plain text that came before the cut. Its last line may be incomplete."""


class Unreadable(ModelError):
    """The reply is empty, or not the JSON that was asked for: ask again."""

    code = "model_output_invalid"


class Unavailable(ModelError):
    """Rate limits or passing errors outlasted the retries: the lines are still to do."""

    code = "endpoint_unavailable"


class Fatal(ModelError):
    """A bad key, an unknown model or no credit: only the user can mend it, so stop at once."""

    code = "endpoint_rejected"
