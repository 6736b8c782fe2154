"""Three policies for three kinds of data: what users configure, what games say, what models answer."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Written by a person: a misspelt key or a quoted number is refused, never guessed at."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        frozen=True,
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
        protected_namespaces=(),
    )


class Record(BaseModel):
    """Made by rentl. Text stays exact, and fields from a later release are passed over."""

    model_config = ConfigDict(frozen=True, protected_namespaces=())


class Reply(BaseModel):
    """Made by a model, which may add fields of its own."""

    model_config = ConfigDict(extra="ignore", frozen=True)
