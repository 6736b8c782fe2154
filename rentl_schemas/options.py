"""What one run is asked to do, beyond what the config says."""

from typing import Any, Literal

from pydantic import Field, model_validator

from rentl_schemas.base import Record
from rentl_schemas.phases import Phase

Redo = Literal["nothing", "outdated", "failed", "all"]


class RunOptions(Record):
    """Empty lists and None leave a run as wide as the config makes it."""

    run_id: str | None = None
    languages: list[str] = []
    last_phase: Phase = Phase.EXPORT
    routes: list[str] = []
    scenes: list[str] = []
    lines: list[str] = []
    limit: int | None = Field(default=None, gt=0)
    """Work on the first so many lines that have anything left to do."""
    redo: Redo = "nothing"
    redo_phases: list[Phase] = []
    max_cost_usd: float | None = Field(default=None, gt=0)
    max_tokens: int | None = Field(default=None, gt=0)
    accept_shrink: bool = False
    """Go on although the script has lost most of its lines."""
    start_over: bool = False
    """Go on although the store of earlier runs is missing."""
    input_path: str | None = None
    output_path: str | None = None
    instruction: str | None = None
    """The chosen lines are translated again, with this said to the translator."""

    @model_validator(mode="before")
    @classmethod
    def _instruction_redoes(cls, given: dict[str, Any]) -> dict[str, Any]:
        if not given.get("instruction"):
            return given
        phases = dict.fromkeys([Phase.TRANSLATE, *given.get("redo_phases", ())])
        return {**given, "redo": "all", "redo_phases": list(phases)}

    @property
    def narrows_lines(self) -> bool:
        return bool(self.routes or self.scenes or self.lines or self.limit)
