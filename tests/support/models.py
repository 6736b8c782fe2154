"""What a test needs to put a question to a model through the real client."""

from contextlib import asynccontextmanager

from rentl_core.llm.base import Question
from rentl_core.llm.pool import ModelPool
from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from rentl_schemas.config.pipeline import ConcurrencyConfig, RetryConfig
from rentl_schemas.usage import Usage

KEY = "hunter2-not-shaped-like-a-key"


def strict(**properties):
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def question(*texts):
    rows = "\n".join(f"{number}. {text}" for number, text in enumerate(texts or ["Hi"], 1))
    return Question(
        system='Reply with JSON only, like {"translations":[{"id":1,"text":"..."}]}',
        user=f"Rows:\n{rows}\n\nTranslate each row into German (de).",
        reply_name="translations",
        reply_schema=strict(
            translations={"type": "array", "items": strict(id={"type": "integer"}, text={"type": "string"})}
        ),
    )


class Recorder:
    """A meter and a mode memory that keep all they are told."""

    def __init__(self):
        self.reserved, self.attempts, self.modes, self.notices = [], [], {}, []

    @property
    def usage(self):
        return sum((attempt.usage for attempt in self.attempts), Usage())

    async def reserve(self, worst_case):
        self.reserved.append(worst_case)

    async def record(self, attempt, reserved):
        self.attempts.append(attempt)

    async def recall_mode(self, key):
        return self.modes.get(key)

    async def remember_mode(self, key, mode):
        self.modes[key] = mode


class Client:
    def __init__(self, pool, recorder, settings, retry):
        self.pool, self.recorder, self._settings, self._retry = pool, recorder, settings, retry

    async def model(self, **settings):
        return await self.pool.model(
            ModelConfig(**{"model_id": "simulated", **self._settings, **settings}), self._retry
        )

    async def put(self, asked, **settings):
        model = await self.model(**settings)
        async with model.slot():
            return await model.ask(asked, self.recorder)

    async def ask(self, *texts, **settings):
        """The translations."""
        answer = await self.put(question(*texts), **settings)
        return [item["text"] for item in answer.data["translations"]]


@asynccontextmanager
async def client_of(
    url, *, model=None, retry=None, environment=None, recorder=None, share=1, concurrency=None, **endpoint
):
    """Further keywords are settings of the endpoint."""
    settings = EndpointConfig(**{"provider_name": "local", "base_url": url, "api_key_env": "GAME_KEY", **endpoint})
    recorder = recorder or Recorder()
    variables = {"GAME_KEY": KEY} if environment is None else environment
    config = Config.model_construct(endpoint=settings, concurrency=ConcurrencyConfig(**concurrency or {}))
    pool = ModelPool(config, variables, recorder, share=share, notify=recorder.notices.append)
    try:
        yield Client(pool, recorder, model or {}, RetryConfig(**{"backoff_s": 0.001, **(retry or {})}))
    finally:
        await pool.aclose()
