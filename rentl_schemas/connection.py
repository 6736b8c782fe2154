"""What `rentl validate-connection` found."""

from typing import Literal

from pydantic import computed_field

from rentl_schemas.base import Record
from rentl_schemas.phases import Phase


class ConnectionResult(Record):
    endpoint_ref: str | None
    provider_name: str
    base_url: str | None
    api_key_env: str | None
    model_id: str
    phases: list[Phase]
    status: Literal["success", "failed", "skipped"]
    attempts: int = 0
    duration_ms: int | None = None
    response_text: str | None = None
    error_message: str | None = None
    """Why it failed or was skipped, and what to do next."""
    notes: list[str] = []
    """What a local server offers, which settings were left out, and whether the model thinks."""


class ConnectionReport(Record):
    results: list[ConnectionResult]

    @computed_field
    @property
    def success_count(self) -> int:
        return self._count("success")

    @computed_field
    @property
    def failure_count(self) -> int:
        return self._count("failed")

    @computed_field
    @property
    def skipped_count(self) -> int:
        return self._count("skipped")

    def _count(self, status: str) -> int:
        return sum(result.status == status for result in self.results)
