"""The models of a run, which share one connection and one limiter per endpoint."""

import asyncio
from collections.abc import Callable, Mapping

from rentl_core.errors import ConfigError
from rentl_core.llm.advice import shown_url
from rentl_core.llm.base import Model, ModeMemory, Notice
from rentl_core.llm.billing import Tariff
from rentl_core.llm.connection import Connection
from rentl_core.llm.form_choice import FormChoice
from rentl_core.llm.forms import Forms
from rentl_core.llm.keys import api_key, own_address
from rentl_core.llm.limiter import Limiter
from rentl_core.llm.remote import RemoteModel
from rentl_core.redaction import Redactor
from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import EndpointConfig, ModelConfig
from rentl_schemas.config.pipeline import RetryConfig


class ModelPool:
    """Use it from one event loop. `share` is the number of processes that split each endpoint's limits."""

    def __init__(
        self,
        config: Config,
        environment: Mapping[str, str],
        modes: ModeMemory,
        *,
        share: int = 1,
        notify: Callable[[Notice], None] = lambda notice: None,
    ) -> None:
        self._notify = notify
        self._config = config
        self._environment = environment
        self._modes = modes
        self._share = share
        self._connections: dict[str, Connection] = {}
        self._form_choices: dict[str, FormChoice] = {}
        self._embedded: dict[str, Model] = {}
        self._opening = asyncio.Lock()

    async def model(self, settings: ModelConfig, retry: RetryConfig) -> Model:
        """Sends nothing. Raises if the endpoint's key is missing."""
        endpoint = self._config.endpoint_for(settings)
        async with self._opening:
            if endpoint.kind == "embedded":
                if settings.model_id not in self._embedded:
                    self._embedded[settings.model_id] = await asyncio.to_thread(_embedded_model, settings)
                return self._embedded[settings.model_id]
            if endpoint.provider_name not in self._connections:
                self._connections[endpoint.provider_name] = await asyncio.to_thread(self._connect, endpoint)
            connection = self._connections[endpoint.provider_name]
            given = settings.model_dump_json(exclude_unset=True)  # A default is not sent, but the same value set is.
            if given not in self._form_choices:
                self._form_choices[given] = await self._recall_form_choice(settings, connection.endpoint)
            tariff = await asyncio.to_thread(Tariff, settings, connection.endpoint)
        return RemoteModel(settings, retry, connection, self._form_choices[given], tariff)

    async def aclose(self) -> None:
        while self._connections:
            await self._connections.popitem()[1].aclose()

    async def _recall_form_choice(self, settings: ModelConfig, endpoint: EndpointConfig) -> FormChoice:
        key = f"{shown_url(endpoint.base_url)} {settings.model_id}"
        return FormChoice(Forms(settings, endpoint), self._modes, key, await self._modes.recall_mode(key))

    def _connect(self, endpoint: EndpointConfig) -> Connection:
        key = api_key(endpoint, self._environment)
        address = own_address(endpoint, self._environment)
        share = 1 if address else self._share
        url = address or endpoint.base_url or ""

        def part_of(limit: int | None) -> int | None:
            return limit and max(1, limit // share)

        from rentl_core.llm.transport import UNUSABLE_SETTING, Transport

        redact = Redactor([key] if key else [])
        try:
            transport = Transport(url, key)
        except UNUSABLE_SETTING as error:
            raise ConfigError(
                f"Endpoint {endpoint.provider_name!r} cannot be set up: {redact(str(error))}",
                "Check its base_url, and any proxy or certificate variables (HTTPS_PROXY, ALL_PROXY, SSL_CERT_FILE).",
            ) from None
        slots = max(1, self._config.slots_at(endpoint) // share)
        limiter = Limiter(slots, part_of(endpoint.requests_per_minute), part_of(endpoint.tokens_per_minute))
        general = self._config.concurrency
        limit = general.max_parallel_requests if "max_parallel_requests" in general.model_fields_set else None
        return Connection(
            endpoint.model_copy(update={"base_url": url}), transport, limiter, redact, self._notify, limit, share
        )


def _embedded_model(settings: ModelConfig) -> Model:
    from rentl_core.llm.embedded.model import EmbeddedModel

    return EmbeddedModel(settings)
