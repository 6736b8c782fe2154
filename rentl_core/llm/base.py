"""What the rest of rentl knows about a model, wherever it runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Literal, Protocol

from pydantic import Field, JsonValue

from rentl_schemas.base import Record
from rentl_schemas.config.endpoints import StructuredMode
from rentl_schemas.usage import Attempt, Usage

Sampling = Literal["temperature", "top_p", "presence_penalty", "frequency_penalty"]


class PlainTranslation(Record):
    """The gist of a translate request, for a model that takes no instructions."""

    source_language: str
    target_language: str
    texts: dict[int, str]
    """Masked source text, by the number that the reply must use."""
    terms: dict[str, str] = {}
    """Glossary terms and names in those texts, with their renderings."""


class Exchange(Record):
    """An earlier turn of a chat."""

    user: str
    assistant: str


class Question(Record):
    system: str = ""
    """The same for all requests of an agent, so that providers can cache it. If empty, no system message is sent."""
    earlier: tuple[Exchange, ...] = ()
    user: str
    reply_name: str = "text"
    reply_schema: dict[str, JsonValue] | None = None
    """Strict: every field is required and no other is allowed. Without one, the reply is plain text."""
    expected_output_tokens: int = 0
    max_output_tokens: int | None = Field(default=None, ge=1)
    """The most that a sound reply can take, so that a model that loops is stopped early. Thinking is not counted."""
    sampling: dict[Sampling, float] = {}
    """What this kind of model needs. A setting of the user's outranks it."""
    plain: PlainTranslation | None = None

    @property
    def prompt(self) -> str:
        """All that the model reads."""
        return "".join([self.system, *(each.user + each.assistant for each in self.earlier), self.user])


class Answer(Record):
    data: dict[str, JsonValue] | None = None
    """A JSON object that has the schema's top-level keys. Its items are for the caller to validate, one by one."""
    text: str = ""
    """The reply to a question without a schema, less any thinking."""
    model: str
    request_id: str


class Notice(Record):
    """Something that the user should know about a model, though its requests work."""

    level: Literal["info", "warn"]
    model: str
    message: str


class Meter(Protocol):
    """Told of every call. Each `reserve` that returns is followed by exactly one `record`."""

    async def reserve(self, worst_case: Usage) -> None:
        """May wait, and raises if the call could pass the budget."""

    async def record(self, attempt: Attempt, reserved: Usage) -> None: ...


class ModeMemory(Protocol):
    """Where the way to get JSON from a model is remembered between runs."""

    async def recall_mode(self, key: str) -> StructuredMode | None: ...

    async def remember_mode(self, key: str, mode: StructuredMode) -> None: ...


class NoModeMemory:
    """For requests outside a run, which leave the store alone."""

    async def recall_mode(self, key: str) -> StructuredMode | None:
        return None

    async def remember_mode(self, key: str, mode: StructuredMode) -> None:
        pass


class Model(ABC):
    name: str

    async def context_tokens(self) -> int | None:
        """How many tokens one request and its reply may take together, if that is known. May ask the server, once."""
        return None

    @abstractmethod
    def slot(self, priority: Callable[[], tuple[int, ...]] = tuple) -> AbstractAsyncContextManager[None]:
        """One of the endpoint's request slots. A free slot goes to the waiter whose priority is lowest just then."""

    @abstractmethod
    async def ask(self, question: Question, meter: Meter) -> Answer:
        """Call it while holding a slot. It retries passing errors, and raises those of `rentl_core.llm.errors`."""
