"""A project folder: its config, where its files are, and its keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rentl_core.errors import ConfigError
from rentl_schemas.config import Config


@dataclass(frozen=True)
class Project:
    """Made by `rentl_core.config.loading.load_project`. All paths are absolute."""

    config: Config
    config_path: Path
    workspace: Path
    input_path: Path
    output_dir: Path
    logs_dir: Path
    environment: Mapping[str, str] = field(repr=False)
    """The process's variables over those of `.env` and `.env.local`. It holds keys: never log or store it."""
    notices: tuple[str, ...] = ()
    """What the user should hear about the config, such as keys that have no effect."""

    @property
    def state_dir(self) -> Path:
        return self.workspace / ".rentl"

    def resolve(self, path: str, setting: str) -> Path:
        """Reads the disk, to follow symlinks."""
        return inside(self.workspace, path, setting)


def inside(workspace: Path, path: str | Path, setting: str) -> Path:
    resolved = (workspace / path).resolve()
    if not resolved.is_relative_to(workspace):
        raise ConfigError(
            f"{setting} leads to {resolved}, outside the workspace {workspace}.",
            "Move it into the workspace, or set project.paths.workspace_dir to a folder that holds it.",
        )
    return resolved
