"""All that a run reads from the project's folder but the script. A shard on another host gets it from the store."""

from collections.abc import Collection

from rentl_core.agents.profiles import Layers, Profile, load_profiles
from rentl_core.checks.suite import CheckSetup, prepare_checks
from rentl_core.knowledge.loading import load_knowledge
from rentl_core.project import Project
from rentl_schemas.base import Record
from rentl_schemas.config import Config
from rentl_schemas.knowledge import Knowledge


class Corrected(Record):
    """A person's text for a line: a correction, an approval, or one from the game's files that its line has left."""

    text: str
    source_changed: bool = False
    source_replaced: bool = False
    """The line now says something else altogether."""
    made_for: str | None = None
    """The source at the time, if that has changed."""
    in_file: bool = False
    """The game's own file holds it for this line, so it stays whatever the source says."""


class Setup(Record):
    config: Config
    layers: Layers
    profiles: dict[str, Profile]
    """The project's own agents, by name."""
    checks: CheckSetup
    knowledge: Knowledge
    corrections: dict[str, dict[int, Corrected]] = {}
    """By language and line key."""

    @staticmethod
    def read(project: Project) -> "Setup":
        """Blocks."""
        layers, profiles = load_profiles(project)
        return Setup(
            config=project.config,
            layers=layers,
            profiles=profiles,
            checks=prepare_checks(project),
            knowledge=load_knowledge(project),
        )

    def for_lines(self, keys: Collection[int]) -> "Setup":
        """Without the corrections of other lines."""
        corrections = {
            language: {key: own[key] for key in keys if key in own} for language, own in self.corrections.items()
        }
        return self.model_copy(update={"corrections": corrections})
