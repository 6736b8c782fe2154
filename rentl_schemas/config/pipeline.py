"""`[pipeline]`, `[concurrency]` and `[retry]`: which phases run, with whom, and how hard they try."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, Strict, model_validator

from rentl_schemas.base import Settings
from rentl_schemas.config.endpoints import ModelConfig
from rentl_schemas.config.rules import Misfit
from rentl_schemas.phases import DEPENDENCIES, Phase
from rentl_schemas.primitives import Text

Strategy = Literal["full", "scene", "chunk", "route"]

_BATCH_SIZE_KEYS = {"chunk": "chunk_size", "scene": "scene_batch_size", "route": "route_batch_size"}


class ExecutionConfig(Settings):
    strategy: Strategy | None = None
    """How work is cut into shards. Unset: whole scenes, about 50 requests a shard."""
    chunk_size: int | None = Field(default=None, gt=0)
    """Lines a shard, for `chunk`, which needs it. No request is larger."""
    scene_batch_size: int | None = Field(default=None, gt=0)
    """Scenes a shard, for `scene`; 1 if unset."""
    route_batch_size: int | None = Field(default=None, gt=0)
    """Routes a shard, for `route`; 1 if unset."""
    lines_per_request: int | None = Field(default=None, gt=0)
    """The most lines in one request; unset, the agent's own number."""
    max_parallel_agents: int | None = Field(default=None, gt=0)
    """Lowers the number of requests that this phase has in flight."""

    @model_validator(mode="after")
    def _batch_size_fits(self) -> Self:
        for strategy, key in _BATCH_SIZE_KEYS.items():
            if getattr(self, key) is not None and self.strategy != strategy:
                raise Misfit(f'belongs to strategy = "{strategy}"; remove it or change the strategy', key)
        if self.strategy == "chunk" and self.chunk_size is None:
            raise Misfit('"chunk" needs chunk_size', "strategy")
        return self


class ConcurrencyConfig(Settings):
    max_parallel_requests: int = Field(default=8, ge=1)
    """Requests in flight at each endpoint, over all phases and languages. On a phase it lowers that phase's share."""
    max_parallel_scenes: int | None = Field(default=None, ge=1)
    """Lowers the number of scenes being summarised at once."""
    max_consecutive_failures: int = Field(default=3, ge=1)
    """A phase gives up after this many requests in a row have used up their retries."""


class RetryConfig(Settings):
    max_retries: int = Field(default=3, ge=0)
    """Further tries of a request after a rate limit or a passing error."""
    backoff_s: float = Field(default=1, gt=0)
    """The first wait, which doubles with each try."""
    max_backoff_s: float = Field(default=30, gt=0)
    """The longest wait, unless the endpoint asks for more."""
    max_output_retries: int = Field(default=2, ge=0)
    """How often a line that came back wrong is asked for again before it is set aside."""
    shard_retries: int = Field(default=1, ge=0)
    """How often Prefect runs a failed shard again."""
    phase_retries: int = Field(default=1, ge=0)
    """How often Prefect runs a phase again after a passing error outside its shards."""


class PhaseConfig(Settings):
    phase: Annotated[Phase, Strict(False)]
    """The phase's name."""
    enabled: bool = True
    """A phase that is left out counts as disabled."""
    agents: list[Text] | None = None
    """The team, in order. Unset: the built-in model agent. Empty: only the agents that need no model."""
    skip_agents: list[Text] = []
    """Agents that need no model and run by default, but should not."""
    on_failure: Literal["block", "continue"] | None = None
    """Whether later phases run if this one fails. Context and pretranslation block; qa and edit do not."""
    model: ModelConfig | None = None
    """Replaces `default_model` for this phase."""
    fallback_model: ModelConfig | None = None
    """Replaces the pipeline's `fallback_model` for this phase."""
    execution: ExecutionConfig = ExecutionConfig()
    """How the phase's work is cut into shards and requests."""
    concurrency: ConcurrencyConfig | None = None
    """Overrides `[concurrency]`, key by key."""
    retry: RetryConfig | None = None
    """Overrides `[retry]`, key by key."""
    patch: bool = False
    """For export: also writes each language's patch for players, as `rentl patch` does."""
    parameters: dict[str, JsonValue] = {}
    """Free settings for the phase's agents."""

    @property
    def asks_a_model(self) -> bool:
        return self.enabled and self.phase.has_agents and self.agents != []

    @property
    def blocks_on_failure(self) -> bool:
        return self.on_failure == "block" if self.on_failure else self.phase not in (Phase.QA, Phase.EDIT)

    @model_validator(mode="after")
    def _fits_its_phase(self) -> Self:
        if self.agents and not self.phase.has_agents:
            raise Misfit(f"{self.phase} takes no agents", "agents")
        if self.agents and len(set(self.agents)) < len(self.agents):
            raise Misfit(f"{self.phase} names an agent twice", "agents")
        if self.patch and self.phase is not Phase.EXPORT:
            raise Misfit("belongs to the export phase", "patch")
        if self.on_failure == "continue" and self.phase in (Phase.INGEST, Phase.TRANSLATE):
            raise Misfit(f'cannot be "continue", since nothing can run without {self.phase}', "on_failure")
        return self


class PipelineConfig(Settings):
    default_model: ModelConfig | None = None
    """The model of every phase that names none."""
    fallback_model: ModelConfig | None = None
    """Gets the lines that a phase's model refuses or keeps getting wrong."""
    phases: list[PhaseConfig] = Field(min_length=1)
    """An entry for each phase, in their order."""

    @property
    def enabled(self) -> list[Phase]:
        return [entry.phase for entry in self.phases if entry.enabled]

    @model_validator(mode="after")
    def _phases_form_a_graph(self) -> Self:
        listed = [entry.phase for entry in self.phases]
        for index in range(1, len(listed)):
            if listed[index].position <= listed[index - 1].position:
                raise Misfit(f"list each phase once, in this order: {', '.join(Phase)}", "phases", index)
        for edge in DEPENDENCIES:
            if edge.hard and edge.later in self.enabled and edge.earlier not in self.enabled:
                cause = f"{edge.later} needs {edge.earlier}; enable {edge.earlier} or disable {edge.later}"
                raise Misfit(cause, "phases", listed.index(edge.later))
        if not self.enabled:
            raise ValueError("every phase is disabled")
        return self


class AgentsConfig(Settings):
    prompts_dir: Text
    """Your own prompt layers: `root.toml` and `phases/<phase>.toml`."""
    agents_dir: Text
    """Your own agent profiles: `<phase>/*.toml`."""
