"""The seven phases and the one table of their dependencies."""

from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple


class Phase(StrEnum):
    INGEST = "ingest"
    CONTEXT = "context"
    PRETRANSLATION = "pretranslation"
    TRANSLATE = "translate"
    QA = "qa"
    EDIT = "edit"
    EXPORT = "export"

    @property
    def position(self) -> int:
        return _POSITIONS[self]

    @property
    def per_language(self) -> bool:
        return _POSITIONS[self] >= _POSITIONS[Phase.TRANSLATE]

    @property
    def has_agents(self) -> bool:
        return self not in (Phase.INGEST, Phase.EXPORT)


_POSITIONS = {phase: position for position, phase in enumerate(Phase)}


class Dependency(NamedTuple):
    """A hard dependency must be enabled and succeed. A soft one is waited for only when it is enabled."""

    earlier: Phase
    later: Phase
    hard: bool


DEPENDENCIES = (
    *(Dependency(Phase.INGEST, later, hard=True) for later in Phase if later is not Phase.INGEST),
    Dependency(Phase.TRANSLATE, Phase.QA, hard=True),
    Dependency(Phase.TRANSLATE, Phase.EDIT, hard=True),
    Dependency(Phase.TRANSLATE, Phase.EXPORT, hard=True),
    Dependency(Phase.CONTEXT, Phase.PRETRANSLATION, hard=False),
    Dependency(Phase.CONTEXT, Phase.TRANSLATE, hard=False),
    Dependency(Phase.PRETRANSLATION, Phase.TRANSLATE, hard=False),
    Dependency(Phase.QA, Phase.EDIT, hard=False),
    Dependency(Phase.QA, Phase.EXPORT, hard=False),
    Dependency(Phase.EDIT, Phase.EXPORT, hard=False),
)


def dependencies_of(phase: Phase, enabled: Collection[Phase] = tuple(Phase)) -> list[Dependency]:
    return [edge for edge in DEPENDENCIES if edge.later is phase and edge.earlier in enabled]


class Step(NamedTuple):
    """One node of a run's graph. `language` is empty for the phases that work on the source alone."""

    phase: Phase
    language: str = ""

    def __str__(self) -> str:
        return f"{self.phase} {self.language}".strip()
