"""Settings for running unattended: logs, budget, store, schedule and Prefect."""

from typing import Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, JsonValue, field_validator, model_validator

from rentl_schemas.base import Settings
from rentl_schemas.config.rules import Variable
from rentl_schemas.primitives import Text


class LogSink(Settings):
    type: Literal["console", "file", "noop"]
    """`file` writes `<logs_dir>/<run id>.jsonl`. `console` writes to stderr, except during runs."""


class LoggingConfig(Settings):
    sinks: list[LogSink] = Field(default=[LogSink(type="file")], min_length=1)
    """Each kind at most once."""

    def has(self, sink: str) -> bool:
        return any(entry.type == sink for entry in self.sinks)

    @model_validator(mode="after")
    def _no_repeats(self) -> Self:
        if len({sink.type for sink in self.sinks}) < len(self.sinks):
            raise ValueError("name each sink once")
        return self


class CacheConfig(Settings):
    """Accepted from rentl 0.1 and without effect: every result is kept in the store."""

    enabled: bool = False
    cache_dir: Text | None = None
    ttl_s: int | None = Field(default=None, gt=0)
    max_entries: int | None = Field(default=None, gt=0)


class BudgetConfig(Settings):
    max_cost_usd: float | None = Field(default=None, gt=0)
    """A run stops before it would spend more."""
    max_tokens: int | None = Field(default=None, gt=0)
    """Likewise, in prompt and reply tokens together."""


class StoreConfig(Settings):
    url_env: Variable | None = None
    """The variable that holds a PostgreSQL address. Unset: SQLite, in `.rentl/`."""
    translations: Text | Literal[False] = "translations"
    """The folder in which runs keep all that was paid for as text, for git to carry. `false` writes and reads none."""


class RetentionConfig(Settings):
    keep_runs: int = Field(default=30, ge=1)
    """Export folders, logs and reports of older runs are deleted. Translations are never deleted."""


class ScheduleConfig(Settings):
    cron: Text = "0 2 * * *"
    """When the nightly deployment runs."""
    timezone: Text | None = None
    """An IANA name such as `Asia/Tokyo`; unset, that of the machine that deploys."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone; write one like 'Asia/Tokyo'") from None


class PrefectConfig(Settings):
    notify_block: Text | None = None
    """A notification block, as `<type>/<name>`, told when a run fails or needs attention."""
    pull: list[dict[str, JsonValue]] = []
    """Prefect pull steps that update the project before each deployed run."""
    max_subflows: int = Field(default=32, ge=1)
    """Past this many shards in a phase, neighbours share a subflow: each costs the server about 0.3 s.

    A phase with very many lines to do may have more: every 10,000 lines get at least `shards_in_flight`.
    """
    shard_pool: Text | None = None
    """A work pool that runs the shards. It needs the store on PostgreSQL."""
    shards_in_flight: int = Field(default=4, ge=1)
    """How many shards of a phase run at once."""
