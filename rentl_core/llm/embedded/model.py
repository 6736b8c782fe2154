"""The embedded translator, behind the same interface as an endpoint."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager

from pydantic import JsonValue

from rentl_core.errors import ConfigError
from rentl_core.llm.base import Answer, Meter, Model, PlainTranslation, Question
from rentl_core.llm.embedded.drafting import draft
from rentl_core.llm.embedded.pairs import base_language, require_pair
from rentl_core.llm.embedded.weights import converted_model
from rentl_core.llm.slots import Priority, Slots
from rentl_schemas.config.endpoints import ModelConfig
from rentl_schemas.primitives import new_id
from rentl_schemas.usage import Attempt, Usage

_FREE = Usage(request_count=1, cost_usd=0.0)


class EmbeddedModel(Model):
    """Nothing is imported, downloaded or loaded before the first question."""

    def __init__(self, settings: ModelConfig) -> None:
        self.name = settings.model_id
        self._slots = Slots(1)

    @asynccontextmanager
    async def slot(self, priority: Priority = tuple) -> AsyncGenerator[None]:
        await self._slots.acquire(priority)
        try:
            yield
        finally:
            self._slots.release()

    async def ask(self, question: Question, meter: Meter) -> Answer:
        if question.plain is None:
            raise ConfigError(
                f"The embedded translator ({self.name}) only translates, so it cannot write {question.reply_name}.",
                "Take the other model agents out of the phases that use it, or give those phases a chat model.",
            )
        require_pair(self.name, question.plain.source_language, question.plain.target_language)
        request_id, started = new_id(), time.monotonic()
        usage, succeeded = _FREE, False
        await meter.reserve(_FREE)
        try:
            texts, usage = await asyncio.to_thread(self._translate, question.plain)
            succeeded = True
        finally:
            attempt = Attempt(
                request_id=request_id,
                endpoint="embedded",
                model=self.name,
                status="ok" if succeeded else "failed",
                usage=usage,
                seconds=time.monotonic() - started,
            )
            await meter.record(attempt, _FREE)
        rows: list[JsonValue] = [{"id": number, "text": text} for number, text in texts.items()]
        return Answer(data={"translations": rows}, model=self.name, request_id=request_id)

    def _translate(self, plain: PlainTranslation) -> tuple[dict[int, str], Usage]:
        folder = converted_model(self.name)
        from rentl_core.llm.embedded.t5 import T5  # Needs the extra, which the line above has checked for.

        engine = T5(folder, base_language(plain.target_language))
        texts = draft(list(plain.texts.values()), plain.terms, engine)
        return dict(zip(plain.texts, texts, strict=True)), _FREE + engine.usage
