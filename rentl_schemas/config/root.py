"""The whole of `rentl.toml`."""

from collections.abc import Iterator
from typing import Self

from pydantic import model_validator

from rentl_schemas.base import Settings
from rentl_schemas.config.endpoints import EndpointConfig, EndpointsConfig, ModelConfig
from rentl_schemas.config.operations import (
    BudgetConfig,
    CacheConfig,
    LoggingConfig,
    PrefectConfig,
    RetentionConfig,
    ScheduleConfig,
    StoreConfig,
)
from rentl_schemas.config.patch import PatchConfig
from rentl_schemas.config.pipeline import AgentsConfig, ConcurrencyConfig, PhaseConfig, PipelineConfig, RetryConfig
from rentl_schemas.config.project import KnowledgeConfig, ProjectConfig
from rentl_schemas.config.quality import CheckConfig, QualityConfig
from rentl_schemas.config.rules import KeyPath, Misfit
from rentl_schemas.phases import Phase


class Config(Settings):
    project: ProjectConfig
    """The script, its format and its languages."""
    endpoint: EndpointConfig | None = None
    """The one server that answers."""
    endpoints: EndpointsConfig | None = None
    """Several servers, in place of `[endpoint]`."""
    pipeline: PipelineConfig
    """The phases, with their agents and models."""
    agents: AgentsConfig | None = None
    """Your own prompts and agent profiles."""
    knowledge: KnowledgeConfig = KnowledgeConfig()
    """The files of glossary, characters, style and corrections."""
    quality: QualityConfig = QualityConfig()
    """What is done about findings."""
    checks: dict[str, CheckConfig] = {}
    """Settings of single checks, by their ids."""
    patch: PatchConfig = PatchConfig()
    """The credits and the font in the players' patch."""
    concurrency: ConcurrencyConfig = ConcurrencyConfig()
    """How much runs at once."""
    retry: RetryConfig = RetryConfig()
    """How often, and how soon, things are tried again."""
    budget: BudgetConfig = BudgetConfig()
    """Limits on what one run spends."""
    store: StoreConfig = StoreConfig()
    """Where translations are kept."""
    schedule: ScheduleConfig = ScheduleConfig()
    """When the nightly run starts."""
    prefect: PrefectConfig = PrefectConfig()
    """Work pools, pull steps and notifications."""
    retention: RetentionConfig = RetentionConfig()
    """How many runs keep their files."""
    logging: LoggingConfig = LoggingConfig()
    """Where log lines go."""
    cache: CacheConfig = CacheConfig()
    """Without effect."""

    @property
    def source_language(self) -> str:
        return self.project.languages.source_language

    @property
    def target_languages(self) -> list[str]:
        return self.project.languages.target_languages

    @property
    def all_endpoints(self) -> list[EndpointConfig]:
        return self.endpoints.endpoints if self.endpoints else [self.endpoint] if self.endpoint else []

    def phase(self, phase: Phase) -> PhaseConfig:
        listed = (entry for entry in self.pipeline.phases if entry.phase is phase)
        return next(listed, None) or PhaseConfig(phase=phase, enabled=False)

    def model_for(self, phase: Phase) -> ModelConfig | None:
        return self.phase(phase).model or self.pipeline.default_model

    def fallback_for(self, phase: Phase) -> ModelConfig | None:
        return self.phase(phase).fallback_model or self.pipeline.fallback_model

    def endpoint_for(self, model: ModelConfig) -> EndpointConfig:
        name = model.endpoint_ref or (self.endpoints.default if self.endpoints else None)
        for endpoint in self.all_endpoints:
            if name in (None, endpoint.provider_name):
                return endpoint
        known = ", ".join(endpoint.provider_name for endpoint in self.all_endpoints)
        raise ValueError(f"model {model.model_id} names the endpoint {name!r}, but there is only {known}")

    def retry_for(self, phase: Phase) -> RetryConfig:
        own = self.phase(phase).retry
        return self.retry.model_copy(update=own.model_dump(exclude_unset=True) if own else {})

    def concurrency_for(self, phase: Phase) -> ConcurrencyConfig:
        own = self.phase(phase).concurrency
        return self.concurrency.model_copy(update=own.model_dump(exclude_unset=True) if own else {})

    def slots_at(self, endpoint: EndpointConfig) -> int:
        return endpoint.max_parallel_requests or self.concurrency.max_parallel_requests

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if (self.endpoint is None) == (self.endpoints is None):
            raise ValueError("give either [endpoint] or [endpoints]")
        if self.prefect.shard_pool and not self.store.url_env:
            raise Misfit("needs a store that all workers reach; set store.url_env", "prefect", "shard_pool")
        for language in self.patch.font if isinstance(self.patch.font, dict) else ():
            if language not in self.target_languages:
                raise Misfit(f"{language!r} is not a target language", "patch", "font")
        for place, model in self._models():
            try:
                endpoint = self.endpoint_for(model)
            except ValueError as error:
                raise Misfit(str(error), *place, "endpoint_ref") from None
            if endpoint.is_openrouter and "/" not in model.model_id:
                raise Misfit(f"OpenRouter names its models as vendor/name, not {model.model_id!r}", *place, "model_id")
        return self

    def _models(self) -> Iterator[tuple[KeyPath, ModelConfig]]:
        owners = {("pipeline", "phases", index): entry for index, entry in enumerate(self.pipeline.phases)}
        for place, owner in [(("pipeline",), self.pipeline), *owners.items()]:
            yield from (((*place, key), value) for key, value in owner if isinstance(value, ModelConfig))
